package worker

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/compile"
	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// start runs a call as far as it goes, and acknowledges it.
func (w *worker) start(c *call) {
	if c.Op >= wire.OpTool && c.Deadline.Before(w.turnBegan) {
		w.fail(c, wire.Failure{Reason: wire.Expired, Unstarted: true})
		return
	}
	w.watchdog.starting.Store(c.id)
	w.step(c, func() { w.dispatch(c) })
	c.Arguments = nil
	w.answerSettled()
	if !c.answered {
		w.link.send(wire.KindSuspended, c.id)
	}
	w.watchdog.starting.Store(0)
}

func (w *worker) dispatch(c *call) {
	switch c.Op {
	case wire.OpCompile:
		w.compile(c)
	case wire.OpSandbox:
		w.answer(c, wire.KindResult, wire.Encode(w.sandbox))
	case wire.OpLoad:
		w.load(c)
	case wire.OpInspect:
		w.inspect(c)
	case wire.OpActivate:
		w.activate(c)
	case wire.OpDeactivate:
		w.deactivate(c)
	default:
		if w.refuseHeavy(c) {
			return
		}
		arguments, err := w.realm.JSON.Decode(c.Arguments)
		if err == nil && len(arguments) != c.Op.Arity() {
			err = errors.New("each must be exactly one value")
		}
		if err != nil {
			failure := w.valueFailure("an argument", err)
			failure.Unstarted = true
			w.fail(c, failure)
			return
		}
		w.callContribution(c, arguments)
	}
}

func (w *worker) compile(c *call) {
	bundle, err := compile.Build(compile.Request{Dir: w.setup.CompileDir, Entry: c.Name, Node: w.setup.Platform == pluginsdk.PlatformNode})
	if err != nil {
		problems, ok := errors.AsType[pluginsdk.Problems](err)
		if !ok {
			problems = pluginsdk.Problems{{File: c.Name, Message: err.Error()}}
		}
		w.answer(c, wire.KindResult, wire.Prefix(nil, wire.Encode(wire.Compiled{Problems: problems})))
		return
	}
	header := wire.Prefix(nil, wire.Encode(wire.Compiled{Inputs: bundle.Inputs, ReadsFiles: bundle.ReadsFiles}))
	w.answer(c, wire.KindResult, wire.Prefix(header, []byte(bundle.Code)), bundle.SourceMap)
}

func (w *worker) load(c *call) {
	code, sourceMap, err := wire.Cut(c.Arguments)
	realm.Must(err)
	w.module = js.NewModule(w.realm, string(code), append([]byte(nil), sourceMap...))
	promise, err := w.module.Evaluate(func(exports *goja.Object) { w.exports = exports })
	if err != nil {
		w.fail(c, w.describeError(err))
		return
	}
	w.await(c, promise, func(c *call, _ goja.Value) {
		w.answer(c, wire.KindResult, wire.Encode(wire.Loaded{Sandbox: w.sandbox, Exports: w.listExports()}))
	})
}

func (w *worker) activate(c *call) {
	activate, owner := w.export("activate")
	w.invoke(c, func(c *call, cleanup goja.Value) {
		w.cleanup = cleanup
		w.answerNull(c, nil)
	}, activate, owner, w.pluginContext())
}

// deactivate runs the cleanup function that activate returned, and then the export deactivate.
func (w *worker) deactivate(c *call) {
	if cleanup := w.cleanup; isFunction(cleanup) {
		w.cleanup = nil
		w.invoke(c, func(c *call, _ goja.Value) { w.deactivate(c) }, cleanup, goja.Undefined())
	} else if deactivate, owner := w.export("deactivate"); isFunction(deactivate) {
		w.invoke(c, w.answerNull, deactivate, owner)
	} else {
		w.answerNull(c, nil)
	}
}

func (w *worker) callContribution(c *call, arguments []goja.Value) {
	var target, owner goja.Value
	var wanted string
	switch c.Op {
	case wire.OpTool:
		target, owner = w.member("aiTools", c.Name)
		wanted = "function aiTools.%s"
		if w.setup.Profile {
			w.startProfile(c)
		}
	case wire.OpCommand:
		if target, owner = w.handlers[c.Name], goja.Undefined(); target == nil {
			target, owner = w.member("commands", c.Name)
			arguments = append(arguments, w.pluginContext())
		}
		wanted = "function commands[%q], and registered no handler for it"
	case wire.OpPanel, wire.OpPostProcess:
		target, owner = w.export(c.Name)
		if c.Op == wire.OpPanel && target != nil && !isFunction(target) {
			w.await(c, target, w.answerValue)
			return
		}
		wanted = "function %s"
	default:
		owner, _ = w.export(c.Name)
		target = property(owner, "generate")
		if c.Op == wire.OpOperationSchema && isFunction(target) {
			w.answerValue(c, orNull(property(owner, "schema")))
			return
		}
		wanted = "object %s with a generate function"
	}
	if !isFunction(target) {
		w.fail(c, wire.Failure{Reason: wire.Missing, Unstarted: true, Message: "the module exports no " + fmt.Sprintf(wanted, c.Name)})
		return
	}
	w.invoke(c, w.answerValue, target, owner, arguments...)
}

func orNull(value goja.Value) goja.Value {
	if value == nil {
		return goja.Null()
	}
	return value
}
