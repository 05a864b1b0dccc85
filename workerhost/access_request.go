package workerhost

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/access"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// bodyPatience is how long a response's headers wait for its body, so that a small one travels with them.
const bodyPatience = 2 * time.Millisecond

// useAccess answers fetch, folders and storage. Only a tool call that is under way may use them.
func (w *runner) useAccess(ctx context.Context, c *session.Call, request wire.Request) (wire.Reply, error) {
	if c == nil || c.Op != wire.OpTool || c.Context().Err() != nil {
		return wire.Reply{}, access.ErrOutsideCall
	}
	p := w.plugin
	call := access.Call{Tool: c.Tool, Writes: !c.ReadOnly, Asked: p.manifest.Access}
	if name, ok := strings.CutPrefix(request.Method, wire.AccessPrefix); ok && strings.HasPrefix(name, "storage.") {
		request.Method = name
		method, err := methodOf(request)
		if err == nil {
			err = p.record.gate.AllowStorage(call, method.Changes)
		}
		if err != nil {
			return wire.Reply{}, err
		}
		value, err := useStorage(ctx, p.host.config.Storage, p.manifest.ID, method, request.Arguments)
		return wire.Reply{Value: value}, err
	}
	if len(request.Arguments) != 1 {
		return wire.Reply{}, session.ErrProtocol
	}
	switch request.Method {
	case wire.Fetch:
		return w.fetch(ctx, c.Context(), call, request)
	case wire.ReadBody, wire.CloseBody:
		return w.bodies.use(ctx, request)
	}
	return useFolder(ctx, p.record.gate, call, request)
}

func useFolder(ctx context.Context, gate *access.Gate, call access.Call, request wire.Request) (reply wire.Reply, err error) {
	var path access.Path
	if err := wire.Decode(request.Arguments[0], &path); err != nil {
		return reply, err
	}
	switch request.Method {
	case wire.ReadFile:
		reply.Data, err = gate.ReadFile(ctx, call, path)
		return reply, err
	case wire.ListFolder:
		names, err := gate.List(ctx, call, path)
		return wire.Reply{Value: wire.Encode(names)}, err
	case wire.StatFile:
		info, err := gate.Stat(ctx, call, path)
		return wire.Reply{Value: wire.Encode(info)}, err
	case wire.WriteFile:
		return reply, gate.WriteFile(ctx, call, path, request.Data)
	case wire.RemoveFile:
		return reply, gate.Remove(ctx, call, path)
	}
	return reply, session.ErrProtocol
}

// fetch answers with a response's head, and with its body or the id to read that by. ctx ends with this
// answer, or at an abort before it. The body lasts until callCtx ends.
func (w *runner) fetch(ctx, callCtx context.Context, call access.Call, request wire.Request) (wire.Reply, error) {
	asked := access.Request{Body: request.Data}
	if err := wire.Decode(request.Arguments[0], &asked); err != nil {
		return wire.Reply{}, err
	}
	lasting, cancel := context.WithCancel(callCtx)
	defer context.AfterFunc(ctx, cancel)()
	response, err := w.plugin.record.gate.Fetch(lasting, call, asked)
	if err != nil {
		cancel()
		return wire.Reply{}, err
	}
	head := struct {
		*access.Response
		BodyID uint32 `json:"bodyId"`
	}{Response: response}
	data, whole := response.Body.Whole(bodyPatience)
	if whole {
		response.Body.Close()
		cancel()
	} else {
		head.BodyID = w.bodies.add(lasting, cancel, response.Body)
	}
	return wire.Reply{Value: wire.Encode(head), Data: data}, nil
}

// openBodies are the responses that a worker has yet to read.
type openBodies struct {
	lastID atomic.Uint32
	byID   sync.Map
}

type openBody struct {
	*access.Body
	drop context.CancelFunc
}

// add keeps a body until ctx ends, which drop brings about.
func (b *openBodies) add(ctx context.Context, drop context.CancelFunc, body *access.Body) (id uint32) {
	id = b.lastID.Add(1)
	b.byID.Store(id, openBody{Body: body, drop: drop})
	context.AfterFunc(ctx, func() {
		b.byID.Delete(id)
		body.Close()
	})
	return id
}

// use answers a read with the next bytes, and with true if they are the last.
func (b *openBodies) use(ctx context.Context, request wire.Request) (wire.Reply, error) {
	var id uint32
	if err := wire.Decode(request.Arguments[0], &id); err != nil {
		return wire.Reply{}, err
	}
	found, ok := b.byID.Load(id)
	if !ok {
		return wire.Reply{}, access.ErrOutsideCall
	}
	body := found.(openBody)
	if request.Method == wire.CloseBody {
		body.drop()
		return wire.Reply{}, nil
	}
	data, err := body.Read(ctx)
	if err != nil {
		body.drop()
	}
	if errors.Is(err, io.EOF) {
		return wire.Reply{Value: []byte("true"), Data: data}, nil
	}
	return wire.Reply{Data: data}, err
}

// refusalOfAccess returns nil for an error of another kind.
func refusalOfAccess(err error) *wire.Failure {
	refusal, ok := errors.AsType[*access.Error](err)
	switch {
	case !ok:
		return nil
	case refusal.Network:
		return &wire.Failure{Name: "TypeError", Code: refusal.Code, Message: refusal.Message}
	}
	return &wire.Failure{Name: wire.AccessClass, Tag: wire.AccessTag, Code: refusal.Code, Message: refusal.Message}
}
