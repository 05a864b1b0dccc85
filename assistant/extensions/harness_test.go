package extensions_test

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/assistant/usage"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

// site is a data directory, and once started its manager.
type site struct {
	*testing.T
	*extensions.Manager
	dir, stateDir string
	tools         *catalog.Catalog
	meter         usage.Meter

	mu  sync.Mutex
	log bytes.Buffer
}

func newSite(t *testing.T) *site {
	t.Parallel()
	return &site{T: t, dir: t.TempDir(), stateDir: t.TempDir()}
}

// open stands for a new process, which has loaded nothing yet.
func (s *site) open() {
	if s.Manager != nil {
		s.Close(s.Context())
	}
	s.tools = catalog.New(s.meter.Record)
	var err error
	s.Manager, err = extensions.New(extensions.Config{
		DataDir: s.dir, StateDir: s.stateDir, Catalog: s.tools, WorkerCommand: workertest.Command(),
		Limits: workerhost.Limits{LoadTimeout: 5 * time.Minute, ToolTimeout: 5 * time.Minute}, Logger: slog.New(slog.NewTextHandler(s, nil)),
	})
	s.must(err)
	s.Cleanup(func() { s.Close(context.Background()) })
}

func (s *site) start(watch bool) {
	s.open()
	if watch {
		s.must(s.LoadAndWatch(s.Context()))
	} else {
		s.must(s.Load(s.Context()))
	}
}

var tester = extensions.Actor{Interface: "cli", Who: "tester"}

func (s *site) enable(id string) extensions.Status {
	s.Helper()
	status, err := s.EnablePlugin(s.Context(), tester, id)
	s.must(err)
	return status
}

func (s *site) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

func (s *site) logged(text string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Count(s.log.String(), text)
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) save(name string, content []byte) {
	path := filepath.Join(s.dir, "plugins", name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, content, 0o644))
}

func (s *site) saveJSON(name string, value any) {
	encoded, err := json.MarshalIndent(value, "", " ")
	s.must(err)
	s.save(name, encoded)
}

func (s *site) saveModule(name, module string) {
	modules, err := txtar.ParseFile("testdata/modules.txtar")
	s.must(err)
	for _, file := range modules.Files {
		if file.Name == module {
			s.save(name, file.Data)
			return
		}
	}
	s.Fatalf("there is no module %q", module)
}

// drop writes a plugin with the one tool "run".
func (s *site) drop(id, module string, edits ...func(*pluginsdk.Manifest)) {
	manifest := pluginsdk.Manifest{ID: id, Name: "Name", Version: "1.0.0", APIVersion: "1", Entry: "index.js", Capabilities: []pluginsdk.Capability{"ai:tool"}}
	manifest.Contributes.AITools = []pluginsdk.AITool{{ID: "run", Description: "The tool under test.", Kind: "read", Entry: "run", Parameters: []byte(`{"type":"object"}`)}}
	for _, edit := range edits {
		edit(&manifest)
	}
	s.saveJSON(id+"/plugin.json", manifest)
	s.saveModule(id+"/index.js", module)
}

func (s *site) list(ids ...string) { s.saveJSON("enabled.json", append([]string{}, ids...)) }

// link points a name in the plugins' folder at a target, in one step.
func (s *site) link(name, target string) {
	path := filepath.Join(s.dir, "plugins", name)
	s.must(os.Symlink(target, path+".new"))
	s.must(os.Rename(path+".new", path))
}

// run gives the result of a plugin's tool, or "absent".
func (s *site) run(id string) string {
	result, err := s.tools.Call(s.Context(), catalog.Caller{}, policy.ToolName(id, "run"), nil)
	if err != nil {
		return "absent"
	}
	return string(result.JSON)
}

func (s *site) gives(id, want string) {
	s.Helper()
	if got := s.run(id); got != want {
		s.Fatalf("%s gives %s, want %s", id, got, want)
	}
}

func (s *site) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.Fatalf("waited in vain for %s; the log:\n%s", what, &s.log)
		}
	}
}

func (s *site) comesToGive(id, want string) {
	s.Helper()
	s.eventually(id+" to give "+want, func() bool { return s.run(id) == want })
}

func (s *site) comesToFail(id, reason string) {
	s.Helper()
	s.eventually(id+" to fail with "+reason, func() bool { return strings.Contains(s.Plugin(id).Error, reason) })
}

// fault kills the worker of a plugin that gives 1, until its tools are withdrawn.
func (s *site) fault(id string) {
	for range 3 {
		s.comesToGive(id, "1")
		before := s.Plugin(id)
		worker, err := os.FindProcess(before.PID)
		s.must(err)
		s.must(worker.Kill())
		s.eventually("the crash", func() bool { return s.Plugin(id).Crashes > before.Crashes })
	}
	s.comesToGive(id, "absent")
}

// withTool declares another tool, which is the same function unless an entry is given.
func withTool(id string, entry ...string) func(*pluginsdk.Manifest) {
	return func(m *pluginsdk.Manifest) {
		tool := m.Contributes.AITools[0]
		tool.ID, tool.Entry = id, append(entry, tool.Entry)[0]
		m.Contributes.AITools = append(m.Contributes.AITools, tool)
	}
}

// install installs a dev folder, as the command line does.
func (s *site) install(id, module string, edits ...func(*pluginsdk.Manifest)) error {
	s.drop("../draft", module, append(edits, func(m *pluginsdk.Manifest) { m.ID, m.Dev = id, true })...)
	p, err := s.ReadPackage(s.Context(), filepath.Join(s.dir, "draft"))
	s.must(err)
	_, err = s.InstallPlugin(s.Context(), tester, p)
	return err
}

func (s *site) path(name string) string { return filepath.Join(s.dir, "plugins", name) }

func (s *site) comesToLog(text string) {
	s.Helper()
	s.eventually("the warning "+text, func() bool { return s.logged(text) > 0 })
}
