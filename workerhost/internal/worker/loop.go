package worker

import (
	"errors"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/node"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// worker is the state of the event loop, and belongs to its goroutine.
type worker struct {
	setup     wire.Setup
	sandbox   []string
	link      *link
	watchdog  watchdog
	log       logBudget
	requests  requests
	profiling profiling

	realm   *realm.Realm
	module  *js.Module
	exports *goja.Object

	turnBegan time.Time
	// allocated is how many bytes had ever been allocated when recycle last looked.
	allocated uint64
	// protected runs a Go function as JavaScript would, so that goja recovers from its exceptions.
	protected goja.Callable
	task      func()
	settled   []settlement
	result    []byte
	// argumentGarbage is the weight of the calls that this turn has answered.
	argumentGarbage int64
	lossesTold      map[lossSite]bool
	// unhandled has the rejected promises of this turn, each with its place among all rejections.
	unhandled  map[*goja.Promise]int
	rejections int

	context  *goja.Object
	cleanup  goja.Value
	handlers map[string]goja.Value
}

func newWorker(link *link) *worker {
	w := &worker{link: link, log: logBudget{link: link}, handlers: map[string]goja.Value{}}
	w.realm = js.New(realm.Hooks{Log: w.log.write, Uncaught: w.uncaught, Resumed: w.resumed, Waits: w.noteWait, Machine: &machine{worker: w}})
	w.log.running = w.running
	w.watchdog.link, w.watchdog.interrupt = link, func() { w.realm.VM.Interrupt("stuck") }
	w.realm.Provide("call", w.callNatives)
	node.ProvideFiles(w.realm, w.askForOwnFile)
	w.realm.VM.SetPromiseRejectionTracker(w.trackRejection)
	w.protected, _ = goja.AssertFunction(w.realm.VM.ToValue(func(goja.FunctionCall) goja.Value {
		w.task()
		return nil
	}))
	return w
}

// loop takes a call, a notice and a due timer in turn, so that none can starve the others.
func (w *worker) loop() {
	alarm := time.NewTimer(0)
	alarm.Stop()
	for {
		next := w.link.next()
		if next != nil {
			w.turn(next, func() { w.start(next) })
		}
		notice, noticed := w.link.takeNotice(func(wire.Frame) bool { return true })
		if noticed {
			w.heed(notice)
		}
		timer := w.realm.NextTimer()
		switch {
		case timer != nil && !timer.Due().After(time.Now()):
			w.turn(timer.Owner(), func() { w.realm.Fire(timer) })
			runtime.Gosched() // a chain of timers must let new calls in
		case next != nil, noticed:
		case timer == nil:
			w.link.await(nil)
		default:
			alarm.Reset(time.Until(timer.Due()))
			w.link.await(alarm.C)
			alarm.Stop()
		}
	}
}

func (w *worker) heed(notice wire.Frame) {
	if notice.Kind != wire.KindCancel {
		w.answered(notice)
	} else if c := w.link.unanswered(notice.ID); c != nil {
		w.turn(c, func() { w.abandoned(c) })
	}
}

// turn runs one task under the watchdog, and then answers the calls that it settled.
func (w *worker) turn(owner any, task func()) {
	w.turnBegan = time.Now()
	w.watchdog.begin(w.turnBegan, owner, w.allowanceOf(owner))
	w.realm.SetOwner(owner)
	task()
	// Both can run getters, which can settle and reject more.
	for len(w.settled) > 0 || len(w.unhandled) > 0 {
		w.answerSettled()
		w.logUnhandled()
	}
	w.log.flush()
	w.realm.SetOwner(nil)
	w.recycle(w.watchdog.end())
}

// allowanceOf is how long an owner's code may run without a break. Time spent waiting for a turn does not count.
func (w *worker) allowanceOf(owner any) time.Duration {
	if c, ok := owner.(*call); ok && !c.answered {
		return c.Timeout
	}
	return w.setup.MaxBlock()
}

// resumed counts the time of a call that goes on after an await as its own.
func (w *worker) resumed(owner any) { w.watchdog.charge(owner, w.allowanceOf(owner)) }

// protect runs task, and returns the exception or stack overflow that ended it.
func (w *worker) protect(task func()) error {
	w.task = task
	_, err := w.protected(goja.Undefined())
	w.dieIfStuck(err)
	return err
}

// dieIfStuck says where the watchdog has interrupted the code, and ends the process.
func (w *worker) dieIfStuck(err error) {
	if err == nil || !w.watchdog.stuck.Load() {
		return
	}
	if interrupt, ok := errors.AsType[*goja.InterruptedError](err); ok {
		where := w.module.DescribeStack(interrupt.Stack()).Stack
		w.log.send(wire.Log{Level: "error", Message: joinLines("The code was still running at its timeout", where)})
	}
	w.endProfile()
	w.watchdog.die()
}

func (w *worker) uncaught(owner any, err error) {
	failure := w.describeError(err)
	w.log.uncaught("Uncaught " + report(failure))
	if c, ok := owner.(*call); ok {
		w.fail(c, failure)
	}
}

func (w *worker) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation != goja.PromiseRejectionReject {
		delete(w.unhandled, promise)
		return
	}
	if w.unhandled == nil {
		w.unhandled = map[*goja.Promise]int{}
	}
	w.rejections++
	w.unhandled[promise] = w.rejections
}

func (w *worker) logUnhandled() {
	rejected := w.unhandled
	w.unhandled = nil
	for _, promise := range slices.SortedFunc(maps.Keys(rejected), func(a, b *goja.Promise) int { return rejected[a] - rejected[b] }) {
		w.log.uncaught("Unhandled rejection: " + report(w.describe(promise.Result())))
	}
}
