package child

import (
	"strings"
	"sync/atomic"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// standby is a worker of the running program that has no plugin yet. It is older than any host, so none can hold it.
var standby atomic.Pointer[Process]

// StartStandby replaces the standby. A failure shows when a plugin's own worker cannot start.
func StartStandby() {
	if command, err := OwnCommand(); err == nil {
		p, _ := Start(command, strings.Repeat(" ", pluginsdk.MaxIDLength)) // room for the id
		reapIfAny(standby.Swap(p))
	}
}

// TakeStandby returns the standby to one caller, and nil to the others.
func TakeStandby() *Process { return standby.Swap(nil) }

// StopStandby ends the standby, unless it was taken.
func StopStandby() { reapIfAny(TakeStandby()) }

func reapIfAny(p *Process) {
	if p != nil {
		p.Reap()
		p.Release()
	}
}
