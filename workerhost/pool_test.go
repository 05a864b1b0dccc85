package workerhost_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/workerhost"
)

func enableCalls(t testing.TB, host *workerhost.Host, name string, stateless bool) *workerhost.Plugin {
	t.Helper()
	options := toolOptions(t, "com.example."+name, modules, "calls.js")
	options.Manifest.Stateless = stateless
	return enable(t, host, modules, options)
}

func awaitLogs(t *testing.T, plugin *workerhost.Plugin, count int) {
	t.Helper()
	eventually(t, fmt.Sprint(count, " log entries"), func() bool {
		entries, _ := plugin.Log(0)
		return len(entries) >= count
	})
}

func TestStatelessPluginGrowsToFourWorkers(t *testing.T) {
	t.Parallel()
	plugin := enableCalls(t, newHost(t, workerhost.Config{}), "a", true)
	call(t, plugin, "count", "")
	ctx, cancel := context.WithCancel(t.Context())
	for range 5 {
		begin(ctx, plugin, "endless", "")
	}
	awaitLogs(t, plugin, 4)
	equal(t, plugin.Info().Workers, 4)

	cancel()
	awaitQuiet(t, plugin)
	equal(t, call(t, plugin, "count", ""), "1")
	equal(t, plugin.Info().Crashes, 0)
}

func TestShortCallsDoNotStayBehindALongOne(t *testing.T) {
	t.Parallel()
	limits := workerhost.Limits{CallsPerMinute: 1e6, ToolTimeout: time.Minute}
	plugin := enableCalls(t, newHost(t, workerhost.Config{Limits: limits}), "a", true)
	var callers sync.WaitGroup
	for caller := range 16 {
		callers.Go(func() {
			for i := range 200 {
				if caller == 0 && i == 100 {
					begin(t.Context(), plugin, "endless", "")
				}
				if err := callError(t, plugin, "count", ""); err != nil {
					t.Error(err)
				}
			}
		})
	}
	callers.Wait()
	equal(t, plugin.Info().Crashes, 0)
}

func TestCancellingSparesAWorkersOtherCalls(t *testing.T) {
	t.Parallel()
	plugin := enableCalls(t, newHost(t, workerhost.Config{}), "a", true)
	kept := begin(t.Context(), plugin, "wait", `{"ms":600}`)
	awaitLogs(t, plugin, 1)
	ctx, cancel := context.WithCancel(t.Context())
	begin(ctx, plugin, "wait", `{"ms":1e6}`)
	awaitLogs(t, plugin, 2)
	cancel()
	result, err := kept()
	must(t, err)
	equal(t, result, "1")
	awaitQuiet(t, plugin)
}

func TestStatelessCallsSurviveReloadsAndCancellations(t *testing.T) {
	t.Parallel()
	host := newHost(t, workerhost.Config{Limits: workerhost.Limits{CallsPerMinute: 1e6, MaxPending: 1000}})
	plugin := enableCalls(t, host, "a", true)
	var callers sync.WaitGroup
	for caller := range 16 {
		callers.Go(func() {
			for i := range 60 {
				ctx, cancel := context.WithCancel(t.Context())
				impatient := (caller+i)%23 == 0
				if impatient {
					time.AfterFunc(time.Millisecond, cancel)
				}
				got, err := host.Get("com.example.a").CallTool(ctx, "length", fmt.Appendf(nil, `{"items":"%s"}`, strings.Repeat("x", i)))
				if string(got) != fmt.Sprint(i) && (!impatient || !errors.Is(err, context.Canceled)) {
					t.Errorf("got %s, %v; want %d", got, err, i)
				}
				cancel()
			}
		})
	}
	for i := range 3 {
		var err error
		plugin, err = plugin.SetConfig(t.Context(), fmt.Appendf(nil, `{"version":%d}`, i))
		must(t, err)
	}
	callers.Wait()
	awaitQuiet(t, plugin)
	must(t, plugin.Disable(t.Context()))
	eventually(t, "every worker to end", func() bool { return host.Processes() == 0 })
}

func TestOnlyStatelessWorkersStopWhenIdle(t *testing.T) {
	t.Parallel()
	host := newHost(t, workerhost.Config{Limits: workerhost.Limits{IdleTimeout: 100 * time.Millisecond}})
	stateful, stateless := enableCalls(t, host, "a", false), enableCalls(t, host, "b", true)
	call(t, stateful, "count", "")
	equal(t, call(t, stateless, "wait", `{"ms":300}`), "1")
	eventually(t, "the idle worker to stop", func() bool { return stateless.Info().Workers == 0 })
	equal(t, call(t, stateless, "count", "")+call(t, stateful, "count", ""), "12")
	equal(t, stateless.Info().Crashes, 0)
}

func TestTotalMemory(t *testing.T) {
	t.Parallel()
	host := newHost(t, workerhost.Config{TotalMemoryMB: 100})
	idle, first := enableCalls(t, host, "idle", true), enableCalls(t, host, "first", false)
	second, third := enableCalls(t, host, "second", false), enableCalls(t, host, "third", false)
	fill := func(plugin *workerhost.Plugin) {
		call(t, plugin, "hold", `{"mb":55}`)
		eventually(t, "its memory to show", func() bool { return host.MemoryInUse() > 100<<20 || plugin == idle })
	}
	fill(idle)
	fill(first)
	equal(t, call(t, second, "count", ""), "1")
	equal(t, idle.Info().Workers, 0)

	fill(second)
	failsWith(t, callError(t, third, "count", ""), workerhost.ErrNoRoom, "100 MB")
	equal(t, call(t, first, "hold", `{"mb":0}`)+call(t, second, "count", ""), "22")
	equal(t, third.Info().Crashes, 0)

	must(t, first.Disable(t.Context()))
	equal(t, call(t, third, "count", ""), "1")
}

func TestNewWorkerWaitsForTheRoomOfOneThatIsStopping(t *testing.T) {
	t.Parallel()
	host := newHost(t, workerhost.Config{TotalMemoryMB: 50})
	leaving, next := enableModule(t, host, "slowcleanup"), enableCalls(t, host, "next", false)
	call(t, leaving, "hold", "")
	eventually(t, "its memory to show", func() bool { return host.MemoryInUse() > 50<<20 })
	go func() { _ = leaving.Disable(t.Context()) }()
	awaitLog(t, leaving, "cleaning up")
	equal(t, call(t, next, "count", ""), "1")
}

func TestArgumentsNeverCrashAWorker(t *testing.T) {
	t.Parallel()
	plugin := callsPlugin(t, workerhost.Limits{MemoryMB: 100})
	items := func(item string, count int) string {
		return `{"items":[` + strings.Repeat(item+",", count-1) + item + `]}`
	}
	for _, item := range []string{"[1,2]", "{}", `{"x":1}`} {
		failsWith(t, callError(t, plugin, "length", items(item, 500000)), workerhost.ErrTooLarge, "memory limit of 100 MB")
	}
	equal(t, call(t, plugin, "length", items(`"[{,:\"}]"`, 100000)), "100000")

	// Each of these fits, and all together do not.
	var together []func() (string, error)
	for range 3 {
		together = append(together, begin(t.Context(), plugin, "lengthLater", items("[1,2]", 60000)))
	}
	for _, outcome := range together {
		result, err := outcome()
		must(t, err)
		equal(t, result, "60000")
	}

	call(t, plugin, "hold", `{"mb":30}`)
	failsWith(t, callError(t, plugin, "length", items("[1,2]", 60000)), workerhost.ErrTooLarge, "MB left")
	equal(t, plugin.Info().Crashes, 0)
}

func TestAdmission(t *testing.T) {
	t.Parallel()
	plugin := callsPlugin(t, workerhost.Limits{MaxPending: 1, CallsPerMinute: 2})
	admitted, err := plugin.Admit()
	must(t, err)
	failsWith(t, plugin.WouldRefuse(), workerhost.ErrQueueFull, "")
	admitted.Release()
	equal(t, call(t, plugin, "count", ""), "1")
	failsWith(t, plugin.WouldRefuse(), workerhost.ErrRateLimited, "")
	result, err := admitted.CallTool(t.Context(), "count", nil)
	must(t, err)
	equal(t, string(result), "2")
	equal(t, plugin.Info().Pending, 0)
}

func BenchmarkStatelessCalls(b *testing.B) {
	for _, stateless := range []bool{false, true} {
		b.Run(fmt.Sprint("stateless=", stateless), func(b *testing.B) {
			plugin := enableCalls(b, newHost(b, workerhost.Config{Limits: workerhost.Limits{CallsPerMinute: 1e9}}), "a", stateless)
			b.SetParallelism(16)
			b.RunParallel(func(calls *testing.PB) {
				for calls.Next() {
					call(b, plugin, "count", "")
				}
			})
		})
	}
}

func TestDisableFinishesTheCallsThatWaitForAWorker(t *testing.T) {
	t.Parallel()
	plugin := enableCalls(t, newHost(t, workerhost.Config{}), "a", true)
	call(t, plugin, "count", "")
	var outcomes []func() (string, error)
	for range 12 {
		outcomes = append(outcomes, begin(t.Context(), plugin, "work", `{"ms":150}`))
	}
	eventually(t, "the calls to wait", func() bool { return plugin.Info().Pending == len(outcomes) || plugin.Info().Workers == 4 })
	time.Sleep(20 * time.Millisecond) // from admission to a worker
	must(t, plugin.Disable(t.Context()))
	for _, outcome := range outcomes {
		_, err := outcome()
		must(t, err)
	}
}
