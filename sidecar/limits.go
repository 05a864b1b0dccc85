package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

// withLimits gives a command that runs plugins or add-ons the flags for their limits.
func (a *app) withLimits(command *cobra.Command) *cobra.Command {
	flags, defaults := command.Flags(), workerhost.Limits{}.WithDefaults()
	flags.DurationVar(&a.limits.ToolTimeout, "tool-timeout", defaults.ToolTimeout, "the time that an AI tool call may take")
	flags.DurationVar(&a.limits.CallTimeout, "call-timeout", extensions.DefaultTimeout, "the time that activate and any other call may take")
	flags.DurationVar(&a.limits.LoadTimeout, "load-timeout", extensions.DefaultTimeout, "the time that a plugin may take to load")
	flags.IntVar(&a.limits.MemoryMB, "memory-limit", defaults.MemoryMB, "the `MB` of memory that a plugin may hold")
	flags.IntVar(&a.limits.CallsPerMinute, "rate-limit", defaults.CallsPerMinute, "the calls that a plugin takes in a minute")
	flags.IntVar(&a.limits.MaxPending, "max-pending", defaults.MaxPending, "the calls that a plugin may have under way")
	flags.DurationVar(&a.limits.IdleTimeout, "idle-timeout", defaults.IdleTimeout, "how long a stateless plugin's worker stays without a call")
	flags.IntVar(&a.addonMaxRunning, "addon-max-running", addon.DefaultMaxRunning, "the calls that an add-on takes at once")
	flags.IntVar(&a.addonStartsPerMinute, "addon-rate-limit", addon.DefaultStartsPerMinute, "the calls that an add-on takes in a minute")
	flags.IntVar(&a.totalMemoryMB, "total-memory", 0, "the `MB` of memory that all plugins may hold together (default half of the machine's or the cgroup's)")
	return command
}

func (a *app) checkLimits() error {
	limits := a.limits
	// The engine itself takes most of this.
	const leastMemoryMB, mostMemoryMB = 32, 1 << 20
	if limits.MemoryMB < leastMemoryMB || limits.MemoryMB > mostMemoryMB {
		return errors.New("--memory-limit is in MB, from 32 to 1048576")
	}
	if limits != limits.WithDefaults() {
		return errors.New("each timeout, --rate-limit and --max-pending must be above 0")
	}
	if a.addonMaxRunning < 1 || a.addonStartsPerMinute < 1 {
		return errors.New("--addon-max-running and --addon-rate-limit must be above 0")
	}
	if a.totalMemoryMB < 0 || a.totalMemoryMB > 1<<30 {
		return errors.New("--total-memory is in MB, and must be above 0")
	}
	return nil
}
