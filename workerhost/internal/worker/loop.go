package worker

import (
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// worker is the state of the event loop, and belongs to its goroutine.
type worker struct {
	setup    wire.Setup
	sandbox  []string
	link     *link
	watchdog watchdog
	log      logBudget

	realm   *realm.Realm
	module  *js.Module
	exports *goja.Object

	turnBegan time.Time
	// protected runs a Go function as JavaScript would, so that goja recovers from its exceptions.
	protected goja.Callable
	task      func()
	settled   []settlement
	result    []byte
	// unhandled has the rejected promises of this turn, each with its place among all rejections.
	unhandled  map[*goja.Promise]int
	rejections int

	context  *goja.Object
	cleanup  goja.Value
	handlers map[string]goja.Value
}

func newWorker(link *link) *worker {
	w := &worker{link: link, log: logBudget{link: link}, handlers: map[string]goja.Value{}}
	w.watchdog.link = link
	w.realm = js.New(realm.Hooks{Log: w.log.write, Uncaught: w.uncaught, Resumed: w.resumed})
	w.realm.VM.SetPromiseRejectionTracker(w.trackRejection)
	w.protected, _ = goja.AssertFunction(w.realm.VM.ToValue(func(goja.FunctionCall) goja.Value {
		w.task()
		return nil
	}))
	return w
}

// loop takes a call and a due timer in turn, so that neither can starve the other.
func (w *worker) loop() {
	alarm := time.NewTimer(0)
	alarm.Stop()
	for {
		next := w.link.next()
		if next != nil {
			w.turn(next, func() { w.start(next) })
		}
		timer := w.realm.NextTimer()
		switch {
		case timer != nil && !timer.Due().After(time.Now()):
			w.turn(timer.Owner(), func() { w.realm.Fire(timer) })
			runtime.Gosched() // a chain of timers must let new calls in
		case next != nil:
		case timer == nil:
			<-w.link.arrived
		default:
			alarm.Reset(time.Until(timer.Due()))
			select {
			case <-w.link.arrived:
				alarm.Stop()
			case <-alarm.C:
			}
		}
	}
}

// turn runs one task under the watchdog, and then answers the calls that it settled.
func (w *worker) turn(owner any, task func()) {
	w.turnBegan = time.Now()
	deadline, live := w.deadlineOf(owner)
	if !live {
		deadline = w.turnBegan.Add(time.Duration(w.setup.MaxBlockMillis) * time.Millisecond)
	}
	w.watchdog.begin(deadline)
	w.realm.SetOwner(owner)
	task()
	// Both can run getters, which can settle and reject more.
	for len(w.settled) > 0 || len(w.unhandled) > 0 {
		w.answerSettled()
		w.logUnhandled()
	}
	w.log.flush()
	w.realm.SetOwner(nil)
	w.watchdog.end(time.Since(w.turnBegan))
}

// deadlineOf finds the deadline of an owner that is a call still under way.
func (w *worker) deadlineOf(owner any) (deadline time.Time, live bool) {
	c, ok := owner.(*call)
	if !ok || c.answered || c.Deadline.Before(w.turnBegan) {
		return time.Time{}, false
	}
	return c.Deadline, true
}

// resumed holds a call that goes on after an await to its own deadline.
func (w *worker) resumed(owner any) {
	if deadline, live := w.deadlineOf(owner); live {
		w.watchdog.begin(deadline)
	}
}

// protect runs task, and returns the exception or stack overflow that ended it.
func (w *worker) protect(task func()) error {
	w.task = task
	_, err := w.protected(goja.Undefined())
	return err
}

func (w *worker) uncaught(owner any, err error) {
	failure := w.describeError(err)
	w.log.write("error", "Uncaught "+report(failure))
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
		w.log.write("error", "Unhandled rejection: "+report(w.describe(promise.Result())))
	}
}
