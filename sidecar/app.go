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

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/usage"
	"github.com/pluginhost/pluginhost/workerhost"
)

// app holds the global flags, and wires together the parts that commands share.
type app struct {
	dataDir, stateDir   string
	logFormat, logLevel string
	limits              workerhost.Limits
	totalMemoryMB       int
	profile             bool

	addonMaxRunning, addonStartsPerMinute int

	// prepare sets these before any command runs. None of them has touched a file.
	log        *slog.Logger
	audit      *audit.Log
	meter      usage.Meter
	catalog    *catalog.Catalog
	extensions *extensions.Manager

	bar     progressBar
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
	if a.dataDir, err = dataFolder(a.dataDir); err != nil {
		return err
	}
	if a.stateDir, err = folder("--state-dir", cmp.Or(a.stateDir, a.dataDir)); err != nil {
		return err
	}
	if err := a.openLog(command); err != nil {
		return err
	}
	a.audit = audit.Open(a.stateDir, a.log)
	a.onClose(a.audit.Flush)
	a.catalog = catalog.New(func(record catalog.Record) {
		a.meter.Record(record)
		a.audit.Call(record)
	})
	a.catalog.OnApproval = a.audit.Approval
	if err := a.checkLimits(); err != nil {
		return err
	}
	var onProfile func(workerhost.Profile)
	if a.profile {
		onProfile = a.printProfile
	}
	a.extensions, err = extensions.New(extensions.Config{
		DataDir: a.dataDir, StateDir: a.stateDir, Catalog: a.catalog, Audit: a.audit, Logger: a.log, Version: version(),
		Limits: a.limits, TotalMemoryMB: a.totalMemoryMB, OnProfile: onProfile,
		AddonMaxRunning: a.addonMaxRunning, AddonStartsPerMinute: a.addonStartsPerMinute,
	})
	if err != nil {
		return err
	}
	a.onClose(func() {
		// Calls have ended by now, so this is the time that cleanups get.
		ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
		defer cancel()
		a.extensions.Close(ctx)
	})
	return nil
}

// absolute expands ~, because an MCP client starts us without a shell, and a shell leaves it alone after NAME=.
func absolute(path string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, rest)
	}
	return filepath.Abs(path)
}

// dataFolder takes the value of --data-dir, which is empty for the default.
func dataFolder(path string) (string, error) {
	if path == "" {
		home, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("set --data-dir, since there is no configuration folder: %w", err)
		}
		path = filepath.Join(home, "sidecar")
	}
	return folder("--data-dir", path)
}

// folder makes a flag's path absolute.
func folder(flag, path string) (string, error) {
	path, err := absolute(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", flag, err)
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s must be a folder, and %s is a file", flag, path)
	}
	return path, nil
}

// onClose adds a step to the exit. Steps run in reverse order.
func (a *app) onClose(step func()) { a.closers = append(a.closers, step) }

func (a *app) close() {
	for _, step := range slices.Backward(a.closers) {
		step()
	}
}

// user is who a command acts for.
func (*app) user() extensions.Actor { return extensions.Actor{Interface: "cli", Who: userName()} }

func userName() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return fmt.Sprint("uid ", os.Getuid())
}
