package install

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
	"github.com/pluginhost/pluginhost/internal/killtest"
)

// withConfig is a Store whose plugin also owns a file outside its folder.
func withConfig(root string) Store[string] {
	return Store[string]{Root: root, AfterRemove: func(string) error { return removeFile(filepath.Join(root, "config")) }}
}

func TestMain(m *testing.M) {
	killtest.Main(func(args []string) (err error) {
		s := withConfig(args[1])
		switch args[0] {
		case "uninstall":
			_, err = remove(s, "p")
			return err
		case "upgrade without exchange":
			exchangeFolders = func(_, _ string) error { return errors.ErrUnsupported }
		}
		return put(s, "new")
	})
	m.Run()
}

func TestKilledAtEachStep(t *testing.T) {
	for _, c := range []struct{ change, before, after string }{
		{"install", "", "new"}, {"upgrade", "old", "new"}, {"upgrade without exchange", "old", "new"}, {"uninstall", "old", ""},
	} {
		t.Run(c.change, func(t *testing.T) {
			t.Parallel()
			found := map[string]int{}
			for step, killed := 0, true; killed; step++ {
				s := withConfig(archivetest.Files{"config": "kept"}.Write(t, t.TempDir()))
				if c.before != "" {
					must(t, put(s, c.before))
				}
				killed = killtest.Run(t, step, c.change, s.Root)
				if c.change != "upgrade without exchange" {
					wholeVersion(t, s) // as a process finds it that cannot write
				}
				must(t, s.Recover())
				version := wholeVersion(t, s)
				if version != c.after && (version != c.before || !killed) {
					t.Fatalf("step %d left version %q", step, version)
				}
				if killed {
					found[version]++
				}

				uninstalled := c.change == "uninstall" && version == ""
				if exists(filepath.Join(s.Root, "config")) == uninstalled {
					t.Fatalf("step %d: the config must go with the folder, and only with it", step)
				}
				records, err := s.readLedger("p")
				unfinished, _ := os.ReadDir(s.workRoot())
				if err != nil || len(records) != min(len(version), 1) || len(unfinished) > 0 {
					t.Fatalf("step %d left %v and %v behind: %v", step, records, unfinished, err)
				}
			}
			if found[c.before] == 0 || found[c.after] == 0 {
				t.Errorf("the kills must fall on both sides of the commit: %v", found)
			}
			t.Log("kills by the version they left:", found)
		})
	}
}
