package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/pluginhost/pluginhost/internal/drive"
)

// serveUnprivileged starts "sidecar serve" in dir, as nobody if we are root, who may write anywhere. stop returns its log.
func serveUnprivileged(t *testing.T, dir string, flags ...string) (client drive.Client, stop func() string) {
	command := exec.CommandContext(t.Context(), "/proc/self/exe", append([]string{"serve", "--listen=127.0.0.1:0", "--data-dir=data"}, flags...)...)
	var log bytes.Buffer
	command.Args[0], command.Dir, command.Stderr = "sidecar", dir, &log
	command.Env = append(os.Environ(), "SIDECAR_TOKEN="+drive.Token)
	if os.Getuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	stdout := mustGet(command.StdoutPipe())(t)
	mustDo(t, command.Start())
	var ready struct{ Port int }
	if line, _ := bufio.NewReader(stdout).ReadBytes('\n'); json.Unmarshal(line, &ready) != nil {
		t.Fatalf("no ready line (%v): %s", command.Wait(), &log)
	}
	return drive.NewClient(ready.Port), func() string {
		mustDo(t, command.Process.Signal(syscall.SIGTERM))
		if err := command.Wait(); err != nil {
			t.Fatalf("%v: %s", err, &log)
		}
		return log.String()
	}
}

func TestServingAReadOnlyDataDirectory(t *testing.T) {
	dir := mustGet(os.MkdirTemp("", "site"))(t) // t.TempDir is closed to other users
	defer os.RemoveAll(dir)
	data := filepath.Join(dir, "data")
	mustDo(t, os.Chmod(dir, 0o777))
	mustDo(t, os.CopyFS(filepath.Join(data, "plugins"), os.DirFS("../pluginsdk/examples")))
	for _, grant := range [][]string{{"com.example.tool-life"}, {"com.example.gcode-summary", "--folder=programs=" + t.TempDir()}} {
		mustDo(t, exec.CommandContext(t.Context(), "sidecar", append([]string{"plugin", "grant", "--yes", "--data-dir", data, "--state-dir", t.TempDir()}, grant...)...).Run())
	}
	setModes(t, data, 0o555)
	defer setModes(t, data, 0o755)
	call := func(client drive.Client) {
		if result := mustGet(client.Call("plugin_com_example_bolt_circle_bolt_circle", `{"count":6,"diameter":80}`))(t); !bytes.Contains(result, []byte(`"chord":40`)) {
			t.Errorf("the call gave %s", result)
		}
	}

	t.Run("two copies share a state directory", func(t *testing.T) {
		private, stopPrivate := serveUnprivileged(t, dir, "--state-dir=state")
		proxied, stopProxied := serveUnprivileged(t, dir, "--state-dir=state", "--allow-host=sidecar.example.com")
		_, err := private.Request(http.MethodPut, "/api/ai/extensions/plugins/com.example.bolt-circle", []byte(`{"enabled":false}`))
		if err == nil || !strings.Contains(err.Error(), "cannot be changed") {
			t.Errorf("a change gave %v", err)
		}
		call(private)
		call(proxied)
		if status := mustGet(proxied.Call("plugin_com_example_tool_life_status", `{}`))(t); !bytes.Contains(status, []byte(`"cutters":[]`)) {
			t.Errorf("a granted plugin gave %s", status)
		}
		// Only a server for this machine alone prints a link that signs in.
		for log, links := range map[string]int{stopPrivate(): 1, stopProxied(): 0} {
			if len(regexp.MustCompile(`/#code=\w{26}\n`).FindAllString(log, -1)) != links || strings.Contains(log, drive.Token) || strings.Contains(log, "WRN") {
				t.Errorf("want %d links, no token and no warning in\n%s", links, log)
			}
		}
		if trail := mustGet(os.ReadFile(filepath.Join(dir, "state", "audit", "calls.jsonl")))(t); bytes.Count(trail, []byte(`"outcome":"ok"`)) != 3 {
			t.Errorf("the audit log holds %s", trail)
		}
	})
	t.Run("with nowhere to write, calls go on", func(t *testing.T) {
		client, stop := serveUnprivileged(t, dir)
		call(client)
		call(client)
		if log := stop(); strings.Count(log, "WRN") != 1 || !strings.Contains(log, "--state-dir") {
			t.Errorf("want one warning that names the fix in\n%s", log)
		}
	})
}

func TestServeExitsWithStdin(t *testing.T) {
	dir := t.TempDir()
	command := exec.CommandContext(t.Context(), "sidecar", "serve", "--listen=127.0.0.1:0", "--data-dir", dir, "--exit-with-stdin")
	stdin, stdout, stderr := mustGet(command.StdinPipe())(t), mustGet(command.StdoutPipe())(t), mustGet(command.StderrPipe())(t)
	mustDo(t, command.Start())
	mustGet(io.WriteString(stdin, "input is ignored\n"))(t)
	mustGet(bufio.NewReader(stdout).ReadString('\n'))(t)
	// All three close when a parent dies.
	mustDo(t, errors.Join(stdout.Close(), stderr.Close(), stdin.Close()))
	mustDo(t, command.Wait())
}
