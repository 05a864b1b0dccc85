// Package access makes the requests of a plugin's tools for them, and holds
// each to the plugin's grant. It trusts nothing that comes from a worker.
package access

import (
	"context"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// The limits of one plugin.
const (
	MaxBody = 16 << 20
	MaxFile = 64 << 20

	maxRequests  = 8
	maxRedirects = 5
	// maxFileWork bounds the memory that files in transit take.
	maxFileWork = 4
)

// World is what the gates of one host share.
type World struct {
	Network Network
	// Protected are folders that no granted folder may be, hold or lie inside.
	Protected []string
	// Used hears of each request and file write.
	Used func(Use)

	listeners sync.Map // of netip.AddrPort
}

// Block keeps every plugin away from one of the application's own listeners.
func (w *World) Block(listener netip.AddrPort) { w.listeners.Store(listener, true) }

// Use is a request or a file write, done or refused. See workerhost.AccessUse.
type Use struct {
	Plugin, Tool   string
	Origin, Method string
	Status         int
	Folder, Action string
	Failure        string
}

// Binding is the value of a host's name.
type Binding struct {
	Origin  string
	Private bool
}

// Grant holds the values of the names that Asked has. Nothing changes it once a Gate has it.
type Grant struct {
	Asked   pluginsdk.Access
	Hosts   map[string]Binding
	Secrets map[string]string
	Folders map[string]string
	Storage bool
}

// Call is the tool call that a request belongs to.
type Call struct {
	Tool string
	// Writes is set for a write tool.
	Writes bool
	// Asked is from the manifest of the version that runs the call. That may be
	// older than the grant's, and then the call gets only what both ask for.
	Asked pluginsdk.Access
}

// Gate is one plugin's way out. It is safe for concurrent use, and starts with nothing granted.
type Gate struct {
	world    *World
	plugin   string
	requests *semaphore.Weighted
	fileWork *semaphore.Weighted
	backlog  backlog

	changing sync.Mutex
	sets     int
	current  atomic.Pointer[granted]
}

// granted is a Grant with the means to stop what is under way on each of its parts.
type granted struct {
	Grant
	servers map[Binding]*server
	folders map[folderKey]*lease
	mask    func() *mask
}

type folderKey struct {
	name, path string
	write      bool
}

// NewGate starts nothing: connections are set up by the first request.
func (w *World) NewGate(pluginID string) *Gate {
	g := &Gate{world: w, plugin: pluginID, requests: semaphore.NewWeighted(maxRequests), fileWork: semaphore.NewWeighted(maxFileWork)}
	g.current.Store(&granted{})
	return g
}

// Set replaces the grant. Requests under way to an origin or a folder that it no longer has fail at once.
func (g *Gate) Set(grant Grant) {
	g.changing.Lock()
	defer g.changing.Unlock()
	g.sets++
	g.replace(grant)
}

// Prepare returns a function that replaces the grant, unless Set has been called
// meanwhile. So a slow install cannot undo a revocation that came after it began.
func (g *Gate) Prepare(grant Grant) (apply func()) {
	g.changing.Lock()
	defer g.changing.Unlock()
	sets := g.sets
	return func() {
		g.changing.Lock()
		defer g.changing.Unlock()
		if g.sets == sets {
			g.replace(grant)
		}
	}
}

func (g *Gate) replace(grant Grant) {
	old := g.current.Load()
	next := &granted{Grant: grant, servers: map[Binding]*server{}, folders: map[folderKey]*lease{}}
	next.mask = sync.OnceValue(func() *mask { return newMask(grant.Secrets) })
	for _, binding := range grant.Hosts {
		if next.servers[binding] == nil {
			next.servers[binding] = keep(old.servers[binding], func() *server { return g.world.newServer(binding) })
		}
	}
	for name := range grant.Folders {
		key := next.folderKey(name)
		next.folders[key] = keep(old.folders[key], newLease)
	}
	g.current.Store(next)
	for binding, server := range old.servers {
		if next.servers[binding] == nil {
			server.close()
		}
	}
	for key, lease := range old.folders {
		if next.folders[key] == nil {
			lease.withdraw()
		}
	}
}

func keep[T any](old *T, fresh func() *T) *T {
	if old != nil {
		return old
	}
	return fresh()
}

func (g *granted) folderKey(name string) folderKey {
	return folderKey{name: name, path: g.Folders[name], write: g.Asked.Folders[name].Write}
}

// AllowStorage says why a call may not read the plugin's storage, or change it.
func (g *Gate) AllowStorage(call Call, change bool) error {
	switch {
	case call.Asked.Storage == nil:
		return refuse(NotGranted, `storage is not granted: ask for it in "access" in plugin.json`)
	case !g.current.Load().Storage:
		return refuse(NotGranted, "storage is not granted")
	case change:
		return call.AllowChange("change storage")
	}
	return nil
}

// AllowChange refuses any call but a write tool's. what completes "may not".
func (c Call) AllowChange(what string) error {
	if !c.Writes {
		return refuse(ReadOnly, `%s is a read tool, so it may not %s: give it "kind": "write" in plugin.json`, c.Tool, what)
	}
	return nil
}

func (g *Gate) report(call Call, use Use, err error) {
	if g.world.Used != nil {
		use.Plugin, use.Tool, use.Failure = g.plugin, call.Tool, codeOf(err)
		g.world.Used(use)
	}
}

// lease lasts while one part of a grant does.
type lease struct {
	ctx    context.Context
	cancel context.CancelFunc
}

func newLease() *lease {
	ctx, cancel := context.WithCancel(context.Background())
	return &lease{ctx: ctx, cancel: cancel}
}

func (l *lease) withdraw() { l.cancel() }

// bind returns a context that also ends with the lease. release must follow.
func (l *lease) bind(ctx context.Context) (bound context.Context, release func()) {
	bound, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(l.ctx, func() { cancel(errWithdrawn) })
	if l.ctx.Err() != nil {
		cancel(errWithdrawn) // AfterFunc would do this a moment too late
	}
	return bound, func() {
		stop()
		cancel(nil)
	}
}

// server is a granted origin. It has connections of its own, so that one made
// under a grant with Private never serves a grant without.
type server struct {
	*lease
	transport func() (http.RoundTripper, error)
	used      atomic.Pointer[http.Transport]
}

func (s *server) close() {
	s.withdraw()
	if transport := s.used.Load(); transport != nil {
		transport.CloseIdleConnections()
	}
}
