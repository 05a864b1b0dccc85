package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

func TestPartsAreLoweredAsPluginsAre(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	if err := bundle(dir); err != nil {
		t.Fatal(err)
	}
	script, err := os.ReadFile(filepath.Join(dir, "dist", "part.js"))
	if err != nil {
		t.Fatal(err)
	}
	var steps []string
	r := js.New(realm.Hooks{})
	part := r.Part("part", string(script), map[string]any{"log": func(step string) { steps = append(steps, step) }})
	run, _ := goja.AssertFunction(part.Get("run"))
	if _, err := run(goja.Undefined()); err != nil {
		t.Fatal(err)
	}
	if want := []string{"plain", "finally"}; !slices.Equal(steps, want) {
		t.Errorf("got %q, want %q", steps, want)
	}
}
