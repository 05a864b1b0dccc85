package author_test

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/sidecar/internal/author"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m) }

type screen struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

// await consumes the output up to want.
func (s *screen) await(t testing.TB, want string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		s.mu.Lock()
		unread := s.text.String()
		before, _, found := strings.Cut(unread, want)
		if found {
			s.text.Next(len(before) + len(want))
		}
		s.mu.Unlock()
		if found {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("no %q in:\n%s", want, unread)
		}
	}
}

func newProject(dir string) (*author.Project, *screen) {
	out := &screen{}
	return &author.Project{
		Dir: dir, Out: out, Logger: slog.New(slog.NewTextHandler(out, nil)), WorkerCommand: workertest.Command(),
		Limits: workerhost.Limits{LoadTimeout: time.Minute, ToolTimeout: time.Hour},
	}, out
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPlugin(t testing.TB) string {
	dir := filepath.Join(t.TempDir(), "gear")
	must(t, author.New("com.example.gear", dir))
	return dir
}

func TestExamplesAndSDKPassTheirOwnTests(t *testing.T) {
	dirs, _ := filepath.Glob("../../../pluginsdk/examples/com.*")
	for _, dir := range append(dirs, "../../../pluginsdk/testdata/contract", newPlugin(t)) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			project, out := newProject(dir)
			report, err := project.Check(t.Context())
			must(t, err)
			project.Print(report)
			tally, err := project.Test(t.Context(), "")
			if err != nil || tally.Failed > 0 || len(report.Problems)+len(report.Warnings) > 0 {
				t.Errorf("%v\n%s", err, &out.text)
			}
		})
	}
}

type session struct {
	*screen
	testing.TB
	dir     string
	preview *extensions.Preview
}

func startDev(t testing.TB) session {
	s := session{TB: t, dir: newPlugin(t), preview: &extensions.Preview{Catalog: catalog.New(func(catalog.Record) {})}}
	project, out := newProject(s.dir)
	s.screen = out
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { project.Dev(ctx, s.preview) })
	t.Cleanup(func() {
		cancel()
		running.Wait()
	})
	s.await(t, "2 passed")
	return s
}

// edit saves as many editors do: to another file, which then takes the name.
func (s session) edit(name, from, to string) {
	file := filepath.Join(s.dir, name)
	text, err := os.ReadFile(file)
	must(s, err)
	must(s, os.WriteFile(file+"~", bytes.Replace(text, []byte(from), []byte(to), 1), 0o600))
	must(s, os.Rename(file+"~", file))
}

func (s session) expectDrill(want string) {
	s.Helper()
	result, err := s.preview.Catalog.Call(s.Context(), catalog.Caller{}, "plugin_com_example_gear_tap_drill", []byte(`{"diameter":8,"pitch":1.25}`))
	if err != nil || !strings.Contains(string(result.JSON), want) {
		s.Fatalf("got %s, %v; want %s", result.JSON, err, want)
	}
}

func TestDevFollowsSaves(t *testing.T) {
	s := startDev(t)
	s.expectDrill("6.78")

	s.edit("index.ts", "toFixed(2)", "toFixed(1)")
	s.await(t, "1 passed, 1 failed")
	s.expectDrill("6.8")

	s.edit("index.ts", "toFixed(1)", "toFixed((")
	s.await(t, "the last good version keeps serving")
	s.expectDrill("6.8")
	if listed, _ := s.preview.Plugins(); len(listed) != 1 || listed[0].Tools != 1 || !strings.Contains(listed[0].Error, "index.ts:") {
		t.Errorf("the console would show %+v", listed)
	}

	// A test that never ends does not hold up the next save.
	s.edit("index.test.ts", `const result`, `for (;;); const result`)
	s.edit("index.ts", "toFixed((", "toFixed(2)")
	s.await(t, "finds the drill")
	s.edit("index.test.ts", `for (;;);`, "")
	s.await(t, "2 passed")

	must(t, os.Mkdir(filepath.Join(s.dir, "more"), 0o700))
	s.await(t, "2 passed")
	must(t, os.Rename(filepath.Join(s.dir, "index.test.ts"), filepath.Join(s.dir, "more", "a.test.ts")))
	s.await(t, "more/a.test.ts: refuses")
	s.edit("more/a.test.ts", "6.78", "7")
	s.await(t, "1 passed, 1 failed")
}

func TestDevSyncsEachSaveOnce(t *testing.T) {
	s := startDev(t)
	s.edit("index.ts", "default: 75", "default: 50")
	s.await(t, "sync  plugin.json: updated tap_drill")
	s.await(t, "1 passed, 1 failed")
	s.expectDrill("7.19")

	// A definition that is never the same twice is reported, and not written again and again.
	s.edit("index.ts", `thread.",`, `thread." + Math.random(),`)
	s.await(t, "sync  plugin.json: updated tap_drill")
	s.await(t, "description: differs from the definition")
	s.edit("index.ts", ` + Math.random()`, "")
	s.await(t, "sync  plugin.json: updated tap_drill")
	s.await(t, "1 passed, 1 failed")
}

// BenchmarkDevSave runs from a save to the last test's outcome.
func BenchmarkDevSave(b *testing.B) {
	s := startDev(b)
	for b.Loop() {
		s.edit("index.ts", "\n", " \n")
		s.await(b, "2 passed")
	}
}
