package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/content"
	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

func callCommand(a *app) *cobra.Command {
	var options callOptions
	command := &cobra.Command{
		Use: "call TOOL [JSON | -]", Short: "Call a tool once, and print its result", Args: cobra.RangeArgs(1, 2),
		Example:           `  sidecar call plugin_com_example_bolt_circle_bolt_circle '{"count":6,"diameter":80}'`,
		ValidArgsFunction: a.completeFirst(a.toolNames),
		RunE: func(command *cobra.Command, arguments []string) error {
			input, err := jsonArgument(arguments, 1)
			if err != nil {
				return err
			}
			return a.call(command.Context(), arguments[0], input, options)
		},
	}
	command.Flags().BoolVar(&options.approved, "yes", false, "approve this call of a write tool")
	command.Flags().StringVar(&options.out, "out", "", "save the result's images and files in `DIR`")
	command.Flags().BoolVar(&a.profile, "profile", false, "print the plugin's functions that took the time")
	_ = command.MarkFlagDirname("out") // the flag exists
	return a.withLimits(command)
}

type callOptions struct {
	approved bool
	out      string
}

func (a *app) call(ctx context.Context, name string, input []byte, options callOptions) error {
	if options.out != "" {
		if err := os.MkdirAll(options.out, 0o777); err != nil {
			return refusal(fmt.Errorf("--out needs a folder: %w", err))
		}
	}
	if err := a.extensions.LoadTool(ctx, name); err != nil {
		return err
	}
	if tool := a.catalog.Lookup(name); a.profile && tool != nil && tool.Worker == nil {
		return refusal(errors.New("--profile is for a plugin's tools: an add-on runs in an interpreter of its own"))
	}
	var rejection error
	wrote := false
	caller := catalog.Caller{Interface: "cli", Who: userName(), OnProgress: a.bar.show, Approve: func(ctx context.Context, tool *catalog.Tool, arguments []byte) error {
		if !options.approved {
			rejection = askOnTerminal(ctx, tool, arguments)
		}
		wrote = rejection == nil
		return rejection
	}}
	result, err := a.catalog.Call(ctx, caller, name, input)
	a.bar.clear()
	switch {
	case err != nil:
		return refusal(fmt.Errorf("%w: %s", err, a.hintFor(name, caller)))
	case errors.Is(rejection, errNoTerminal):
		return refusal(fmt.Errorf("%w: pass --yes to approve this call", rejection))
	case rejection != nil:
		return refusal(rejection)
	}
	saveErr := keepAttachments(attachmentsOf(result), options.out, wrote)
	if err := errors.Join(printResult(result), saveErr); err != nil || result.Outcome == catalog.OK {
		return err
	}
	return errReported
}

// keepAttachments saves images and files in out. A write cannot just be run
// again, so its own go to a temporary folder if there is no other place.
func keepAttachments(items []content.Item, out string, wrote bool) (err error) {
	if len(items) == 0 {
		return nil
	}
	if out != "" {
		if err = saveAll(out, items); err == nil {
			return nil
		}
	}
	if !wrote {
		if err == nil {
			say("The result has images or files: --out DIR saves them.")
		}
		return err
	}
	spare, spareErr := os.MkdirTemp("", "sidecar-result-")
	if spareErr == nil {
		spareErr = saveAll(spare, items)
	}
	return errors.Join(err, spareErr)
}

func (a *app) hintFor(unknownTool string, caller catalog.Caller) string {
	if id, tool, disabled := a.extensions.DisabledTool(unknownTool); disabled {
		return fmt.Sprintf(`it is disabled, until you run "sidecar plugin enable %s --tool %s"`, id, tool)
	}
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
