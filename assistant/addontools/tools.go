package addontools

import (
	"context"
	"errors"
	"fmt"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

func (s *Source) toolsOf(a *addon.Addon) []*catalog.Tool {
	tools := make([]*catalog.Tool, len(a.Manifest.Tools))
	for i, tool := range a.Manifest.Tools {
		hints, kind := tool.Annotations, pluginsdk.Write
		if hints.ReadOnly {
			kind = pluginsdk.Read
		}
		tools[i] = &catalog.Tool{
			Name:        a.Manifest.CatalogName(tool),
			Description: fmt.Sprintf("[Add-on: %s] %s", a.Name, tool.Description),
			Kind:        kind,
			Parameters:  []byte(tool.InputSchema),
			Schema:      schema.New(tool.InputSchema),
			Hints: catalog.Hints{
				Destructive: !hints.ReadOnly && (hints.Destructive == nil || *hints.Destructive),
				Idempotent:  hints.Idempotent,
				OpenWorld:   hints.OpenWorld == nil || *hints.OpenWorld,
			},
			Origin: catalog.Addon, Owner: a.Name, OwnerName: a.Name, Digest: a.Digest,
			Run: func(ctx context.Context, arguments []byte) (catalog.Result, error) {
				return resultOf(s.addons.CallTool(ctx, a, tool, arguments))
			},
		}
	}
	return tools
}

func resultOf(answer addon.Answer, err error) (catalog.Result, error) {
	outcome := catalog.OK
	if answer.IsError {
		outcome = catalog.Failed
	}
	if err != nil {
		var ok bool
		if answer, ok = addon.AnswerFor(err); !ok {
			return catalog.Result{}, err
		}
		outcome = outcomeOf(err)
	}
	return catalog.Result{JSON: answer.JSON(), Outcome: outcome}, nil
}

func outcomeOf(err error) catalog.Outcome {
	failure, started := errors.AsType[*addon.Failure](err)
	switch {
	case started && failure.Reason == addon.Timeout:
		return catalog.Timeout
	case started && failure.Reason == addon.Failed:
		return catalog.Crashed
	}
	return catalog.Refused
}
