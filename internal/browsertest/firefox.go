package browsertest

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

//go:embed firefox.js
var preferences string

// Firefox launches one, which ends with the test. It is costly: share it between subtests.
func Firefox(t testing.TB) Page {
	t.Helper()
	program, profile := find(t, "firefox-esr", "firefox"), t.TempDir()
	f := &firefox{}
	page := Page{t, f, t.TempDir()}
	page.must(os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, "%suser_pref(%q, %q);\n", preferences, "browser.download.dir", page.downloads), 0o600))
	process := exec.CommandContext(t.Context(), program, "--headless", "--marionette", "--no-remote", "--profile", profile, "about:blank")
	process.Cancel = func() error { return process.Process.Signal(os.Interrupt) }
	process.WaitDelay = waitLimit
	process.Env = append(os.Environ(), "HOME="+t.TempDir())
	process.Stderr = io.Discard // through a pipe, so that Wait also waits for the processes that it started
	page.must(process.Start())
	t.Cleanup(func() { _ = process.Wait() })

	for deadline := time.Now().Add(patience); f.conn == nil; time.Sleep(50 * time.Millisecond) {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if len(port) > 0 {
			f.conn, err = new(net.Dialer).DialContext(t.Context(), "tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		if f.conn == nil && time.Now().After(deadline) {
			t.Fatalf("Firefox did not start: %v", err)
		}
	}
	t.Cleanup(func() { _ = f.conn.Close() })
	page.must(f.conn.SetDeadline(time.Now().Add(patience)))
	f.replies = bufio.NewReader(f.conn)
	var greeting any
	page.must(f.receive(&greeting))
	page.must(f.command("NewSession", object{}, nil))
	return page
}

type object = map[string]any

// firefox speaks Marionette, which is WebDriver's commands as JSON with a length in front. Debian ships no geckodriver.
type firefox struct {
	conn    net.Conn
	replies *bufio.Reader
	sent    int
}

func (f *firefox) receive(message any) error {
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return err
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(f.replies, body); err != nil {
		return err
	}
	return json.Unmarshal(body, message)
}

func (f *firefox) command(name string, parameters object, result any) error {
	f.sent++
	message, _ := json.Marshal([]any{0, f.sent, "WebDriver:" + name, parameters}) // strings and numbers always encode
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message); err != nil {
		return err
	}
	var reply [4]json.RawMessage // 1, the command's number, an error, a result
	switch err := f.receive(&reply); {
	case err != nil:
		return err
	case string(reply[2]) != "null":
		return fmt.Errorf("%s: %.500s", name, reply[2])
	case result != nil:
		return json.Unmarshal(reply[3], result)
	}
	return nil
}

func (f *firefox) navigate(url string) error { return f.command("Navigate", object{"url": url}, nil) }

func (f *firefox) reload() error { return f.command("Refresh", object{}, nil) }

func (f *firefox) openTab() error {
	var opened struct{ Handle string }
	if err := f.command("NewWindow", object{"type": "tab"}, &opened); err != nil {
		return err
	}
	return f.command("SwitchToWindow", object{"handle": opened.Handle}, nil)
}

func (f *firefox) resize(width, height int) error {
	return f.command("SetWindowRect", object{"width": width, "height": height}, nil)
}

func (f *firefox) evaluate(expression string) (json.RawMessage, error) {
	var result struct{ Value json.RawMessage }
	err := f.command("ExecuteScript", object{"script": "return (" + expression + ")", "args": []any{}}, &result)
	return result.Value, err
}

func (f *firefox) perform(device string, actions []object) error {
	if err := f.command("PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil); err != nil {
		return err
	}
	return f.command("ReleaseActions", object{}, nil) // or the next click would count on from this one
}

func (f *firefox) click(at Point, counts ...int) error {
	actions := []object{{"type": "pointerMove", "x": at.X, "y": at.Y, "duration": 0}}
	for i := range counts {
		if i > 0 {
			actions = append(actions, object{"type": "pause", "duration": clickGap.Milliseconds()})
		}
		actions = append(actions, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
	}
	return f.perform("pointer", actions)
}

func (f *firefox) keys(keys string) error {
	var actions []object
	for _, key := range strings.NewReplacer(Enter, "\ue006", Tab, "\ue004", ArrowDown, "\ue015", shift, "\ue008").Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", actions)
}

func (f *firefox) screenshot() ([]byte, error) {
	var result struct{ Value []byte }
	err := f.command("TakeScreenshot", object{"full": false}, &result)
	return result.Value, err
}
