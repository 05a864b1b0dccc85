package workerhost

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/compile"
)

// TestFile is a module that declares tests with @cadcamfun/plugin-sdk/test,
// loaded in a worker like any plugin. Run one test at a time.
type TestFile struct {
	Tests   []Test
	runner  *Plugin
	logRead uint64
}

// Test is one call of test() or test.skip().
type Test struct {
	Name    string `json:"name"`
	Skipped bool   `json:"skipped"`
}

// ToolCaller answers a test's callTool. An error is thrown in the test.
type ToolCaller func(ctx context.Context, toolID string, arguments []byte) (json.RawMessage, error)

// LoadTests compiles a file of the plugin in dir and runs its top-level code. A
// fault in it is pluginsdk.Problems. It takes the place of the host's last test file.
// Of shared, the file gets the hosts' origins and the folders, which it may write.
func (h *Host) LoadTests(ctx context.Context, dir, file string, shared Access) (*TestFile, error) {
	manifest := &pluginsdk.Manifest{ID: "tests", Entry: compile.TestEntry + file, Capabilities: []pluginsdk.Capability{pluginsdk.CapAITool}}
	if own, err := pluginsdk.ReadManifest(dir); err == nil {
		manifest.Platform = own.Platform // a test imports the plugin's modules
	}
	manifest.Access = askForTests(shared)
	for _, step := range []string{"list", "start", "resume", "answer", "end"} { // the aiTools of the SDK's runner.ts
		manifest.Contributes.AITools = append(manifest.Contributes.AITools, pluginsdk.AITool{ID: step, Entry: step, Kind: pluginsdk.Write})
	}
	runner, err := h.Install(ctx, dir, Options{Manifest: manifest, Grant: manifest.Capabilities, Access: Access{Hosts: shared.Hosts, Folders: shared.Folders}})
	if problems, ok := errors.AsType[pluginsdk.Problems](err); ok {
		for i := range problems {
			problems[i].File = strings.TrimPrefix(problems[i].File, compile.TestEntry)
		}
	}
	if err != nil {
		return nil, err
	}
	f := &TestFile{runner: runner}
	return f, f.step(ctx, "list", nil, &f.Tests)
}

func (p *Plugin) isTestFile() bool { return strings.HasPrefix(p.manifest.Entry, compile.TestEntry) }

// Run blocks until the test at that index of Tests ends. A failed assertion is a *ThrownError.
func (f *TestFile) Run(ctx context.Context, index int, callTool ToolCaller) error {
	err := f.drive(ctx, index, callTool)
	if err == nil {
		// The worker logs a stray rejection after it answers, so ask once more.
		err = f.step(ctx, "end", nil, new(any))
	}
	entries, _ := f.runner.Log(f.logRead)
	for _, entry := range entries {
		f.logRead = entry.Seq
		if entry.Uncaught && err == nil {
			summary, _, _ := strings.Cut(entry.Message, "\n")
			err = fmt.Errorf("%s (is an await missing?)", summary)
		}
	}
	return err
}

func (f *TestFile) drive(ctx context.Context, index int, callTool ToolCaller) error {
	name, input := "start", map[string]any{"index": index}
	for {
		var next struct {
			Done       bool
			Tool, Args string
		}
		if err := f.step(ctx, name, input, &next); err != nil || next.Done {
			return err
		}
		result, err := callTool(ctx, next.Tool, []byte(next.Args))
		name, input = "resume", map[string]any{"result": result}
		if err != nil {
			input["error"] = err.Error()
		}
	}
}

func (f *TestFile) step(ctx context.Context, name string, input, output any) error {
	arguments, err := json.Marshal(input)
	if err != nil {
		return err
	}
	// This also forgives the crashes of earlier tests.
	if err := f.runner.Enable(ctx); err != nil {
		return err
	}
	result, err := f.runner.CallTool(ctx, name, arguments)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(result, output); err != nil {
		return fmt.Errorf("the test file has broken the runner: %w", err)
	}
	return nil
}
