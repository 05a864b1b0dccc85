package addontools

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

const readTool, writeTool = "aamio_addon_lab_echo", "aamio_addon_lab_script"

type lab struct {
	*Source
	dir, dataDir string
	log          bytes.Buffer
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func enableLab(t *testing.T) *lab {
	l := &lab{dir: t.TempDir(), dataDir: t.TempDir()}
	check(t, os.CopyFS(l.dir, os.DirFS("../../../workerhost/addon/testdata/lab")))
	t.Setenv("AAMIO_ADDONS", l.dir)
	registry := addon.New(addon.Config{DataDir: l.dataDir})
	t.Cleanup(registry.Close)
	l.Source = New(registry, catalog.New(nil), slog.New(slog.NewTextHandler(&l.log, nil)))
	check(t, l.enable(t.Context()))
	return l
}

func (l *lab) enable(ctx context.Context) error {
	_, err := l.addons.Enable(ctx, "lab")
	l.Sync()
	return err
}

func TestWhoReachesWhichTool(t *testing.T) {
	l := enableLab(t)
	t.Setenv("LAB_SCRIPT", `echo '{"result":1}'`)
	if tools, _ := l.catalog.List(catalog.Caller{}); len(tools) != 1 || tools[0].Name != readTool || tools[0].Hints.Destructive {
		t.Errorf("a bridge sees %v", tools)
	}
	if _, err := l.catalog.Call(t.Context(), catalog.Caller{}, writeTool, nil); !errors.Is(err, catalog.ErrNotAllowed) {
		t.Errorf("a bridge called a tool that is not read-only: %v", err)
	}
	if hints := l.catalog.Lookup(writeTool).Hints; hints != (catalog.Hints{Destructive: true, OpenWorld: true}) {
		t.Errorf("without annotations, the hints are %+v", hints)
	}
	swapCode := func(context.Context, *catalog.Tool, []byte) error {
		return errors.Join(os.WriteFile(filepath.Join(l.dir, "new"), nil, 0o644), l.enable(t.Context()))
	}
	if result, _ := l.catalog.Call(t.Context(), catalog.Caller{Approve: swapCode}, writeTool, nil); result.Outcome != catalog.Refused {
		t.Errorf("an approval outlived the code that it covered: %s", result.JSON)
	}
}

func TestOutcomes(t *testing.T) {
	l := enableLab(t)
	for _, c := range []struct {
		script, tool, arguments string
		outcome                 catalog.Outcome
		result                  string
	}{
		{`echo '{"result":{"ok":false},"stderr":"x"}'`, writeTool, ``, catalog.OK, `{"ok":false}`},
		{`echo '{"result":[1]}'; exit 3`, writeTool, ``, catalog.Failed, `[1]`},
		{`echo '{"result":1,"raw":"AP8K"}'`, writeTool, ``, catalog.OK, `{"raw_base64":"AP8K"}`},
		{`echo secret; echo secret >&2`, writeTool, ``, catalog.Crashed, `{"status":"unreachable","reason":"addon_failed",`},
		{``, readTool, `{"site":"example.org"}`, catalog.Refused, `{"status":"invalid","reason":"host_not_allowed",`},
	} {
		t.Setenv("LAB_SCRIPT", c.script)
		result, err := l.catalog.Call(t.Context(), catalog.Caller{AsksForAddons: true}, c.tool, []byte(c.arguments))
		if text := string(result.JSON); err != nil || result.Outcome != c.outcome || !strings.HasPrefix(text, c.result) || strings.Contains(text, "secret") {
			t.Errorf("%s%s: %s, %s, %v", c.script, c.arguments, result.Outcome, text, err)
		}
	}
}

func TestWatchFollowsOtherProcessesAndFiles(t *testing.T) {
	l := enableLab(t)
	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() { l.Watch(ctx) })
	defer watching.Wait()
	defer stop()
	other := addon.New(addon.Config{DataDir: l.dataDir})
	defer other.Close()
	expectAfter := func(want int, change func() error) {
		t.Helper()
		_, changed := l.catalog.List(catalog.Caller{})
		check(t, change())
		select {
		case <-changed:
		case <-time.After(30 * time.Second):
		}
		if tools, _ := l.catalog.List(catalog.Caller{AsksForAddons: true}); len(tools) != want {
			t.Fatalf("%d tools, want %d", len(tools), want)
		}
	}
	expectAfter(0, func() error { return os.WriteFile(filepath.Join(l.dir, "new"), nil, 0o644) })
	expectAfter(2, func() error {
		_, err := other.Enable(ctx, "lab")
		return err
	})
	expectAfter(0, func() error { return other.Disable("lab") })
}

func TestSyncIsQuietWhenNothingChanged(t *testing.T) {
	l := enableLab(t)
	before := l.catalog.Lookup(readTool)
	if l.Sync(); l.catalog.Lookup(readTool) != before {
		t.Error("an unchanged tool was replaced, which notifies every client")
	}
	check(t, os.WriteFile(filepath.Join(l.dataDir, "addons.json"), []byte("{"), 0o644))
	l.Sync()
	l.Sync()
	if l.catalog.Lookup(readTool) != nil || strings.Count(l.log.String(), "addons.json") != 1 {
		t.Errorf("a malformed addons.json must remove the tools and be reported once:\n%s", &l.log)
	}
}
