package workerhost

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// SetClock replaces the clock of the rate and crash windows.
func (h *Host) SetClock(now func() time.Time) { h.now = now }

// Processes counts the host's children.
func (h *Host) Processes() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.sessions)
}

// Forge makes a request as a worker would that ignored its ctx.
func (p *Plugin) Forge(request json.RawMessage) error {
	var parsed wire.Request
	if err := wire.Decode(request, &parsed); err != nil {
		return err
	}
	_, err := p.newRunner().useContext(context.Background(), nil, parsed)
	return err
}

// MemoryInUse is what counts towards Config.TotalMemoryMB.
func (h *Host) MemoryInUse() int64 { return h.memoryInUse(true) }
