package addon

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skipf("%s is not installed", program)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func copyOf(t testing.TB, source string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), filepath.Base(source))
	check(t, os.CopyFS(dir, os.DirFS(source)))
	return dir
}

func write(t testing.TB, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), 0o755))
}

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func replace(t testing.TB, path, old, replacement string) {
	t.Helper()
	content := read(t, path)
	if !strings.Contains(content, old) {
		t.Fatalf("%s does not hold %q", path, old)
	}
	write(t, path, strings.ReplaceAll(content, old, replacement))
}

// open returns a registry that is given these add-ons.
func open(t testing.TB, config Config, addons ...string) *Registry {
	t.Setenv("AAMIO_ADDONS", strings.Join(addons, ","))
	for _, home := range []string{"COMPOSER_HOME", "AAMIO_HOME", "npm_config_prefix"} {
		t.Setenv(home, t.TempDir())
	}
	if config.DataDir == "" {
		config.DataDir = t.TempDir()
	}
	config.Version = "1.2.3"
	r := New(config)
	t.Cleanup(r.Close)
	return r
}

// openLab enables a copy of testdata/lab.
func openLab(t testing.TB, config Config) (*Registry, *Addon) {
	need(t, "sh")
	r := open(t, config, copyOf(t, "testdata/lab"))
	return r, enable(t, r, "lab")
}

func enable(t testing.TB, r *Registry, name string) *Addon {
	t.Helper()
	a, err := r.Enable(t.Context(), name)
	check(t, err)
	return a
}

func script(t testing.TB, r *Registry, a *Addon, text string) (Answer, error) {
	t.Setenv("LAB_SCRIPT", text)
	return r.RunCommand(t.Context(), a, "script", nil)
}

// wantReason checks the reason of a refusal or failure, and part of its text.
func wantReason(t testing.TB, err error, reason, text string) {
	t.Helper()
	got := ""
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		got = refusal.Reason
	} else if failure, ok := errors.AsType[*Failure](err); ok {
		got = failure.Reason
	}
	if got != reason || !strings.Contains(err.Error(), text) {
		t.Errorf("got %s: %v\nwant %s: …%s…", got, err, reason, text)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}
