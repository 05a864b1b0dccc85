package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pluginhost/pluginhost/internal/drive"
)

// TestTwoCopiesBehindNginx uses the configuration that the docs give.
func TestTwoCopiesBehindNginx(t *testing.T) {
	needProgram(t, "nginx")
	dir, secret := t.TempDir(), filepath.Join(t.TempDir(), "token")
	mustDo(t, drive.WritePlugin(dir, "echo", mustGet(os.ReadFile("../testdata/modules/soak.js"))(t), `{"type":"object"}`))
	mustDo(t, drive.Enable(dir, "echo"))
	mustDo(t, os.WriteFile(secret, []byte(drive.Token+"\n"), 0o600))
	// Root may write anyway, so the test also looks for changes.
	before := setModes(t, dir, 0o555)
	defer setModes(t, dir, 0o755)

	var copies [2]*drive.Server
	for i := range copies {
		copies[i] = mustGet(drive.Serve([]string{"sidecar"}, dir, "--state-dir", t.TempDir(), "--token-file", secret,
			"--allow-host=127.0.0.1", "--stateless-mcp", "--log-format=json", "--drain-delay=200ms", "--rate-limit=100000000"))(t)
		defer func() { mustDo(t, copies[i].Stop()) }()
	}
	proxy := startNginx(t, copies)

	var calls atomic.Int64
	var done atomic.Bool
	var callers sync.WaitGroup
	defer callers.Wait()
	defer done.Store(true)
	for caller := range 8 {
		callers.Go(func() {
			for !done.Load() {
				token := fmt.Sprint("call ", calls.Add(1))
				path, input := drive.InvokePath, fmt.Sprintf(`{"token":%q,"wait":10}`, token)
				body := drive.InvokeBody(drive.Tool("echo"), input)
				if caller%2 == 1 {
					path, body = "/mcp", fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, drive.Tool("echo"), input)
				}
				if answer, err := proxy.Request(http.MethodPost, path, body); err != nil || !bytes.Contains(answer, fmt.Appendf(nil, `{"token":%q}`, token)) {
					t.Errorf("%s gave %s, %v", path, answer, err)
					return
				}
			}
		})
	}
	waitUntil(t, "both copies work", func() bool { return t.Failed() || calls.Load() > 200 })
	if metrics := mustGet(copies[0].Request(http.MethodGet, "/metrics", nil))(t); !bytes.Contains(metrics, []byte(`outcome="ok"`)) {
		t.Fatal("the copy that is to stop has served no call")
	}
	mustDo(t, copies[0].Stop())
	atStop := calls.Load()
	waitUntil(t, "the other copy goes on", func() bool { return t.Failed() || calls.Load() > atStop+200 })

	if after := setModes(t, dir, 0o555); after != before {
		t.Errorf("the data directory changed from\n%s\nto\n%s", before, after)
	}
	for line := range strings.Lines(copies[0].Log()) {
		if !strings.HasPrefix(line, `{"time":`) || !strings.Contains(line, `"level":"INFO"`) {
			t.Errorf("the log has %s", line)
		}
	}
}

// setModes returns a listing with each file's time.
func setModes(t *testing.T, dir string, mode fs.FileMode) (listing string) {
	mustDo(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		mustDo(t, err)
		listing += fmt.Sprintln(path, info.ModTime())
		return os.Chmod(path, mode)
	}))
	return listing
}

func startNginx(t *testing.T, copies [2]*drive.Server) drive.Client {
	free := mustGet(net.Listen("tcp", "127.0.0.1:0"))(t)
	client, prefix := drive.NewClient(free.Addr().(*net.TCPAddr).Port), t.TempDir()
	documented := string(mustGet(os.ReadFile("../docs/deploy/nginx.conf"))(t))
	addresses := strings.NewReplacer("127.0.0.1:7410", client.Address, "127.0.0.1:7411", copies[0].Address, "127.0.0.1:7412", copies[1].Address)
	mustDo(t, os.WriteFile(filepath.Join(prefix, "sidecars.conf"), []byte(addresses.Replace(documented)), 0o644))
	mustDo(t, os.WriteFile(filepath.Join(prefix, "nginx.conf"), mustGet(os.ReadFile("testdata/nginx.conf"))(t), 0o644))
	mustDo(t, free.Close())
	nginx := exec.CommandContext(t.Context(), "nginx", "-e", "stderr", "-p", prefix, "-c", "nginx.conf")
	nginx.Stderr = t.Output()
	mustDo(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() })
	waitUntil(t, "nginx listens", func() bool {
		_, err := client.Request(http.MethodGet, "/api/ready", nil)
		return err == nil
	})
	return client
}
