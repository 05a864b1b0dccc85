package workerhost_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/workerhost"
)

func callsPlugin(t *testing.T, limits workerhost.Limits) *workerhost.Plugin {
	t.Helper()
	return enableModule(t, newHost(t, workerhost.Config{Limits: limits}), "calls")
}

func awaitQuiet(t *testing.T, plugin *workerhost.Plugin) {
	t.Helper()
	eventually(t, "the calls to end", func() bool { return plugin.Info().Pending == 0 })
}

// answer calls until the tool is not held up by earlier calls.
func answer(t *testing.T, plugin *workerhost.Plugin, tool string) (result string) {
	t.Helper()
	eventually(t, "an answer of "+tool, func() bool {
		value, err := plugin.CallTool(t.Context(), tool, nil)
		result = string(value)
		return err == nil
	})
	return result
}

func TestBacklogIsNoCrash(t *testing.T) {
	t.Parallel()
	plugin := callsPlugin(t, workerhost.Limits{ToolTimeout: time.Second})
	worker := answer(t, plugin, "worker")
	var backlog []func() (string, error)
	for range 8 {
		backlog = append(backlog, begin(t.Context(), plugin, "work", `{"ms":400}`))
	}
	begun, unbegun := 0, 0
	for _, outcome := range backlog {
		if _, err := outcome(); err == nil || errors.Is(err, workerhost.ErrBegan) {
			begun++
		} else {
			failsWith(t, err, workerhost.ErrTimeout, "before the plugin was free")
			unbegun++
		}
	}
	awaitQuiet(t, plugin)
	equal(t, answer(t, plugin, "worker"), worker)
	equal(t, plugin.Info().Crashes, 0)
	var ran int
	_, _ = fmt.Sscan(answer(t, plugin, "count"), &ran)
	if ran-1 > begun || unbegun == 0 {
		t.Fatalf("%d calls ran; %d were said to have begun, and %d not", ran-1, begun, unbegun)
	}
}

func TestCallsThatResumeInOneTurnHaveTheirOwnClocks(t *testing.T) {
	t.Parallel()
	plugin := callsPlugin(t, workerhost.Limits{ToolTimeout: time.Second})
	worker := answer(t, plugin, "worker")
	for range 4 {
		begin(t.Context(), plugin, "afterGate", `{"ms":400}`)
	}
	eventually(t, "four calls", func() bool { return plugin.Info().Pending == 4 })
	_ = callError(t, plugin, "open", "")
	awaitQuiet(t, plugin)
	equal(t, answer(t, plugin, "worker"), worker)
}

func TestCallThatStillRunsIsPending(t *testing.T) {
	t.Parallel()
	plugin := callsPlugin(t, workerhost.Limits{MaxPending: 1})
	ctx, cancel := context.WithCancel(t.Context())
	waiting := begin(ctx, plugin, "wait", `{"ms":1e6}`)
	awaitLog(t, plugin, "waiting")
	cancel()
	_, err := waiting()
	failsWith(t, err, context.Canceled, "")
	failsWith(t, err, workerhost.ErrBegan, "")
	failsWith(t, callError(t, plugin, "count", ""), workerhost.ErrQueueFull, "")
}

func TestCallThatTimedOutEndsAfterAnotherTimeout(t *testing.T) {
	t.Parallel()
	plugin := callsPlugin(t, workerhost.Limits{ToolTimeout: 500 * time.Millisecond})
	answer(t, plugin, "count")
	failsWith(t, callError(t, plugin, "wait", `{"ms":1e6}`), workerhost.ErrTimeout, "")
	awaitLog(t, plugin, "wait timed out while it waited on a promise\n    at calls.js:3")
	awaitQuiet(t, plugin)
	equal(t, plugin.Info().Crashes, 0)
}

func TestTimeoutSaysWhereTheCodeWas(t *testing.T) {
	t.Parallel()
	plugin := callsPlugin(t, workerhost.Limits{ToolTimeout: 500 * time.Millisecond})
	answer(t, plugin, "count")
	failsWith(t, callError(t, plugin, "endless", ""), workerhost.ErrTimeout, "")
	awaitLog(t, plugin, "still running at its timeout\n    at endless (calls.js:1")
}

func TestSignal(t *testing.T) {
	t.Parallel()
	for tool, sign := range map[string]string{"untilAborted": "spinning", "listen": "listening"} {
		plugin := callsPlugin(t, workerhost.Limits{})
		ctx, cancel := context.WithCancel(t.Context())
		begin(ctx, plugin, tool, "")
		awaitLog(t, plugin, sign)
		cancel()
		awaitQuiet(t, plugin)
		equal(t, call(t, plugin, "heard", ""), `"AbortError"`)
	}
	plugin := callsPlugin(t, workerhost.Limits{ToolTimeout: 500 * time.Millisecond})
	equal(t, strings.Contains(answer(t, plugin, "atTopLevel"), "only during a call"), true)
	failsWith(t, callError(t, plugin, "listen", ""), workerhost.ErrTimeout, "")
	awaitQuiet(t, plugin)
	equal(t, answer(t, plugin, "heard"), `"TimeoutError"`)
}

func TestProgress(t *testing.T) {
	t.Parallel()
	plugin := callsPlugin(t, workerhost.Limits{})
	var reports []workerhost.Progress
	ctx := workerhost.WithProgress(t.Context(), func(report workerhost.Progress) { reports = append(reports, report) })
	_, err := plugin.CallTool(ctx, "steps", []byte(`{"count":2}`))
	must(t, err)
	equal(t, fmt.Sprint(reports), "[{1 2 step 1} {2 2 step 2}]")

	_, err = plugin.CallTool(ctx, "steps", []byte(`{"count":50000}`))
	must(t, err)
	equal(t, len(reports) < 500, true)
	equal(t, reports[len(reports)-1].Done, 50000)
	equal(t, call(t, plugin, "steps", `{"count":3}`), "3")
	failsWith(t, callError(t, plugin, "badProgress", ""), nil, "finite numbers")
}

func TestLogEntriesCarryTheirCall(t *testing.T) {
	t.Parallel()
	plugin := callsPlugin(t, workerhost.Limits{})
	call(t, plugin, "talk", "")
	awaitLog(t, plugin, "after")
	err := callError(t, plugin, "fail", "")
	equal(t, strings.Contains(err.Error(), "calls.js"), false)
	entries, _ := plugin.Log(0)
	during, after, thrown := entries[0], entries[1], entries[2]
	equal(t, during.Tool+" "+thrown.Tool, "talk fail")
	equal(t, during.Call != 0 && after.Call == during.Call && thrown.Call > during.Call, true)
	equal(t, strings.HasPrefix(thrown.Message, "fail threw TypeError") && strings.Contains(thrown.Message, "calls.js:54"), true)
}
