package worker

import (
	"fmt"
	"time"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// A plugin may log this many bytes at once, and then this many a second. Each entry counts a little more than its text.
const (
	logBurst      = 512 << 10
	logPerSecond  = 32 << 10
	logEntryBytes = 64
)

// logBudget keeps a flood of output from becoming the host's work.
type logBudget struct {
	link *link
	// running returns the call that an entry belongs to, or nil.
	running   func() *call
	spent     float64
	refilled  time.Time
	dropped   int
	announced time.Time
}

func (b *logBudget) write(level, message string) { b.add(wire.Log{Level: level, Message: message}) }

// uncaught logs an exception or a rejection that nothing handled.
func (b *logBudget) uncaught(message string) {
	b.add(wire.Log{Level: "error", Message: message, Uncaught: true})
}

func (b *logBudget) add(entry wire.Log) {
	now := time.Now()
	b.spent = max(0, b.spent-now.Sub(b.refilled).Seconds()*logPerSecond)
	b.refilled = now
	if b.spent > logBurst {
		b.dropped++
		return
	}
	b.flush()
	b.spent += float64(b.send(entry) + logEntryBytes)
}

// send passes the budget by, and returns the size of the text.
func (b *logBudget) send(entry wire.Log) int {
	entry.Message = plaintext.Cut(entry.Message, wire.MaxText)
	if c := b.running(); c != nil {
		entry.Call = c.id
	}
	b.link.send(wire.KindLog, 0, wire.Encode(entry))
	return len(entry.Message)
}

// flush says, at most once a second, how many entries were dropped.
func (b *logBudget) flush() {
	if b.dropped == 0 || time.Since(b.announced) < time.Second {
		return
	}
	message := fmt.Sprintf("%d log entries were dropped: the plugin logs more than %d KiB a second", b.dropped, logPerSecond>>10)
	b.link.send(wire.KindLog, 0, wire.Encode(wire.Log{Level: "warn", Message: message}))
	b.dropped, b.announced = 0, time.Now()
}
