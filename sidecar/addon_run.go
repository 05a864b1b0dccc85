package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

// addonLine is "addon NAME COMMAND rest…", with our own flags anywhere in it.
type addonLine struct {
	name, command string
	rest          []string
	ours          *pflag.FlagSet
}

// parse sets our own flags. After COMMAND, a name that the command declares is the add-on's.
func (l *addonLine) parse(ours *pflag.FlagSet, arguments []string) error {
	l.ours, l.rest = ours, arguments
	ours.SetInterspersed(false)
	for _, word := range []*string{&l.name, &l.command} {
		if err := ours.Parse(l.rest); err != nil {
			return err
		}
		if l.rest = nil; ours.NArg() == 0 {
			return nil
		}
		*word, l.rest = ours.Arg(0), slices.Clone(ours.Args()[1:])
	}
	if slices.ContainsFunc(l.rest, func(argument string) bool {
		name, _, _ := strings.Cut(argument, "=")
		return name != "--help" && strings.HasPrefix(name, "--") && ours.Lookup(name[2:]) != nil
	}) {
		// The add-on may be known only to a data directory, and that may be named among these flags.
		declared, found := l.declaredIn(ours.Lookup("data-dir").Value.String())
		if !found {
			named := pflag.NewFlagSet("", pflag.ContinueOnError)
			dataDir := named.String("data-dir", "", "")
			parseKnown(named, l.rest)
			declared, _ = l.declaredIn(*dataDir)
		}
		parseKnown(l.flagsOf(declared), l.rest)
	}
	return nil
}

// parseKnown reports nothing, because values parses the arguments again.
func parseKnown(flags *pflag.FlagSet, arguments []string) {
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	_ = flags.Parse(arguments)
}

// declaredIn looks the command up before the flags are settled. dataFlag is the value of --data-dir, or empty.
func (l *addonLine) declaredIn(dataFlag string) (declared addon.Command, found bool) {
	dataDir, _ := dataFolder(cmp.Or(dataFlag, os.Getenv("SIDECAR_DATA_DIR")))
	registry := addon.New(addon.Config{DataDir: dataDir})
	defer registry.Close()
	addons, _ := registry.List()
	i := slices.IndexFunc(addons, func(a *addon.Addon) bool { return a.Name == l.name && a.Manifest != nil })
	if i < 0 {
		return addon.Command{}, false
	}
	return addons[i].Manifest.Commands[l.command], true
}

func (l *addonLine) flagsOf(command addon.Command) *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, argument := range command.Arguments {
		if argument.IsOption() {
			flags.String(argument.Name[2:], "", "")
		}
	}
	flags.AddFlagSet(l.ours)
	return flags
}

// values returns the arguments that were given, by their keys.
func (l *addonLine) values(command addon.Command) (map[string]string, error) {
	flags := l.flagsOf(command)
	if err := flags.Parse(l.rest); err != nil {
		return nil, err
	}
	values, positionals := map[string]string{}, flags.Args()
	for _, argument := range command.Arguments {
		switch {
		case argument.IsOption() && flags.Changed(argument.Name[2:]):
			values[argument.Key()] = flags.Lookup(argument.Name[2:]).Value.String()
		case !argument.IsOption() && len(positionals) > 0:
			values[argument.Key()], positionals = positionals[0], positionals[1:]
		}
	}
	if len(positionals) > 0 {
		return nil, fmt.Errorf("unexpected argument %q", positionals[0])
	}
	return values, nil
}

func (a *app) runAddon(ctx context.Context, line addonLine) (addon.Answer, error) {
	found, err := a.extensions.FindAddon(line.name)
	if err != nil {
		return addon.Answer{}, err
	}
	if found.Manifest == nil {
		return addon.Answer{}, found.Refusal()
	}
	if line.command == "" {
		return addon.Answer{Raw: []byte(addonHelp(found))}, nil
	}
	var values map[string]string
	if command, known := found.Manifest.Commands[line.command]; known {
		values, err = line.values(command)
		if line.ours.Changed("help") {
			return addon.Answer{Raw: []byte(addonCommandHelp(found.Name, line.command, command))}, nil
		}
		if err != nil {
			return addon.Answer{}, &addon.Refusal{Reason: addon.InvalidArguments, Fix: fmt.Sprintf("%v. Usage: sidecar addon %s %s", err, found.Name, synopsis(line.command, command))}
		}
	}
	return a.extensions.RunAddonCommand(ctx, a.user(), found, line.command, values)
}

func printAnswer(answer addon.Answer, err error) error {
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted, and the add-on was stopped")
	}
	if err != nil {
		var ok bool
		if answer, ok = addon.AnswerFor(err); !ok {
			return err
		}
	}
	printAddonStderr(answer.Stderr)
	switch err = nil; {
	case answer.Raw != nil:
		_, err = os.Stdout.Write(answer.Raw)
	case answer.Result.Kind() != 'n':
		err = printRawJSON(answer.Result)
	}
	if err != nil || answer.ExitCode == 0 {
		return err
	}
	return &exitError{status: answer.ExitCode}
}

func printAddonStderr(text string) {
	if text != "" {
		fmt.Fprintln(os.Stderr, plainBlock(text))
	}
}

func plainBlock(text string) string {
	return plaintext.Block(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"))
}
