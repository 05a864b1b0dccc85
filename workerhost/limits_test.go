package workerhost_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/workerhost"
)

func TestRateWindow(t *testing.T) {
	t.Parallel()
	host := newHost(t, workerhost.Config{})
	advance := fakeClock(host)
	plugin := enableModule(t, host, "tools")
	admitted := func() (n int) {
		for ; n < 3000; n++ {
			if err := callError(t, plugin, "count", ""); err != nil {
				failsWith(t, err, workerhost.ErrRateLimited, "2000 calls a minute")
				break
			}
		}
		return n
	}
	for range 500 {
		call(t, plugin, "count", "")
	}
	advance(40 * time.Second)
	equal(t, admitted(), 1500)
	advance(19 * time.Second)
	equal(t, admitted(), 0)
	advance(2 * time.Second)
	equal(t, admitted(), 500)

	// Neither a new version nor enabling again starts a new window.
	plugin, err := plugin.SetConfig(t.Context(), []byte(`{"new":1}`))
	must(t, err)
	must(t, errors.Join(plugin.Disable(t.Context()), plugin.Enable(t.Context())))
	equal(t, admitted(), 0)
}

func TestPendingCalls(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{}), "tools")
	for range 64 {
		begin(t.Context(), plugin, "wait", "")
	}
	eventually(t, "64 pending calls", func() bool { return plugin.Info().Pending == 64 })
	failsWith(t, callError(t, plugin, "count", ""), workerhost.ErrQueueFull, "64")
}

func TestCrashWindow(t *testing.T) {
	t.Parallel()
	faults := make(chan error, 1)
	host := newHost(t, workerhost.Config{OnEvent: func(event workerhost.Event) {
		if event.Kind == workerhost.EventFaulted {
			faults <- event.Err
		}
	}})
	advance := fakeClock(host)
	plugin := enableModule(t, host, "tools")
	crash := func(after time.Duration) {
		advance(after)
		equal(t, call(t, plugin, "count", ""), "1")
		killWorker(t, plugin)
	}
	crash(0)
	crash(6 * time.Minute)
	crash(5 * time.Minute)
	equal(t, plugin.State(), workerhost.Enabled)
	crash(4 * time.Minute)
	equal(t, plugin.State(), workerhost.Faulted)
	failsWith(t, <-faults, workerhost.ErrCrashed, "3 crashes within 10 minutes")
	failsWith(t, callError(t, plugin, "count", ""), workerhost.ErrNotRunning, "faulted")

	must(t, plugin.Enable(t.Context()))
	crash(0)
	equal(t, plugin.State(), workerhost.Enabled)
}

func TestListenerMayUninstallAtACrash(t *testing.T) {
	t.Parallel()
	var host *workerhost.Host
	host = newHost(t, workerhost.Config{OnEvent: func(event workerhost.Event) {
		if event.Kind == workerhost.EventCrashed {
			_ = host.Uninstall(t.Context(), event.Plugin)
		}
	}})
	failsWith(t, callError(t, enableModule(t, host, "buggy"), "hugeBuffer", ""), workerhost.ErrMemory, "")
	equal(t, len(host.List()), 0)
}

func TestCloseEndsWithItsContext(t *testing.T) {
	t.Parallel()
	host := newHost(t, workerhost.Config{Limits: workerhost.Limits{ToolTimeout: time.Hour}})
	plugin := enableModule(t, host, "tools")
	spinning := begin(context.Background(), plugin, "spin", "")
	awaitLog(t, plugin, "spinning")
	go func() { _ = plugin.Disable(context.Background()) }()
	eventually(t, "Disable to begin", func() bool { return plugin.State() == workerhost.Disabled })
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	host.Close(ended)
	_, err := spinning()
	failsWith(t, err, workerhost.ErrNotRunning, "stopped")
}

func TestExtremeLimits(t *testing.T) {
	t.Parallel()
	limits := workerhost.Limits{ToolTimeout: math.MaxInt64, CallTimeout: math.MaxInt64, LoadTimeout: math.MaxInt64, MemoryMB: 48}
	equal(t, call(t, enableModule(t, newHost(t, workerhost.Config{Limits: limits}), "tools"), "garbage", ""), "1000000")
}

func TestPendingPromiseExpiresAlone(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{Limits: workerhost.Limits{ToolTimeout: 500 * time.Millisecond}}), "tools")
	equal(t, call(t, plugin, "count", ""), "1")
	for range 3 {
		failsWith(t, callError(t, plugin, "hang", ""), workerhost.ErrTimeout, "after 500ms")
	}
	equal(t, call(t, plugin, "count", ""), "2")
	equal(t, plugin.Info().Crashes, 0)
}

func TestOnlyBegunCallsFailWithTheirWorker(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{}), "tools")
	waiting := begin(t.Context(), plugin, "wait", "")
	eventually(t, "the call to begin", func() bool { return call(t, plugin, "waiting", "") == "1" })
	spinning := begin(t.Context(), plugin, "spin", "")
	awaitLog(t, plugin, "spinning")
	queued := begin(t.Context(), plugin, "count", "")
	eventually(t, "three pending calls", func() bool { return plugin.Info().Pending == 3 })
	killWorker(t, plugin)

	for _, begun := range []func() (string, error){waiting, spinning} {
		_, err := begun()
		failsWith(t, err, workerhost.ErrCrashed, "worker process ended")
	}
	result, err := queued()
	must(t, err)
	equal(t, result, "1")
}

func TestBuggyPlugins(t *testing.T) {
	t.Parallel()
	const short, long = 500 * time.Millisecond, time.Minute
	for tool, want := range map[string]struct {
		timeout time.Duration
		result  string
		kind    error
		text    string
		// crash is the kind of the crash that must follow, if any.
		crash error
	}{
		"endlessLoop":         {short, "", workerhost.ErrTimeout, "", workerhost.ErrTimeout},
		"endlessMicrotasks":   {short, "", workerhost.ErrTimeout, "", workerhost.ErrTimeout},
		"loopAfterAwait":      {short, "", workerhost.ErrTimeout, "", workerhost.ErrTimeout},
		"endlessBuiltin":      {short, "", workerhost.ErrTimeout, "", workerhost.ErrTimeout},
		"consoleFlood":        {short, "", workerhost.ErrTimeout, "", workerhost.ErrTimeout},
		"endlessGetter":       {short, "", workerhost.ErrTimeout, "", workerhost.ErrTimeout},
		"endlessMessage":      {short, "", workerhost.ErrTimeout, "", workerhost.ErrTimeout},
		"loopInTimer":         {short, `"started"`, nil, "", workerhost.ErrTimeout},
		"hugeBuffer":          {long, "", workerhost.ErrMemory, "256 MB", workerhost.ErrMemory},
		"growingBuffers":      {long, "", workerhost.ErrMemory, "256 MB", workerhost.ErrMemory},
		"leakInTimer":         {long, `"started"`, nil, "", workerhost.ErrMemory},
		"churn":               {long, "100", nil, "", nil},
		"recursion":           {long, "", nil, "stack", nil},
		"recursionAfterAwait": {long, "", nil, "stack", nil},
		"cyclicFlat":          {long, "", workerhost.ErrCrashed, "stack overflow", workerhost.ErrCrashed},
		"throwsNull":          {long, "", nil, "null", nil},
		"throwsAfterAwait":    {long, "", nil, "no stock", nil},
		"throwsInTimer":       {long, "", nil, "in a timer", nil},
		"cyclicResult":        {long, "", workerhost.ErrBadValue, "circular", nil},
		"undefinedResult":     {long, "", workerhost.ErrBadValue, "undefined", nil},
		"bigintResult":        {long, "", workerhost.ErrBadValue, "BigInt", nil},
		"hugeResult":          {long, "", workerhost.ErrTooLarge, "4 MiB", nil},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			host := newHost(t, workerhost.Config{Limits: workerhost.Limits{ToolTimeout: want.timeout}})
			buggy, neighbour := enableModule(t, host, "buggy"), enableModule(t, host, "tools")
			equal(t, call(t, neighbour, "count", ""), "1")
			if want.result != "" {
				equal(t, call(t, buggy, tool, ""), want.result)
			} else {
				err := callError(t, buggy, tool, "")
				failsWith(t, err, want.kind, want.text)
				equal(t, strings.Contains(err.Error(), "goroutine"), false)
			}
			crashes := 0
			if want.crash != nil {
				crashes = 1
				eventually(t, "the crash", func() bool { return buggy.Info().Crashes > 0 })
				failsWith(t, buggy.Info().Err, want.crash, "crashed")
			}
			equal(t, call(t, buggy, "ping", ""), `"pong"`)
			equal(t, buggy.Info().Crashes, crashes)
			equal(t, call(t, neighbour, "count", ""), "2")
		})
	}
}
