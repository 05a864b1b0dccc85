// Package audit keeps the record of who did what, as JSON Lines of bounded
// size. It never sees an argument, a result or a token.
package audit

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// Action is what an Event records.
type Action string

// The actions.
const (
	Approve     Action = "approve"
	Install     Action = "install"
	Uninstall   Action = "uninstall"
	Enable      Action = "enable"
	Disable     Action = "disable"
	Configure   Action = "configure"
	Limit       Action = "limit"
	EnableTool  Action = "enable_tool"
	DisableTool Action = "disable_tool"
	Grant       Action = "grant"
	SetSecret   Action = "set_secret"
	Revoke      Action = "revoke"
	Load        Action = "load"
	Unload      Action = "unload"
	Crash       Action = "crash"
	Fault       Action = "fault"
	IssueToken  Action = "issue_token"
	RevokeToken Action = "revoke_token"
	SignIn      Action = "sign_in"
	TrustKey    Action = "trust_key"
	ForgetKey   Action = "forget_key"
)

// Event is a change that took effect.
type Event struct {
	Action Action
	// Kind is "plugin", "addon", "browser_plugin", "token" or "key", and Subject is its id or name.
	Kind, Subject string
	// Interface and Who are those of catalog.Caller. They are empty for what the sidecar does itself.
	Interface, Who string
	// Tool is the tool that was approved, or switched.
	Tool string
	// Detail is a version, a signer, a digest or a cause. It must hold no secret.
	Detail string
}

const (
	// batchDelay is how long a read call waits for others to share its write.
	batchDelay = 50 * time.Millisecond
	maxQueued  = 1 << 15
)

// Log is safe for concurrent use, and several processes may share its folder.
// Its methods never wait for the disk, but for Flush and an approval. A nil Log records nothing.
type Log struct {
	logger *slog.Logger
	// A flood of read calls or of plugins' requests must not push out the rare lines that matter most, so each has its own files.
	calls, uses, events stream

	mu      sync.Mutex
	queued  batch
	pending bool // a flush is scheduled
	lost    uint64

	flushing sync.Mutex
	failing  bool
}

// batch is what one flush writes.
type batch struct {
	calls                 []catalog.Record
	events                []byte
	eventCount            int
	lostCalls, lostEvents int
	uses                  []byte
	useCount, lostUses    int
}

// Open returns the log under <stateDir>/audit. It touches no file until there is something to write.
func Open(stateDir string, logger *slog.Logger) *Log {
	dir := filepath.Join(stateDir, "audit")
	return &Log{
		logger: logger,
		calls:  stream{stem: filepath.Join(dir, "calls"), fileSize: 16 << 20},
		uses:   stream{stem: filepath.Join(dir, "access"), fileSize: 16 << 20},
		events: stream{stem: filepath.Join(dir, "events"), fileSize: 4 << 20},
	}
}

// Call records a finished call. Give it to catalog.New.
func (l *Log) Call(record catalog.Record) {
	if l == nil {
		return
	}
	if record.Tool.Kind != pluginsdk.Read && record.Outcome != catalog.Denied {
		l.addEvent(appendCall(nil, &record))
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queued.calls) < maxQueued {
		l.queued.calls = append(l.queued.calls, record)
	} else {
		l.queued.lostCalls++
		l.lost++
	}
	l.scheduleFlush()
}

// scheduleFlush is called with mu held.
func (l *Log) scheduleFlush() {
	if !l.pending {
		l.pending = true
		time.AfterFunc(batchDelay, l.flushScheduled)
	}
}

// Approval writes an approval before its call runs, so that a write leaves a
// trace even if the process does not outlive it. Make it the catalog's OnApproval.
func (l *Log) Approval(call catalog.Record) {
	tool := call.Tool
	l.Record(Event{Action: Approve, Kind: string(tool.Origin), Subject: tool.Owner, Interface: call.Interface, Who: call.Who, Tool: tool.Name, Detail: tool.Digest})
	l.Flush()
}

// Record records an event.
func (l *Log) Record(event Event) {
	if l != nil {
		l.addEvent(appendEvent(nil, time.Now(), event))
	}
}

func (l *Log) addEvent(line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queued.eventCount == maxQueued {
		l.queued.lostEvents++
		l.lost++
		return
	}
	l.queued.events = append(l.queued.events, line...)
	if l.queued.eventCount++; l.queued.eventCount == 1 {
		go l.Flush()
	}
}

func (l *Log) flushScheduled() {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	l.pending = false
	l.mu.Unlock()
	l.flush()
}

// Flush blocks until all that was recorded is written, or has failed to be. Call it before exit.
func (l *Log) Flush() {
	if l == nil {
		return
	}
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.flush()
}

func (l *Log) flush() {
	l.mu.Lock()
	taken := l.queued
	l.queued = batch{}
	l.mu.Unlock()

	l.write(&l.events, taken.events, taken.eventCount, taken.lostEvents)
	l.write(&l.uses, taken.uses, taken.useCount, taken.lostUses)
	var lines []byte
	for start := 0; start < len(taken.calls); start += linesPerWrite {
		chunk := taken.calls[start:min(start+linesPerWrite, len(taken.calls))]
		lines = lines[:0]
		for i := range chunk {
			lines = appendCall(lines, &chunk[i])
		}
		l.write(&l.calls, lines, len(chunk), taken.lostCalls)
		taken.lostCalls = 0
	}
}

// linesPerWrite keeps the buffer small when the queue is long.
const linesPerWrite = 1024

// write adds count lines to a stream. A gap is never silent: the next write that succeeds says how many lines it had.
func (l *Log) write(to *stream, lines []byte, count, dropped int) {
	if count == 0 {
		return
	}
	if to.gap += dropped; to.gap > 0 {
		lines = append(appendGap(nil, time.Now(), to.gap), lines...)
	}
	err := to.append(lines)
	if err == nil {
		to.gap, l.failing = 0, false
		return
	}
	to.gap += count
	l.mu.Lock()
	l.lost += uint64(count)
	l.mu.Unlock()
	if !l.failing {
		l.logger.Warn(fmt.Sprintf("The audit log cannot be written, and calls go on unrecorded: %v. Free some space, or name a writable --state-dir", err))
	}
	l.failing = true
}

// Lost counts the lines that this process could not write.
func (l *Log) Lost() uint64 {
	if l == nil {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lost
}
