package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

func newRootCommand(a *app) *cobra.Command {
	root := group("sidecar", "Host plugins, and offer their tools to AI assistants",
		serveCommand(a),
		mcpCommand(a),
		chatCommand(a),
		toolsCommand(a),
		callCommand(a),
		pluginCommand(a),
		addonCommand(a),
		keyCommand(a),
		versionCommand(),
	)
	root.Long = root.Short + ".\n\nEach flag is also a variable: --data-dir is SIDECAR_DATA_DIR, and so on.\nOnly --tool, and the limits that \"plugin limits\" saves, are not."
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	a.addGlobalFlags(root)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		refuseUnknown(completion)
	}
	return root
}

// run returns the exit status.
func run(ctx context.Context, arguments []string) int {
	a := &app{}
	defer a.close()
	root := newRootCommand(a)
	understood := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := errors.Join(a.prepare(command), command.ValidateRequiredFlags())
		understood = err == nil
		return err
	}
	root.SetArgs(arguments)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !understood {
		err = refusal(fmt.Errorf("%w\nRun %q for usage", err, command.CommandPath()+" --help"))
	}
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		exit = &exitError{status: 1, err: err}
	}
	if exit.err != nil {
		fmt.Fprintln(os.Stderr, "sidecar:", plaintext.Block(exit.err.Error()))
	}
	return exit.status
}

const noVariable = "no variable"

// withoutVariable is for a flag that names what to change, which a variable that was set for serving must not do.
func withoutVariable(flags *pflag.FlagSet, name string) {
	_ = flags.SetAnnotation(name, noVariable, []string{""}) // the flag exists
}

// readVariables gives each flag that was not set the value of its SIDECAR_ variable.
func readVariables(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "SIDECAR_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(name); value != "" && !flag.Changed && flag.Name != "help" && flag.Name != "version" && flag.Annotations[noVariable] == nil {
			if bad := flags.Set(flag.Name, value); bad != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, bad))
			}
		}
	})
	return err
}

// group is a command that only holds others.
func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: summary}
	command.AddCommand(commands...)
	refuseUnknown(command)
	return command
}

// refuseUnknown fails an unknown subcommand, which Cobra would answer with help and success.
func refuseUnknown(command *cobra.Command) {
	command.SuggestionsMinimumDistance = 2
	command.RunE = func(*cobra.Command, []string) error { return command.Help() }
	command.Args = func(_ *cobra.Command, arguments []string) error {
		if len(arguments) == 0 {
			return nil
		}
		err := fmt.Errorf("unknown command %q", arguments[0])
		if similar := command.SuggestionsFor(arguments[0]); len(similar) > 0 {
			err = fmt.Errorf("%w; did you mean %q?", err, similar[0])
		}
		return err
	}
}

// exitError sets the exit status. Any other error gives 1.
type exitError struct {
	status int
	// err is printed, unless it is nil because the command has said all there is.
	err error
}

func (e *exitError) Error() string { return fmt.Sprintf("exit status %d: %v", e.status, e.err) }

// refusal is wrong usage, or a request that was turned down before anything ran.
func refusal(err error) error { return &exitError{status: 2, err: err} }

// errReported is a failure that the command has printed already.
var errReported = &exitError{status: 1}
