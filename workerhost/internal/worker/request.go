package worker

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// smallRequest never waits behind large ones, since those may be waiting for it.
const smallRequest = 8 << 10

// requests are those to the host that JavaScript does not block on.
type requests struct {
	lastID uint32
	open   map[uint32]*openRequest
	// held wait until fewer bytes are under way.
	held  []*openRequest
	bytes int
}

type openRequest struct {
	id    uint32
	owner any
	size  int
	// payload is nil once it is sent.
	payload []byte
	done    func(wire.Reply, *wire.Failure)
}

// address gives a request its call, and returns its id and its payload.
func (w *worker) address(request wire.Request) (id uint32, parts [][]byte, size int) {
	if c := w.running(); c != nil {
		request.Call = c.id
		if c.Op == wire.OpTool {
			request.ToolEntry = c.Name
		}
	}
	parts = request.Parts()
	if size = len(parts[0]) + len(parts[1]); size > wire.MaxRequest {
		w.realm.Throw("RangeError", fmt.Sprintf("%s: over the limit of %d MiB", request.Method, wire.MaxRequest>>20-1))
	}
	w.requests.lastID++
	return w.requests.lastID, parts, size
}

// ask blocks until the host answers. Call it only from a function that JavaScript called.
func (w *worker) ask(request wire.Request) (wire.Reply, *wire.Failure) {
	id, parts, _ := w.address(request)
	w.link.send(wire.KindRequest, id, parts...)
	for {
		answer, found := w.link.takeNotice(func(notice wire.Frame) bool { return notice.Kind != wire.KindCancel && notice.ID == id })
		if found {
			return parseAnswer(answer)
		}
		w.link.await(nil) // the loop looks at the queue again before it waits
	}
}

// askLater sends a request, and has done called once, in a later turn of the same call. abort makes the host give
// it up, and done then most likely gets a failure. Call it only from a function that JavaScript called.
func (w *worker) askLater(request wire.Request, done func(wire.Reply, *wire.Failure)) (abort func()) {
	all := &w.requests
	if len(all.open) >= wire.MaxOpenRequests {
		w.realm.Throw("RangeError", fmt.Sprintf("%s: a plugin may have %d requests under way; await some before it makes more", request.Method, wire.MaxOpenRequests))
	}
	w.noteWait()
	id, parts, size := w.address(request)
	open := &openRequest{id: id, owner: w.realm.Owner(), size: size, done: done}
	if all.open == nil {
		all.open = map[uint32]*openRequest{}
	}
	all.open[id] = open
	if size <= smallRequest || len(all.held) == 0 && all.bytes+size <= wire.MaxRequest {
		all.bytes += size
		w.link.send(wire.KindRequest, id, parts...)
	} else {
		open.payload = slices.Concat(parts...) // JavaScript may change the data meanwhile
		all.held = append(all.held, open)
	}
	return func() { w.abortRequest(open) }
}

func (w *worker) abortRequest(open *openRequest) {
	all := &w.requests
	if i := slices.Index(all.held, open); i >= 0 {
		all.held, open.size = slices.Delete(all.held, i, i+1), 0
		refusal := wire.Failure{Name: "AbortError", Message: "The operation was aborted."}
		w.link.notify(wire.Frame{Kind: wire.KindRefuse, ID: open.id, Payload: wire.Encode(refusal)})
	} else if all.open[open.id] == open {
		w.link.send(wire.KindAbort, open.id)
	}
}

// answered runs what waited for the answer to a request, as a turn of the call that asked.
func (w *worker) answered(answer wire.Frame) {
	all := &w.requests
	open := all.open[answer.ID]
	delete(all.open, answer.ID)
	all.bytes -= open.size
	for len(all.held) > 0 && all.bytes+all.held[0].size <= wire.MaxRequest {
		next := all.held[0]
		all.held = slices.Delete(all.held, 0, 1)
		all.bytes += next.size
		w.link.send(wire.KindRequest, next.id, next.payload)
		next.payload = nil
	}
	w.turn(open.owner, func() {
		if err := w.protect(func() { open.done(parseAnswer(answer)) }); err != nil {
			w.uncaught(w.realm.Owner(), err)
		}
	})
}

func parseAnswer(answer wire.Frame) (wire.Reply, *wire.Failure) {
	if answer.Kind == wire.KindRefuse {
		failure := new(wire.Failure)
		realm.Must(wire.Decode(answer.Payload, failure))
		return wire.Reply{}, failure
	}
	reply, err := wire.ParseReply(answer.Payload)
	realm.Must(err)
	return reply, nil
}

// newError is the exception for what the host has refused.
func (w *worker) newError(failure wire.Failure) *goja.Object {
	vm := w.realm.VM
	class := failure.Name
	if class != "RangeError" && class != "TypeError" {
		class = "Error"
	}
	thrown, err := vm.New(vm.Get(class), vm.ToValue(failure.Message))
	realm.Must(err)
	if class != failure.Name {
		define(thrown, "name", vm.ToValue(failure.Name))
	}
	if failure.Tag != "" {
		define(thrown, "_tag", vm.ToValue(failure.Tag))
	}
	if failure.Code != "" {
		define(thrown, "code", vm.ToValue(failure.Code))
	}
	return thrown
}
