package main

import (
	"net/http"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pluginhost/pluginhost/assistant/chat/modeltest"
)

func TestChatScripts(t *testing.T) {
	// "model KIND VALUE…" starts a server whose steps are: text TEXT, status CODE, or a tool's name and its arguments.
	startModel := func(script *testscript.TestScript, _ bool, words []string) {
		var steps []http.HandlerFunc
		for ; len(words) > 0; words = words[2:] {
			switch words[0] {
			case "text":
				steps = append(steps, modeltest.Text(words[1]))
			case "status":
				status, err := strconv.Atoi(words[1])
				script.Check(err)
				steps = append(steps, modeltest.Status(status, "No: "+modeltest.Key))
			default:
				steps = append(steps, modeltest.Calls(words[0], words[1]))
			}
		}
		script.Setenv("SIDECAR_MODEL", "scripted")
		script.Setenv("SIDECAR_BASE_URL", modeltest.Start(t, steps...).BaseURL)
		script.Setenv("SIDECAR_API_KEY", modeltest.Key)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/chat",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SIDECAR_DATA_DIR", filepath.Join(env.WorkDir, "data"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "model": startModel},
	})
}
