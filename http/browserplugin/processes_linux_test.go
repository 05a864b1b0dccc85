package browserplugin

import (
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
	"github.com/pluginhost/pluginhost/internal/install"
	"github.com/pluginhost/pluginhost/internal/killtest"
)

const exampleID = "com.example.cut-length"

// perform takes a data directory, a change, and the ids or archives that it applies to.
func perform(args []string) (err error) {
	m := Open(args[0], nil, slog.Default())
	for _, subject := range args[2:] {
		var failed error
		switch args[1] {
		case "install":
			upload, _ := os.ReadFile(subject)
			_, failed = m.install(upload, catalog.Caller{})
		case "enable":
			failed = m.SetEnabled(subject, true, catalog.Caller{})
		case "uninstall":
			_, failed = m.uninstall(subject, catalog.Caller{})
		}
		err = errors.Join(err, failed)
	}
	return err
}

func TestMain(m *testing.M) {
	killtest.Main(perform)
	m.Run()
}

// exampleArchive returns the path of the example's ZIP, under another id.
func exampleArchive(t *testing.T, id string) string {
	files := archivetest.Read(t, os.DirFS("example"))
	files[manifestFile] = strings.Replace(files[manifestFile], exampleID, id, 1)
	return archivetest.Files{"plugin.zip": string(files.Zip(t))}.Write(t, t.TempDir()) + "/plugin.zip"
}

func TestKilledAtEachStep(t *testing.T) {
	upload, example := exampleArchive(t, exampleID), archivetest.Read(t, os.DirFS("example"))
	for _, c := range []struct {
		change, subject string
		before, after   State
	}{{"install", upload, "", Installed}, {"enable", exampleID, Installed, Enabled}, {"uninstall", exampleID, Installed, ""}} {
		for step, killed := 0, true; killed; step++ {
			dir := t.TempDir()
			if c.before != "" {
				archivetest.Must(t, perform([]string{dir, "install", upload}))
			}
			killed = killtest.Run(t, step, dir, c.change, c.subject)

			m := Open(dir, nil, slog.Default())
			entry, _ := m.entry(exampleID)
			if entry.State != c.after && (entry.State != c.before || !killed) {
				t.Fatalf("%s, step %d: %+v", c.change, step, entry)
			}
			got, want := archivetest.Read(t, os.DirFS(m.store.Dir(exampleID))), example
			if delete(got, install.SerialFile); entry.State == "" {
				want = archivetest.Files{}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%s, step %d: %s", c.change, step, diff)
			}
		}
	}
}

func TestTwoProcessesEnableAtOnce(t *testing.T) {
	const each = 15
	dir := t.TempDir()
	var children [2]*exec.Cmd
	for i := range children {
		children[i] = killtest.Command(t, dir, "enable")
		for n := range each {
			id := strconv.Itoa(i*each + n)
			archivetest.Must(t, perform([]string{dir, "install", exampleArchive(t, id)}))
			children[i].Args = append(children[i].Args, id)
		}
	}
	archivetest.Must(t, errors.Join(children[0].Start(), children[1].Start(), children[0].Wait(), children[1].Wait()))
	entries, err := Open(dir, nil, slog.Default()).List()
	if len(entries) != 2*each {
		t.Fatalf("%d plugins: %v", len(entries), err)
	}
	for _, entry := range entries {
		if !entry.Enabled {
			t.Errorf("the change to %s was lost", entry.ID)
		}
	}
}
