package author

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// errNoTests is a run in which there was nothing to pass or fail.
var errNoTests = errors.New("no tests")

// Tally counts tests. A file that does not load is one failure.
type Tally struct{ Passed, Failed, Skipped int }

// Test runs the tests of every *.test.js and *.test.ts whose name holds filter,
// and prints each outcome. Each file starts from a fresh worker and a fresh plugin.
func (p *Project) Test(ctx context.Context, filter string) (Tally, error) {
	manifest, err := pluginsdk.ReadManifest(p.Dir)
	if err != nil {
		return Tally{}, err
	}
	var files []string
	err = p.walk(func(name string, isDir bool) {
		if !isDir && (strings.HasSuffix(name, ".test.js") || strings.HasSuffix(name, ".test.ts")) {
			files = append(files, name)
		}
	})
	if err != nil {
		return Tally{}, err
	}
	if files == nil {
		return Tally{}, fmt.Errorf("%w: %s has no *.test.js or *.test.ts", errNoTests, p.Dir)
	}
	began, run := time.Now(), testRun{Project: p, manifest: manifest, filter: filter}
	for _, file := range files {
		if err := run.file(ctx, file); err != nil {
			return run.Tally, err
		}
	}
	if run.Tally == (Tally{}) {
		return run.Tally, fmt.Errorf("%w: none has %q in its name", errNoTests, filter)
	}
	p.say("%d passed, %d failed, %d skipped in %s", run.Passed, run.Failed, run.Skipped, since(began))
	return run.Tally, nil
}

type testRun struct {
	*Project
	Tally
	manifest *pluginsdk.Manifest
	filter   string
}

func (r *testRun) file(ctx context.Context, name string) error {
	limits, err := r.limitsOf(r.manifest.ID)
	if err != nil {
		return err
	}
	limits.CallsPerMinute = math.MaxInt32 // driving the tests takes calls, and those are not the plugin's
	access, folders, err := testAccess(r.manifest.Access)
	defer os.RemoveAll(folders)
	if err != nil {
		return err
	}
	host, err := r.newHost(path.Base(name), workerhost.Config{Limits: limits, Network: workerhost.Network{Answer: offline{}}}, false)
	if err != nil {
		return err
	}
	defer host.close(ctx)
	file, err := host.LoadTests(ctx, r.Dir, name, access)
	if err == nil && len(file.Tests) == 0 {
		err = errors.New(`it declares no test: import { test } from "@cadcamfun/plugin-sdk/test"`)
	}
	if err != nil {
		return r.fail(ctx, name, name, err)
	}
	var subject *scratchHost
	defer func() { subject.close(ctx) }()
	load := sync.OnceValues(func() (plugin *workerhost.Plugin, err error) {
		subject, plugin, err = r.install(ctx, workerhost.Config{Network: workerhost.Network{Answer: file}}, workerhost.Options{Manifest: r.manifest, Access: access, OnDemand: true})
		if err == nil && len(plugin.StaleTools()) > 0 {
			err = fmt.Errorf(`%w of %s: run "sidecar plugin sync %s"`, ErrNotSynced, plugin.StaleTools()[0], r.Dir)
		}
		return plugin, err
	})
	callTool := toolCaller(load)
	for i, test := range file.Tests {
		title := name + ": " + test.Name
		if !strings.Contains(title, r.filter) {
			continue
		}
		if test.Skipped {
			r.Skipped++
			r.say("skip  %s", title)
		} else if err := file.Run(ctx, i, callTool); err == nil {
			r.Passed++
			r.say("ok    %s", title)
		} else if err := r.fail(ctx, title, name, err); err != nil {
			return err
		}
	}
	return nil
}

// fail reports a failure, unless it is only that ctx has ended.
func (r *testRun) fail(ctx context.Context, title, file string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	r.Failed++
	r.say("FAIL  %s", title)
	problems := problemsOf(err, file)
	r.addSources(problems)
	for _, problem := range problems {
		r.printProblem("      ", "", problem)
	}
	if thrown, ok := errors.AsType[*workerhost.ThrownError](err); ok && thrown.File != file {
		for frame := range strings.Lines(thrown.Stack) {
			r.say("      %s", strings.TrimSpace(frame))
		}
	}
	return nil
}

// toolCaller goes through a catalog, as every other caller does. Running the test approves its write tools.
func toolCaller(load func() (*workerhost.Plugin, error)) workerhost.ToolCaller {
	tools := catalog.New(func(catalog.Record) {})
	tester := catalog.Caller{Approve: func(context.Context, *catalog.Tool, []byte) error { return nil }}
	var publish sync.Once
	return func(ctx context.Context, id string, arguments []byte) (json.RawMessage, error) {
		plugin, err := load()
		if err == nil {
			err = plugin.Enable(ctx)
		}
		if err != nil {
			return nil, fmt.Errorf("the plugin did not load: %w", err)
		}
		publish.Do(func() { (&extensions.Preview{Catalog: tools, AnyCapability: true}).Offer(plugin) })
		var ids []string
		for _, tool := range plugin.Manifest().Contributes.AITools {
			ids = append(ids, tool.ID)
		}
		if !slices.Contains(ids, id) {
			return nil, pluginsdk.Problems{{Message: fmt.Sprintf("plugin.json has no tool with the id %q", id), Suggestion: suggest.DidYouMean(id, ids)}}
		}
		result, err := tools.Call(ctx, tester, policy.ToolName(plugin.Manifest().ID, id), arguments)
		return result.JSON, err
	}
}
