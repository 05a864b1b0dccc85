package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/sidecar/internal/author"
	"github.com/pluginhost/pluginhost/workerhost"
)

func pluginRunCommand(a *app) *cobra.Command {
	var job author.Job
	var grant []string
	command := &cobra.Command{
		Use:   "run DIR command|post|operation|panel ID [JSON | -]",
		Short: "Run one contribution of a plugin over JSON files",
		Long: `Run one contribution of a plugin over JSON files, and print its bare result.

The JSON is a command's argument, a post-processor's options, or an operation's
{"params", "geometry", "tool", "stock"}. An operation's geometry defaults to the
drawing's entities, and JSON with none of those four keys is its params.`,
		Args: cobra.RangeArgs(3, 4),
		RunE: func(command *cobra.Command, arguments []string) (err error) {
			job.Kind, job.ID = author.Kind(arguments[1]), arguments[2]
			if job.Input, err = jsonArgument(arguments, 3); err != nil {
				return err
			}
			if command.Flags().Changed("grant") {
				job.Grant = []pluginsdk.Capability{}
				for _, capability := range slices.DeleteFunc(grant, func(name string) bool { return name == "" }) {
					job.Grant = append(job.Grant, pluginsdk.Capability(capability))
				}
			}
			return a.runJob(command.Context(), arguments[0], job)
		},
	}
	flags := command.Flags()
	flags.StringVar(&job.DrawingFile, "drawing", "", "the drawing's JSON `FILE` (default an empty drawing)")
	flags.StringVar(&job.ProgramFile, "program", "", "the program's JSON `FILE`, for a post-processor and ctx.toolpath")
	flags.StringSliceVar(&grant, "grant", nil, "the `CAP,…` to grant (default all that the manifest asks for)")
	flags.StringVar(&job.OutFile, "out", "", "the `FILE` that takes the changed drawing")
	return a.withLimits(command)
}

func (a *app) runJob(ctx context.Context, dir string, job author.Job) error {
	job.Storage = a.extensions.Storage()
	result, err := a.project(dir).Run(ctx, job)
	if thrown, ok := errors.AsType[*workerhost.ThrownError](err); ok && thrown.Stack != "" {
		return fmt.Errorf("%w\n%s", err, thrown.Stack)
	}
	switch {
	case errors.Is(err, author.ErrBadJob):
		return refusal(err)
	case err != nil:
		return err
	case job.Kind != author.PostProcessor:
		return printRawJSON(result)
	case term.IsTerminal(int(os.Stdout.Fd())):
		_, err = fmt.Print(plaintext.Block(string(result)))
	default: // a machine needs the very bytes
		_, err = os.Stdout.Write(result)
	}
	return err
}
