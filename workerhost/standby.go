package workerhost

import (
	"strings"
	"time"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

const standbyLife = 250 * time.Millisecond

// Anticipate starts one blank worker, for a caller that is about to install
// and call plugins. The first to need a process takes it, and saves the time
// that one takes to start. Unused, it ends after a quarter of a second.
func (h *Host) Anticipate() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.standby != nil || h.closed {
		return
	}
	// The spaces are room for the id. A failure shows when a plugin's own process cannot start.
	if h.standby, _ = startProcess(h.command, strings.Repeat(" ", pluginsdk.MaxIDLength)); h.standby != nil {
		time.AfterFunc(standbyLife, h.dropStandby)
	}
}

func (h *Host) processFor(pluginID string) (*process, error) {
	if standby := h.takeStandby(); standby != nil {
		return standby, nil
	}
	return startProcess(h.command, pluginID)
}

func (h *Host) takeStandby() *process {
	h.mu.Lock()
	defer h.mu.Unlock()
	standby := h.standby
	h.standby = nil
	return standby
}

func (h *Host) dropStandby() {
	if standby := h.takeStandby(); standby != nil {
		_ = standby.reap(h.limits)
	}
}
