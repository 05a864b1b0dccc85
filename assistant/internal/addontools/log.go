package addontools

import (
	"errors"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

// logStderr passes what a tool's process wrote to standard error to the add-on's log, and to the sidecar's. No caller gets it.
func (s *Source) logStderr(name, tool string, answer addon.Answer, err error) {
	text := answer.Stderr
	if failure, ok := errors.AsType[*addon.Failure](err); ok {
		text = failure.Stderr
	}
	if text = strings.TrimRight(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n"), "\n"); text == "" {
		return
	}
	entry, write := workerhost.LogEntry{Level: "info", Message: text, Tool: tool}, s.logger.Info
	if err != nil || answer.IsError {
		entry.Level, write = "error", s.logger.Error
	}
	log, _ := s.logs.LoadOrStore(name, new(workerhost.Log))
	log.(*workerhost.Log).Add(entry)
	write("[" + name + "] " + text)
}

// Log returns what is kept of an add-on's log.
func (s *Source) Log(name string) []workerhost.LogEntry {
	if log, ok := s.logs.Load(name); ok {
		return log.(*workerhost.Log).Entries()
	}
	return nil
}
