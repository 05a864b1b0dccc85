package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

func callCommand(a *app) *cobra.Command {
	var approved bool
	command := &cobra.Command{
		Use: "call TOOL [JSON | -]", Short: "Call a tool once, and print its result", Args: cobra.RangeArgs(1, 2),
		Example:           `  sidecar call plugin_com_example_bolt_circle_bolt_circle '{"count":6,"diameter":80}'`,
		ValidArgsFunction: a.completeFirst(a.toolNames),
		RunE: func(command *cobra.Command, arguments []string) error {
			input, err := jsonArgument(arguments, 1)
			if err != nil {
				return err
			}
			return a.call(command.Context(), arguments[0], input, approved)
		},
	}
	command.Flags().BoolVar(&approved, "yes", false, "approve this call of a write tool")
	return a.withLimits(command)
}

func (a *app) call(ctx context.Context, name string, input []byte, approved bool) error {
	if err := a.extensions.LoadTool(ctx, name); err != nil {
		return err
	}
	var rejection error
	caller := catalog.Caller{Interface: "cli", Who: userName(), Approve: func(ctx context.Context, tool *catalog.Tool, arguments []byte) error {
		if !approved {
			rejection = askOnTerminal(ctx, tool, arguments)
		}
		return rejection
	}}
	result, err := a.catalog.Call(ctx, caller, name, input)
	switch {
	case err != nil:
		return refusal(fmt.Errorf("%w: %s", err, a.hintFor(name, caller)))
	case errors.Is(rejection, errNoTerminal):
		return refusal(fmt.Errorf("%w: pass --yes to approve this call", rejection))
	case rejection != nil:
		return refusal(rejection)
	}
	if err := printRawJSON(result.JSON); err != nil || result.Outcome == catalog.OK {
		return err
	}
	return errReported
}

func (a *app) hintFor(unknownTool string, caller catalog.Caller) string {
	tools, _ := a.catalog.List(caller)
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	if question := suggest.DidYouMean(unknownTool, names); question != "" {
		return question
	}
	if strings.HasPrefix(unknownTool, addon.ToolPrefix) {
		return `"sidecar addon list" shows each add-on's state and tools`
	}
	return `"sidecar tools" lists the tools, and "sidecar plugin list" says why a plugin is not loaded`
}
