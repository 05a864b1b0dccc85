package worker

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// A call may report progress this often at once, and then at this interval.
const (
	progressBurst    = 16
	progressInterval = 100 * time.Millisecond
)

// reviewInterval is how often a call that has timed out is checked for signs of life.
const reviewInterval = 250 * time.Millisecond

// call is the owner of all the JavaScript that runs for it.
type call struct {
	wire.Call
	id       uint32
	answered bool
	// abort is a wire.Abort once the caller has given up. The link's goroutine sets it.
	abort atomic.Uint32

	// handle is what currentCall gives, and abortSignal aborts its signal. Each is made on first use.
	handle      *goja.Object
	abortSignal func()
	// progressDebt is when the reports so far would have been sent, one at each interval.
	progressDebt  time.Time
	progress      wire.Progress
	progressIsNew bool
	// waitsAt is where its code last set a timer or asked the host.
	waitsAt    []goja.StackFrame
	nextReview *realm.Timer
}

// running returns the call whose code runs now, or nil. It may have been answered.
func (w *worker) running() *call {
	c, _ := w.realm.Owner().(*call)
	return c
}

// callNatives are behind currentCall of the SDK.
func (w *worker) callNatives() *goja.Object {
	natives := w.realm.VM.NewObject()
	define(natives, "current", w.realm.Function("currentCall", 0, func(goja.FunctionCall) goja.Value {
		c := w.running()
		if c == nil || c.Op < wire.OpTool {
			w.realm.Throw("Error", "currentCall works only during a call, and not at the top level or in activate")
		}
		if c.handle == nil {
			c.handle = w.newHandle(c)
		}
		return c.handle
	}))
	return natives
}

func (w *worker) newHandle(c *call) *goja.Object {
	vm := w.realm.VM
	handle := vm.NewObject()
	var signal goja.Value
	getSignal := func(goja.FunctionCall) goja.Value {
		if signal == nil {
			signal = w.newSignal(c)
		}
		return signal
	}
	realm.Must(handle.DefineAccessorProperty("signal", vm.ToValue(getSignal), nil, goja.FLAG_TRUE, goja.FLAG_TRUE))
	define(handle, "progress", w.realm.Function("progress", 1, func(arguments goja.FunctionCall) goja.Value {
		w.reportProgress(c, arguments)
		return goja.Undefined()
	}))
	return handle
}

// newSignal makes an AbortSignal that looks at the call each time that it is read.
func (w *worker) newSignal(c *call) goja.Value {
	vm := w.realm.VM
	create, _ := goja.AssertFunction(w.realm.Provided("events").Get("callSignal"))
	signal, err := create(goja.Undefined(), vm.ToValue(func(goja.FunctionCall) goja.Value { return vm.ToValue(c.abort.Load()) }))
	realm.Must(err)
	c.abortSignal = func() { property(signal, "aborted") }
	return signal
}

func (w *worker) reportProgress(c *call, arguments goja.FunctionCall) {
	amount := func(value goja.Value) float64 {
		if !goja.IsNumber(value) || !(value.ToFloat() >= 0) || math.IsInf(value.ToFloat(), 0) {
			w.realm.Throw("TypeError", "progress(done, total?, message?) takes finite numbers that are not negative")
		}
		return value.ToFloat()
	}
	given := func(i int) bool {
		return !goja.IsUndefined(arguments.Argument(i)) && !goja.IsNull(arguments.Argument(i))
	}
	report := wire.Progress{Done: amount(arguments.Argument(0))}
	if given(1) {
		report.Total = amount(arguments.Argument(1))
	}
	if !c.WantsProgress || c.answered {
		return
	}
	if given(2) {
		report.Message = arguments.Argument(2).String()
	}
	c.progress, c.progressIsNew = report, true
	now := time.Now()
	if c.progressDebt.Sub(now) > progressBurst*progressInterval {
		return
	}
	if c.progressDebt.Before(now) {
		c.progressDebt = now
	}
	c.progressDebt = c.progressDebt.Add(progressInterval)
	w.sendProgress(c)
}

// sendProgress sends the call's latest report, unless that has been done.
func (w *worker) sendProgress(c *call) {
	if c.progressIsNew {
		c.progress.Message, c.progressIsNew = plaintext.Cut(c.progress.Message, wire.MaxProgressText), false
		w.link.send(wire.KindProgress, c.id, wire.Encode(c.progress))
	}
}

// noteWait remembers where the running call begins to wait, in case it times out there.
func (w *worker) noteWait() {
	const depth = 8
	if c := w.running(); c != nil && !c.answered {
		c.waitsAt = w.realm.VM.CaptureCallStack(depth, c.waitsAt[:0])
	}
}

// abandoned aborts the signal of a waiting call whose caller has given up. It is a turn of that call.
func (w *worker) abandoned(c *call) {
	if wire.Abort(c.abort.Load()) == wire.TimedOut {
		w.log.write("warn", joinLines(c.Name+" timed out while it waited on a promise", w.module.DescribeStack(c.waitsAt).Stack))
		if w.profiling.call == c {
			w.endProfile()
		}
	}
	if c.abortSignal != nil {
		w.step(c, c.abortSignal)
	}
	w.answerSettled()
	w.review(c)
}

// review ends a call that nobody waits for, so that it no longer counts as pending. That is when its deadline has
// passed and nothing of its own could resume it, or one timeout later at most. Its code is not stopped.
func (w *worker) review(c *call) {
	if c.answered {
		return
	}
	left := time.Until(c.Deadline)
	timedOut := left <= 0 || wire.Abort(c.abort.Load()) == wire.TimedOut
	if timedOut && (-left > c.Timeout || !w.realm.HasTimer(c)) {
		w.fail(c, wire.Failure{Reason: wire.Expired})
		return
	}
	w.realm.SetOwner(nil)
	c.nextReview = w.realm.After(max(left, reviewInterval), func() error {
		w.review(c)
		return nil
	})
}
