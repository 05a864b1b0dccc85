package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
)

func keyCommand(a *app) *cobra.Command {
	return group("key", "Show our key, and manage the keys of trusted signers and partners",
		keyShowCommand(a), keyListCommand(a), keyTrustCommand(a), keyForgetCommand(a))
}

func keyShowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show", Short: "Print our own public key, which is made on first use", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			private, err := keyring.Open(a.stateDir).Own()
			if err == nil {
				_, err = fmt.Println(keyring.Public(private))
			}
			return err
		},
	}
}

func keyListCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "list", Short: "List the trusted keys", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			entries, err := keyring.Open(a.stateDir).Trusted()
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(entries)
			case len(entries) == 0:
				say(`No key is trusted but our own. "sidecar key trust NAME KEY" adds one.`)
				return nil
			}
			var rows [][]string
			for _, entry := range entries {
				rows = append(rows, []string{entry.Name, entry.Key.String()})
			}
			return printTable([]string{"NAME", "KEY"}, rows)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func keyTrustCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "trust NAME KEY", Short: "Trust a public key, as a signer of packages and as an add-on's partner",
		// One key in 64 starts with "-". A space, which ParseKey ignores, keeps it from being read as a flag.
		DisableFlagParsing: true,
		Args: func(command *cobra.Command, arguments []string) error {
			arguments = slices.Clone(arguments)
			for i, argument := range arguments {
				if _, err := keyring.ParseKey(argument); err == nil && strings.HasPrefix(argument, "-") {
					arguments[i] = " " + argument
				}
			}
			if err := command.Flags().Parse(arguments); err != nil {
				return err
			}
			if command.Flags().Changed("help") {
				return pflag.ErrHelp
			}
			return cobra.ExactArgs(2)(command, command.Flags().Args())
		},
		RunE: func(command *cobra.Command, _ []string) error {
			name := command.Flags().Arg(0)
			key, err := keyring.ParseKey(command.Flags().Arg(1))
			if err != nil {
				return refusal(err)
			}
			if err := a.extensions.TrustKey(a.user(), name, key); err != nil {
				return keyError(err)
			}
			say("Trusted the key of %s.", name)
			return nil
		},
	}
}

func keyForgetCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "forget NAME", Short: "Stop trusting a key", Args: cobra.ExactArgs(1),
		ValidArgsFunction: a.completeFirst(a.keyNames),
		RunE: func(_ *cobra.Command, arguments []string) error {
			if err := a.extensions.ForgetKey(a.user(), arguments[0]); err != nil {
				return keyError(err)
			}
			say("Forgot the key of %s.", arguments[0])
			return nil
		},
	}
}

func keyError(err error) error {
	if errors.Is(err, keyring.ErrUnknown) || errors.Is(err, keyring.ErrNameTaken) || errors.Is(err, keyring.ErrBadName) {
		return refusal(err)
	}
	return err
}
