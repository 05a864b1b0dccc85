package audit

import (
	"strconv"
	"time"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Access records a plugin's request, or its change of a file. Make it the host's OnAccess.
func (l *Log) Access(use workerhost.AccessUse) {
	if l == nil {
		return
	}
	line := appendAccess(make([]byte, 0, 256), time.Now(), use)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queued.useCount < maxQueued {
		l.queued.uses = append(l.queued.uses, line...)
		l.queued.useCount++
	} else {
		l.queued.lostUses++
		l.lost++
	}
	l.scheduleFlush()
}

func appendAccess(line []byte, at time.Time, use workerhost.AccessUse) []byte {
	event := "request"
	if use.Action != "" {
		event = "file_" + use.Action
	}
	line = appendHead(line, at, event)
	line = appendField(line, "kind", "plugin")
	line = appendField(line, "subject", use.Plugin)
	line = appendField(line, "tool", policy.ToolName(use.Plugin, use.Tool))
	line = appendField(line, "origin", use.Origin)
	line = appendField(line, "method", use.Method)
	if use.Status != 0 {
		line = strconv.AppendInt(append(line, `,"status":`...), int64(use.Status), 10)
	}
	line = appendField(line, "folder", use.Folder)
	line = appendField(line, "failure", use.Failure)
	return append(line, "}\n"...)
}
