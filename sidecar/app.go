package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/addontools"
	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/loader"
	"github.com/pluginhost/pluginhost/assistant/usage"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

// app holds the global flags, and wires together the parts that commands share.
type app struct {
	dataDir, stateDir   string
	logFormat, logLevel string
	limits              workerhost.Limits

	// prepare sets these before any command runs. None of them has touched a file.
	log        *slog.Logger
	audit      *audit.Log
	meter      usage.Meter
	catalog    *catalog.Catalog
	addons     *addon.Registry
	addonTools *addontools.Source

	// plugins is set by openPlugins.
	plugins *loader.Loader
	closers []func()
}

func (a *app) addGlobalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.dataDir, "data-dir", "", `the folder of plugins and settings (default "sidecar" in your configuration folder)`)
	flags.StringVar(&a.stateDir, "state-dir", "", "the folder for the token, keys, cache, audit log and storage (default the data directory)")
	flags.StringVar(&a.logFormat, "log-format", "text", "text or json")
	flags.StringVar(&a.logLevel, "log-level", "info", "debug, info, warn or error")
	_ = errors.Join(root.MarkPersistentFlagDirname("data-dir"), root.MarkPersistentFlagDirname("state-dir")) // both exist
}

// prepare takes a command's parsed flags and their variables, and makes the shared parts.
func (a *app) prepare(command *cobra.Command) (err error) {
	if err := readVariables(command.Flags()); err != nil {
		return err
	}
	if a.dataDir == "" {
		home, err := os.UserConfigDir()
		if err != nil {
			return fmt.Errorf("set --data-dir, since there is no configuration folder: %w", err)
		}
		a.dataDir = filepath.Join(home, "sidecar")
	}
	if a.dataDir, err = folder("--data-dir", a.dataDir); err != nil {
		return err
	}
	if a.stateDir, err = folder("--state-dir", cmp.Or(a.stateDir, a.dataDir)); err != nil {
		return err
	}
	if a.log, err = newLogger(a.logFormat, a.logLevel); err != nil {
		return err
	}
	a.audit = audit.Open(a.stateDir, a.log)
	a.onClose(a.audit.Flush)
	a.catalog = catalog.New(func(record catalog.Record) {
		a.meter.Record(record)
		a.audit.Call(record)
	})
	a.catalog.OnApproval = a.audit.Approval
	a.addons = addon.New(addon.Config{DataDir: a.dataDir, StateDir: a.stateDir, Version: version()})
	a.addonTools = addontools.New(a.addons, a.catalog, a.log)
	a.onClose(a.addons.Close)
	return checkLimits(a.limits)
}

// folder makes a flag's path absolute. It expands ~, because an MCP client starts us without a shell.
func folder(flag, path string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%s: %w", flag, err)
		}
		path = filepath.Join(home, rest)
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s must be a folder, and %s is a file", flag, path)
	}
	return filepath.Abs(path)
}

// onClose adds a step to the exit. Steps run in reverse order.
func (a *app) onClose(step func()) { a.closers = append(a.closers, step) }

func (a *app) close() {
	for _, step := range slices.Backward(a.closers) {
		step()
	}
}

// openPlugins makes the loader, which has loaded nothing yet. Of config, a command sets only Watch and Only.
func (a *app) openPlugins(config loader.Config) (err error) {
	config.DataDir, config.StateDir, config.Limits = a.dataDir, a.stateDir, a.limits
	config.Catalog, config.Logger, config.OnEvent = a.catalog, a.log, a.recordFault
	if a.plugins, err = loader.New(config); err != nil {
		return err
	}
	a.onClose(func() {
		// Calls have ended by now, so this is the time that cleanups get.
		ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
		defer cancel()
		a.plugins.Close(ctx)
	})
	return nil
}

// loadTools fills the catalog, and blocks until it is whole.
func (a *app) loadTools(ctx context.Context, config loader.Config) error {
	if err := a.openPlugins(config); err != nil {
		return err
	}
	return a.syncTools(ctx, config)
}

// syncTools is the part of loadTools that takes time.
func (a *app) syncTools(ctx context.Context, config loader.Config) error {
	a.plugins.Sync(ctx)
	if config.Only == nil {
		a.loadAddonTools(ctx, config.Watch)
	}
	return ctx.Err()
}

func (a *app) recordFault(event workerhost.Event) {
	switch event.Kind {
	case workerhost.EventCrashed:
		a.audit.Record(audit.Event{Action: audit.Crash, Kind: "plugin", Subject: event.Plugin, Detail: event.Err.Error()})
	case workerhost.EventFaulted:
		a.audit.Record(audit.Event{Action: audit.Fault, Kind: "plugin", Subject: event.Plugin, Detail: event.Err.Error()})
	default:
	}
}

// recordChange notes in the audit log what a command has changed.
func (a *app) recordChange(action audit.Action, kind, subject, detail string) {
	a.audit.Record(audit.Event{Action: action, Kind: kind, Subject: subject, Interface: "cli", Who: userName(), Detail: detail})
}

func (a *app) files() loader.Files { return loader.Files{DataDir: a.dataDir} }

func userName() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return fmt.Sprint("uid ", os.Getuid())
}
