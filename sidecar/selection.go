package main

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/policy"
)

// addToolsFlag adds --tools, and returns the function that reads it.
func addToolsFlag(flags *pflag.FlagSet) func() (policy.Selection, error) {
	globs := flags.StringSlice("tools", nil, "offer only the tools whose full names match these `GLOBS`, such as 'plugin_com_example_*'")
	return func() (policy.Selection, error) {
		selection, err := policy.Select(*globs)
		if err != nil {
			return nil, refusal(fmt.Errorf("--tools: %w", err))
		}
		return selection, nil
	}
}

// warnOfIdleGlobs does not refuse, since the tool may be installed later.
func (a *app) warnOfIdleGlobs(selection policy.Selection) {
	for _, glob := range selection {
		if !slices.ContainsFunc(a.catalog.All(), func(tool *catalog.Tool) bool { return policy.Selection{glob}.Includes(tool.Name) }) {
			a.log.Warn(fmt.Sprintf(`--tools %s matches no tool yet: "sidecar tools" lists the full names`, glob))
		}
	}
}
