package addontools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

func (s *Source) toolsOf(a *addon.Addon) []*catalog.Tool {
	tools := make([]*catalog.Tool, len(a.Manifest.Tools))
	for i, tool := range a.Manifest.Tools {
		hints, kind := tool.Annotations, KindOf(tool)
		checker := checkerOf(tool)
		tools[i] = &catalog.Tool{
			Name:        a.Manifest.CatalogName(tool),
			Description: fmt.Sprintf("[Add-on: %s] %s", a.Name, tool.Description),
			Kind:        kind,
			Parameters:  []byte(tool.InputSchema),
			Schema:      checker,
			Hints: catalog.Hints{
				Destructive: !hints.ReadOnly && (hints.Destructive == nil || *hints.Destructive),
				Idempotent:  hints.Idempotent,
				OpenWorld:   hints.OpenWorld == nil || *hints.OpenWorld,
			},
			Origin: catalog.Addon, Owner: a.Name, OwnerName: a.Name, Digest: a.Digest, MaxRunning: s.addons.MaxRunning(),
			Run: func(ctx context.Context, arguments []byte) (catalog.Result, error) {
				// An add-on counts on its arguments being checked, and has files and the network.
				if err := gapIn(checker); err != nil {
					return resultOf(addon.Answer{}, &addon.Refusal{Reason: "invalid_schema", Fix: unusable(tool, err)})
				}
				answer, err := s.addons.CallTool(ctx, a, tool, arguments)
				s.logStderr(a.Name, tool.Name, answer, err)
				if kind == pluginsdk.Write {
					return resultOfWrite(answer, err)
				}
				return resultOf(answer, err)
			},
		}
	}
	return tools
}

// KindOf takes a tool for a write unless it says otherwise.
func KindOf(tool addon.Tool) pluginsdk.ToolKind {
	if tool.Annotations.ReadOnly {
		return pluginsdk.Read
	}
	return pluginsdk.Write
}

// checkerOf spells out the schema that allows anything, which schema.New takes for an oversight.
func checkerOf(tool addon.Tool) *schema.Schema {
	if len(bytes.Trim(tool.InputSchema, "{} \t\r\n")) == 0 {
		return schema.New([]byte(`{"type":"object"}`))
	}
	return schema.New(tool.InputSchema)
}

// gapIn names the first rule of a schema that cannot be checked.
func gapIn(checker *schema.Schema) error {
	for _, fault := range checker.Faults() {
		if fault.Kind == schema.Unchecked {
			return fmt.Errorf("%s: %s", fault.Field, fault.Message)
		}
	}
	return checker.Err()
}

func unusable(tool addon.Tool, err error) string {
	return fmt.Sprintf("%s cannot be called until its author repairs its inputSchema: %v", tool.Name, err)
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

// resultOfWrite also says whether a write that gave no answer may have run.
func resultOfWrite(answer addon.Answer, err error) (catalog.Result, error) {
	if err == nil {
		return resultOf(answer, nil)
	}
	ran := catalog.RanNo
	if failure, ok := errors.AsType[*addon.Failure](err); ok && outcomeOf(err) != catalog.Refused {
		warned := *failure
		warned.Fix = strings.TrimSuffix(failure.Fix, " Try again later.") + " Note that " + catalog.MayHaveRun + "."
		ran, err = catalog.RanMaybe, &warned
	}
	result, err := resultOf(answer, err)
	if err != nil { // its caller left
		return result, fmt.Errorf("%w: %w", workerhost.ErrBegan, err)
	}
	result.Ran = ran
	return result, nil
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

// Unusable says which of an add-on's tools cannot be called, and why. It is empty if all can.
func Unusable(manifest *addon.Manifest) string {
	for _, tool := range manifest.Tools {
		if err := gapIn(checkerOf(tool)); err != nil {
			return unusable(tool, err)
		}
	}
	return ""
}
