package workerhost_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

func TestCalls(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{}), "tools")
	nested := func(levels int) string { return strings.Repeat("[", levels) + "0" + strings.Repeat("]", levels) }

	const exact = `{"z":"ä🔧\ud83d","__proto__":[1e+21,0.1,null],"a":{}}`
	equal(t, call(t, plugin, "echo", exact), exact)
	equal(t, call(t, plugin, "echo", ""), "{}")
	equal(t, call(t, plugin, "arity", ""), "1")
	equal(t, call(t, plugin, "ofDefault", ""), `"default"`)
	equal(t, call(t, plugin, "thenable", ""), "7")
	equal(t, call(t, plugin, "count", "")+call(t, plugin, "count", ""), "12")

	thrown, _ := errors.AsType[*workerhost.ThrownError](callError(t, plugin, "fail", ""))
	equal(t, fmt.Sprint(thrown.Name, " ", thrown, " ", thrown.File, ":", thrown.Line), "RangeError no stock tools.js:19")
	failsWith(t, callError(t, plugin, "constructor", ""), workerhost.ErrNoSuchTool, "NoSuchTool")
	failsWith(t, callError(t, plugin, "undeclared", ""), workerhost.ErrNoSuchTool, "manifest")
	for _, notOneValue := range []string{"{", " ", "{} {}"} {
		failsWith(t, callError(t, plugin, "arity", notOneValue), workerhost.ErrBadValue, "not JSON")
	}

	equal(t, len(call(t, plugin, "big", fmt.Sprintf(`{"size":%d}`, pluginsdk.MaxValueSize-2))), pluginsdk.MaxValueSize)
	failsWith(t, callError(t, plugin, "big", fmt.Sprintf(`{"size":%d}`, pluginsdk.MaxValueSize-1)), workerhost.ErrTooLarge, "4 MiB")
	failsWith(t, callError(t, plugin, "echo", `"`+strings.Repeat("x", pluginsdk.MaxValueSize)+`"`), workerhost.ErrTooLarge, "4 MiB")
	failsWith(t, callError(t, plugin, "bytes", `{"size":5e7}`), workerhost.ErrTooLarge, "4 MiB")
	equal(t, call(t, plugin, "echo", nested(256)), nested(256))
	failsWith(t, callError(t, plugin, "echo", nested(257)), workerhost.ErrTooLarge, "256")
	failsWith(t, callError(t, plugin, "deep", `{"levels":257}`), workerhost.ErrTooLarge, "256")
	equal(t, plugin.Info().Crashes, 0)
}

func TestEachCallGetsItsOwnAnswer(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{}), "tools")
	var callers sync.WaitGroup
	for caller := range 32 {
		callers.Go(func() {
			for i := range 20 {
				want := fmt.Sprint(caller*100 + i)
				got, err := plugin.CallTool(t.Context(), "sleep", fmt.Appendf(nil, `{"ms":%d,"value":%s}`, (caller+i)%3, want))
				if err != nil || string(got) != want {
					t.Errorf("got %s, %v; want %s", got, err, want)
				}
			}
		})
	}
	callers.Wait()
}

func TestOverflowFailsTheCallThatCausedIt(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{}), "tools")
	waiting := begin(t.Context(), plugin, "overflowWhenOpened", "")
	eventually(t, "the call to begin", func() bool { return call(t, plugin, "waiting", "") == "1" })
	_ = callError(t, plugin, "open", "")
	_, err := waiting()
	failsWith(t, err, nil, "stack overflow")
	equal(t, call(t, plugin, "count", ""), "1")
}

func TestLargeArgumentsWaitOutsideTheWorker(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{Limits: workerhost.Limits{MemoryMB: 100}}), "tools")
	arguments := []byte(`{"text":"` + strings.Repeat("x", 4e6) + `"}`)
	busy := begin(t.Context(), plugin, "busy", `{"ms":400}`)
	awaitLog(t, plugin, "busy")
	var callers sync.WaitGroup
	for range 30 {
		callers.Go(func() {
			if got, err := plugin.CallTool(t.Context(), "size", arguments); err != nil || string(got) != "4000000" {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
	callers.Wait()
	_, err := busy()
	must(t, err)
}

func TestCancelledCallNeverStarts(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{}), "tools")
	busy := begin(t.Context(), plugin, "busy", `{"ms":1500}`)
	awaitLog(t, plugin, "busy")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := plugin.CallTool(ctx, "mark", []byte(`{"name":"cancelled"}`))
	failsWith(t, err, context.DeadlineExceeded, "")
	_, err = busy()
	must(t, err)
	equal(t, call(t, plugin, "marks", ""), "[]")
}

func TestLog(t *testing.T) {
	t.Parallel()
	plugin := enableModule(t, newHost(t, workerhost.Config{}), "tools")
	_, grown := plugin.Log(0)
	equal(t, call(t, plugin, "strayRejection", ""), "2")
	<-grown
	awaitLog(t, plugin, "Unhandled rejection: Error: late")
	equal(t, call(t, plugin, "throwLater", ""), "3")
	awaitLog(t, plugin, "Uncaught Error: afterwards")
	call(t, plugin, "manyRejections", "")
	awaitLog(t, plugin, "reason 4")
	stray, _ := plugin.Log(2)
	equal(t, len(stray), 3)
	for i, entry := range stray {
		equal(t, entry.Message, fmt.Sprint("Unhandled rejection: reason ", 2*i))
	}

	call(t, plugin, "log", `{"lines":1500}`)
	entries, _ := plugin.Log(0)
	equal(t, len(entries), 1000)
	newest, _ := plugin.Log(entries[998].Seq)
	equal(t, fmt.Sprint(len(newest), " ", newest[0].Level, " ", newest[0].Message), "1 info line 1499")
	call(t, plugin, "log", `{"lines":20000}`)
	awaitLog(t, plugin, "entries were dropped")
}

func TestWorkersUseTheHostsZone(t *testing.T) {
	t.Setenv("TZ", "Europe/Berlin")
	equal(t, call(t, enableModule(t, newHost(t, workerhost.Config{}), "tools"), "zone", ""), "-120")
}

func BenchmarkCallTool(b *testing.B) {
	plugin := enableModule(b, newHost(b, workerhost.Config{Limits: workerhost.Limits{CallsPerMinute: 1e9}}), "tools")
	for _, points := range []int{1, 2500, 25000} {
		arguments := `{"points":[` + strings.Repeat(`{"x":1.25,"y":1024.5,"label":"corner"},`, points) + `0]}`
		b.Run(fmt.Sprint(len(arguments), "B"), func(b *testing.B) {
			b.SetBytes(int64(len(arguments)))
			for b.Loop() {
				call(b, plugin, "echo", arguments)
			}
		})
	}
}
