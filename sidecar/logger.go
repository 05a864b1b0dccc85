package main

import (
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/lmittmann/tint"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

func newLogger(format, levelName string) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(levelName)) != nil {
		return nil, fmt.Errorf("--log-level must be debug, info, warn or error, not %q", levelName)
	}
	switch format {
	case "json":
		return slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level})), nil
	case "text":
		return slog.New(tint.NewTextHandler(os.Stderr, &tint.Options{Level: level, TimeFormat: time.TimeOnly, NoColor: true, ReplaceAttr: defuseMessage})), nil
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
