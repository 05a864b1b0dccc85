package worker

import (
	"errors"
	"reflect"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/jsonvalue"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// settlement is a promise's outcome, kept until the reactions of the turn have all run.
type settlement struct {
	call     *call
	value    goja.Value
	rejected bool
	then     continuation
}

// continuation takes the value that a call was waiting for.
type continuation func(c *call, value goja.Value)

var promiseType = reflect.TypeFor[*goja.Promise]()

// step runs part of a call, and fails the call if that throws.
func (w *worker) step(c *call, task func()) {
	if err := w.protect(task); err != nil {
		w.threw(c, err)
	}
}

func (w *worker) threw(c *call, err error) {
	// A stack overflow ends the whole turn, and may come from another call's promise reaction.
	if owner := w.realm.Owner(); owner != c {
		w.uncaught(owner, err)
	}
	w.failByThrow(c, w.describeError(err))
}

// failByThrow also logs the stack, since a caller gets the message alone.
func (w *worker) failByThrow(c *call, failure wire.Failure) {
	if !c.answered && c.Op >= wire.OpTool && c.abort.Load() == 0 && !w.setup.ThrowsAreExpected {
		w.realm.SetOwner(c)
		w.log.write("error", c.Name+" threw "+report(failure))
	}
	w.fail(c, failure)
}

// invoke calls a function and gives its awaited value to then. Use it within step.
func (w *worker) invoke(c *call, then continuation, function, this goja.Value, arguments ...goja.Value) {
	callable, _ := goja.AssertFunction(function)
	value, err := callable(this, arguments...)
	if err != nil {
		w.threw(c, err)
		return
	}
	w.await(c, value, then)
}

func (w *worker) await(c *call, value goja.Value, then continuation) {
	object, ok := value.(*goja.Object)
	if !ok {
		then(c, value)
		return
	}
	// Most async functions have finished by now, and need no reactions.
	if object.ExportType() == promiseType {
		if promise := object.Export().(*goja.Promise); promise.State() == goja.PromiseStateFulfilled {
			then(c, promise.Result())
			return
		}
	}
	subscribe, thenable := goja.AssertFunction(object.Get("then"))
	if !thenable {
		then(c, value)
		return
	}
	settle := func(rejected bool) goja.Value {
		return w.realm.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			w.settled = append(w.settled, settlement{call: c, value: call.Argument(0), rejected: rejected, then: then})
			return goja.Undefined()
		})
	}
	_, err := subscribe(object, settle(false), settle(true))
	realm.Must(err)
}

func (w *worker) answerSettled() {
	settled := w.settled
	w.settled = nil
	for _, s := range settled {
		switch {
		case s.call.answered:
		case s.rejected:
			w.failByThrow(s.call, w.describe(s.value))
		default:
			w.realm.SetOwner(s.call)
			w.resumed(s.call)
			w.step(s.call, func() { w.await(s.call, s.value, s.then) })
		}
	}
}

// answerValue is the continuation of a call whose result is what it returned.
func (w *worker) answerValue(c *call, value goja.Value) {
	result, losses, err := w.realm.JSON.EncodeWithLosses(wire.Reuse(w.result), value, pluginsdk.MaxValueSize)
	w.result = result
	switch {
	case err == nil:
		for _, loss := range losses {
			w.warnOfLoss(c, loss)
		}
		w.answer(c, wire.KindResult, w.result)
	case errors.Is(err, jsonvalue.ErrUndefined) && c.Op == wire.OpCommand:
		w.answerNull(c, nil)
	default:
		w.fail(c, w.valueFailure("the result", err))
	}
}

func (w *worker) answerNull(c *call, _ goja.Value) { w.answer(c, wire.KindResult, []byte("null")) }

func (w *worker) valueFailure(what string, err error) wire.Failure {
	if errors.Is(err, pluginsdk.ErrValueTooLarge) || errors.Is(err, pluginsdk.ErrValueTooDeep) {
		return wire.Failure{Reason: wire.TooLarge, Message: what + " is " + err.Error()}
	}
	return wire.Failure{Reason: wire.NotJSON, Message: what + " is not JSON: " + w.describeError(err).Message}
}

func (w *worker) fail(c *call, failure wire.Failure) {
	w.answer(c, wire.KindFailure, wire.Encode(failure))
}

// answer sends a call's one answer, and drops any other.
func (w *worker) answer(c *call, kind wire.Kind, payload ...[]byte) {
	if !c.answered {
		if w.profiling.call == c {
			w.endProfile()
		}
		c.answered = true
		w.link.forget(c)
		w.argumentGarbage += c.Weight
		w.sendProgress(c)
		if c.nextReview != nil {
			w.realm.Cancel(c.nextReview)
		}
		w.link.send(kind, c.id, payload...)
		w.watchdog.starting.CompareAndSwap(c.id, 0)
	}
}

func (w *worker) describe(value goja.Value) wire.Failure {
	failure := wire.Failure{Message: "an exception that cannot be printed"}
	_ = w.protect(func() { // a getter that overflows the stack leaves the message above
		failure = thrownFailure(w.module.Describe(value))
		if object, ok := value.(*goja.Object); ok && goja.IsString(object.Get("_tag")) {
			failure.Tag = plaintext.Cut(object.Get("_tag").String(), wire.MaxText)
		}
	})
	return failure
}

func (w *worker) describeError(err error) wire.Failure {
	w.dieIfStuck(err)
	if exception, ok := errors.AsType[*goja.Exception](err); ok && !errors.As(err, new(*goja.StackOverflowError)) {
		if _, isObject := exception.Value().(*goja.Object); isObject {
			return w.describe(exception.Value())
		}
	}
	return thrownFailure(w.module.DescribeError(err))
}

func thrownFailure(thrown js.Thrown) wire.Failure {
	return wire.Failure{
		Reason: wire.Thrown, File: plaintext.Cut(thrown.File, wire.MaxText), Line: thrown.Line, Column: thrown.Column,
		Name:    plaintext.Cut(thrown.Name, wire.MaxText),
		Message: plaintext.Cut(thrown.Message, wire.MaxText),
		Stack:   plaintext.Cut(thrown.Stack, wire.MaxText),
	}
}

// report gives an exception as the log shows it.
func report(failure wire.Failure) string {
	if failure.Name != "" {
		failure.Message = failure.Name + ": " + failure.Message
	}
	return joinLines(failure.Message, failure.Stack)
}

func joinLines(text, stack string) string { return strings.TrimRight(text+"\n"+stack, "\n") }
