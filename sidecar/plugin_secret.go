package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

func pluginSecretCommand(a *app) *cobra.Command {
	var file string
	command := a.onePlugin("secret ID|DIR NAME", "Set a plugin's secret from a hidden prompt, standard input or a file", func(ctx context.Context, target string, rest []string) error {
		name := rest[0]
		err := a.extensions.CheckSecretName(target, name)
		if err != nil {
			return err
		}
		var secret extensions.Secret
		if file != "" {
			secret.File, err = absolute(file)
		} else {
			secret.Value, err = readSecret(ctx, name)
		}
		if err != nil {
			return err
		}
		if err := a.extensions.SetSecret(ctx, a.user(), target, name, secret); err != nil {
			return err
		}
		a.sayWhatIsLeft("Set the secret "+name+".", target)
		return nil
	})
	command.Args = func(command *cobra.Command, arguments []string) error {
		if len(arguments) > 2 {
			return errors.New("a secret is not given as an argument, which other users can see: type it at the prompt, pipe it in, or use --file")
		}
		return cobra.ExactArgs(2)(command, arguments)
	}
	ids, names := command.ValidArgsFunction, a.completeAccess("secret", "")
	command.ValidArgsFunction = func(command *cobra.Command, given []string, begun string) ([]string, cobra.ShellCompDirective) {
		if len(given) == 0 {
			return ids(command, given, begun)
		}
		return names(command, given, begun)
	}
	command.Flags().StringVar(&file, "file", "", "record the `PATH` of a file that holds it, which is read again as it changes")
	return command
}

// readSecret gives up when ctx ends, and leaves the terminal as it found it.
func readSecret(ctx context.Context, name string) (string, error) {
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(os.Stdin, 4*extensions.MaxSecret)) }
	if stdin := int(os.Stdin.Fd()); term.IsTerminal(stdin) {
		state, err := term.GetState(stdin)
		if err != nil {
			return "", err
		}
		defer fmt.Fprintln(os.Stderr)
		defer term.Restore(stdin, state) //nolint:errcheck // nothing else could be done
		fmt.Fprintf(os.Stderr, "The secret %s (it is not shown): ", name)
		read = func() ([]byte, error) { return term.ReadPassword(stdin) }
	}
	var value []byte
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		text := string(jsonfile.UTF8(value))
		if line, ended := strings.CutSuffix(text, "\n"); ended {
			text = strings.TrimSuffix(line, "\r")
		}
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
