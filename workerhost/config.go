package workerhost

import (
	"cmp"
	"time"
)

// Config describes a host. Its zero value runs AI tools, and grants nothing else.
type Config struct {
	Limits Limits
	// TotalMemoryMB bounds all workers together. Past it, idle stateless workers stop, and then a new worker
	// is refused with ErrNoRoom. The default is half of the memory of the machine or of its cgroup.
	TotalMemoryMB int
	// WorkerCommand is a program that calls Main, built from the same version of
	// this package. The default is the running program, which must have called Main.
	WorkerCommand []string
	// CacheDir keeps compiled plugins, so that installing an unchanged one runs
	// none of its code. It may be deleted at any time. The default is no cache.
	CacheDir string
	// PrivateDirs are the application's own. No granted folder may be, hold or lie inside one, and a
	// plugin's fs does not see one that lies in the plugin's folder. CacheDir counts as one.
	PrivateDirs []string

	// What plugins reach through ctx. A capability whose part is nil cannot be granted.
	Drawing   Drawing
	Toolpaths Toolpaths
	Storage   Storage

	// Network carries the requests of plugins with a granted host.
	Network Network
	// OnAccess, if set, hears of each request and each change of a file, from many goroutines. The plugin waits for it.
	OnAccess func(AccessUse)

	// OnEvent, if set, is called from the host's goroutines. It should return
	// soon, because that plugin's answers wait for it. At a crash or a fault it
	// may enable, disable or uninstall the plugin.
	OnEvent func(Event)
	// OnProfile, if set, has AI tool calls sampled, one at a time in each worker, and hears of each as it ends. They run more slowly.
	OnProfile func(Profile)
}

// Limits apply to each plugin. A zero field takes its default.
type Limits struct {
	// ToolTimeout bounds an AI tool call, and JavaScript that runs outside any call. The default is 30 s.
	ToolTimeout time.Duration
	// CallTimeout bounds every other call, activate and deactivate. The default is 5 s.
	CallTimeout time.Duration
	// LoadTimeout bounds compiling, and the module's top-level code. The default is 5 s.
	LoadTimeout time.Duration
	// MemoryMB is the most resident memory of a worker. The default is 256.
	MemoryMB int
	// CallsPerMinute is the most calls in any 60 s. The default is 2,000.
	CallsPerMinute int
	// MaxPending is the most calls under way at once. The default is 64.
	MaxPending int
	// IdleTimeout is how long a stateless plugin's worker stays without a call. The default is 1 minute.
	IdleTimeout time.Duration
}

// A plugin that crashes this often within the window is faulted.
const (
	maxCrashes  = 3
	crashWindow = 10 * time.Minute
)

// WithDefaults fills in each field that is not positive.
func (l Limits) WithDefaults() Limits {
	return l.Or(Limits{
		ToolTimeout: 30 * time.Second, CallTimeout: 5 * time.Second, LoadTimeout: 5 * time.Second,
		MemoryMB: 256, CallsPerMinute: 2000, MaxPending: 64, IdleTimeout: time.Minute,
	})
}

// Or takes each field that is not positive from others.
func (l Limits) Or(others Limits) Limits {
	return Limits{
		ToolTimeout:    cmp.Or(max(l.ToolTimeout, 0), others.ToolTimeout),
		CallTimeout:    cmp.Or(max(l.CallTimeout, 0), others.CallTimeout),
		LoadTimeout:    cmp.Or(max(l.LoadTimeout, 0), others.LoadTimeout),
		MemoryMB:       cmp.Or(max(l.MemoryMB, 0), others.MemoryMB),
		CallsPerMinute: cmp.Or(max(l.CallsPerMinute, 0), others.CallsPerMinute),
		MaxPending:     cmp.Or(max(l.MaxPending, 0), others.MaxPending),
		IdleTimeout:    cmp.Or(max(l.IdleTimeout, 0), others.IdleTimeout),
	}
}

func (l Limits) memoryBytes() int64 { return int64(l.MemoryMB) << 20 }

// EventKind says what happened to a plugin.
type EventKind int

// The kinds. Event.Entry is set for EventLogged, and Event.Err for the others.
const (
	EventCrashed EventKind = iota + 1
	EventFaulted
	EventLogged
	// EventWeakSandbox says that Linux has denied workers a protection. It names no plugin.
	EventWeakSandbox
)

// Event is something that happened to a plugin without being asked for.
type Event struct {
	Kind   EventKind
	Plugin string
	Err    error
	Entry  LogEntry
}
