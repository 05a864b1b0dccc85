package main

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/lmittmann/tint"
	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// openLog sets the logger. That of a command which serves others never blocks, and never ends the process.
func (a *app) openLog(command *cobra.Command) (err error) {
	if command.Name() != "serve" && command.Name() != "mcp" {
		a.log, err = newLogger(&a.bar, a.logFormat, a.logLevel)
		return err
	}
	// A reader that has gone is then an error to write, and plugins still get their cleanup.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	queue := &logQueue{out: os.Stderr, onLoss: func(entries int) {
		a.log.Warn(fmt.Sprintf("%d log entries were dropped, because standard error was not read", entries))
	}}
	a.onClose(queue.flush)
	a.log, err = newLogger(queue, a.logFormat, a.logLevel)
	return err
}

func newLogger(out io.Writer, format, levelName string) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(levelName)) != nil {
		return nil, fmt.Errorf("--log-level must be debug, info, warn or error, not %q", levelName)
	}
	switch format {
	case "json":
		return slog.New(slog.NewJSONHandler(out, &slog.HandlerOptions{Level: level})), nil
	case "text":
		return slog.New(tint.NewTextHandler(out, &tint.Options{Level: level, TimeFormat: time.TimeOnly, NoColor: true, ReplaceAttr: defuseMessage})), nil
	}
	return nil, fmt.Errorf("--log-format must be text or json, not %q", format)
}

// defuseMessage indents a message's further lines, so that none can pass for an entry of its own.
func defuseMessage(_ []string, attr slog.Attr) slog.Attr {
	if attr.Key == slog.MessageKey {
		attr.Value = slog.StringValue(strings.ReplaceAll(plaintext.Block(attr.Value.String()), "\n", "\n  | "))
	}
	return attr
}
