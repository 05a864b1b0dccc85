package main

import (
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"go.etcd.io/bbolt"

	"github.com/pluginhost/pluginhost/http/server"
	"github.com/pluginhost/pluginhost/http/token"
	"github.com/pluginhost/pluginhost/internal/drive"
)

// enterStored moves into a copy of what a released version wrote.
func enterStored(t *testing.T, release string) {
	needProgram(t, "sh")
	dir := t.TempDir()
	mustDo(t, os.CopyFS(dir, os.DirFS(filepath.Join("../testdata/stored", release))))
	t.Chdir(dir)
	for name, value := range map[string]string{"SIDECAR_DATA_DIR": "data", "SIDECAR_STATE_DIR": "state", "COMPOSER_VENDOR_DIR": "composer-vendor", "SIDECAR_TOKEN": ""} {
		t.Setenv(name, value)
	}
}

// outputOf runs a command, or a request if line starts with a method. It gives the answer with its spaces folded, or the failure.
func outputOf(t *testing.T, line string) string {
	words := strings.Fields(line)
	var output []byte
	var err error
	if words[0] == http.MethodGet || words[0] == http.MethodPost {
		s := mustGet(drive.Serve([]string{"sidecar"}, "data"))(t)
		output, err = s.Request(words[0], words[1], []byte("{}"))
		mustDo(t, s.Stop())
	} else {
		output, err = exec.CommandContext(t.Context(), "sidecar", words...).CombinedOutput()
	}
	if err != nil {
		return "failed: " + err.Error() + ": " + string(output)
	}
	return strings.Join(strings.Fields(string(output)), " ")
}

const listStorage = "plugin run data/plugins/com.example.counter command store"

func TestStoredDataOpens(t *testing.T) {
	enterStored(t, "v1")
	trails := map[string][]byte{}
	for _, path := range []string{"state/audit/calls.jsonl", "state/audit/events.jsonl"} {
		trails[path] = mustGet(os.ReadFile(path))(t)
	}
	for _, step := range [][2]string{
		{"plugin list", "com.example.draft 1.0.0 disabled 0 [dev] not listed in enabled.json com.example.gear 1.0.0 enabled 1 throwaway-author com.example.notes 1.0.0 enabled 1 -"},
		{"call plugin_com_example_notes_config", `{ "owner": "Åse" }`},
		{"call plugin_com_example_gear_config", `{ "teeth": 20 }`},
		{"plugin enable com.example.draft", "Tools: 1."},
		{"plugin install gear.zip", "Replaced com.example.gear 1.0.0 with 1.0.0, signed by throwaway-author"},
		{listStorage + ` {"runs":"4"}`, `"cutter=Ø10 empty= runs=4"`},
		{"key show", "65ld5GnRP6E-vt89PYiU__NbwGAOph4zrjOFgk9QWfc"},
		{"key list", "throwaway-author Njxpy-ijGmFZq9t12-rA5XfH0vmUICqQeKpxF7W9JK8"},
		{"addon guests sign Ola", `"Kari;Ola;"`},
		{"addon guests list", `[ "example.org" ]`},
		{"GET /api/plugins/com.example.chip", `"state":"enabled","enabled":true,"version":"1.0.0","installedAt":"2027-01-04T11:33:33.286Z"`},
		{"GET /api/plugins/com.example.chip/config", `{"units":"in"}`},
		{"GET /api/plugins/serve?id=com.example.chip&file=main.js", `append("Hello")`},
		{"GET /api/plugins/registry", `"id":"com.example.offer"`},
	} {
		if got := outputOf(t, step[0]); strings.HasPrefix(got, "failed") || !strings.Contains(got, step[1]) {
			t.Errorf("%s gave\n%s\nwant %s", step[0], got, step[1])
		}
	}
	if got := mustGet(server.LoadToken("", "state"))(t).Secret; got != "RB7E5F2AGIQKMI6SRDKNNJ2YGI5HRMKVUD2LSK6PRH2JHY5YAPSZ" {
		t.Errorf("the token is %s", got)
	}
	synctest.Test(t, func(t *testing.T) { // its clock stands before the bridge token expires
		if info := mustGet(token.New("state").Check("scb_XR732PSKD76V2WOIGXQAKBFEKI"))(t); info.Name != "throwaway test data" {
			t.Errorf("the bridge token is %+v", info)
		}
	})
	for path, before := range trails {
		if added, kept := bytes.CutPrefix(mustGet(os.ReadFile(path))(t), before); !kept || !bytes.HasPrefix(added, []byte(`{"v":`)) {
			t.Errorf("%s did not grow by whole lines: %s", path, added)
		}
	}
}

func TestDataOfALaterVersionIsRefusedAndKept(t *testing.T) {
	enterStored(t, "v1")
	const storage = "state/plugin-storage/com.example.counter.db"
	uses := map[string][]string{
		"data/addons.json":                                      {"addon list", "addon enable guests", "addon disable guests"},
		"data/addon-hosts.json":                                 {"addon guests list", "addon guests allow example.com"},
		"data/plugins/.@installs/com.example.gear.json":         {"call plugin_com_example_gear_config", "plugin install gear.zip", "plugin uninstall com.example.gear"},
		"data/plugins/.@installs/com.example.draft.json":        {"plugin enable com.example.draft"},
		"data/storage/plugins/.@installs/com.example.chip.json": {"GET /api/plugins/com.example.chip/config", "POST /api/plugins/com.example.chip/disable"},
		"state/bridge-tokens.json":                              {"GET /api/ai/bridge/tokens", "POST /api/ai/bridge/tokens"},
		"state/keys/own.json":                                   {"key show", "plugin pack data/plugins/com.example.notes --out notes.zip"},
		"state/keys/trusted.json":                               {"key list", "key forget throwaway-author"},
		storage:                                                 {listStorage, listStorage + ` {"runs":"4"}`},
	}
	version := regexp.MustCompile(`\A\{\s*"version": ?1,`)
	mustDo(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); version.Match(content) && uses[filepath.ToSlash(path)] == nil {
			t.Errorf("no command is tried on %s", path)
		}
		return err
	}))
	for path, lines := range uses {
		original := mustGet(os.ReadFile(path))(t)
		if path == storage {
			db := mustGet(bbolt.Open(path, 0o600, nil))(t)
			mustDo(t, db.Update(func(tx *bbolt.Tx) error {
				mustGet(tx.CreateBucket([]byte("items.v2")))(t)
				return tx.DeleteBucket([]byte("items.v1"))
			}))
			mustDo(t, db.Close())
		} else {
			mustDo(t, os.WriteFile(path, version.ReplaceAll(original, []byte(`{"version":2,`)), 0o600))
		}
		later := mustGet(os.ReadFile(path))(t)
		for _, line := range lines {
			if got := outputOf(t, line); !strings.HasPrefix(got, "failed") || !strings.Contains(got, "upgrade") || strings.Contains(got, "delete") {
				t.Errorf("with a later %s, %s gave %s", path, line, got)
			}
		}
		if !bytes.Equal(later, mustGet(os.ReadFile(path))(t)) {
			t.Errorf("%s was overwritten", path)
		}
		mustDo(t, os.WriteFile(path, original, 0o600))
	}
}
