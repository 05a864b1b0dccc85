package chat

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/chat/model"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/addon"
)

const (
	maxParallel       = 16
	maxResultForModel = 128 << 10
)

var (
	errCallCutOff = errors.New("your reply was cut off, so none of its calls ran: send them again, fewer or shorter")
	errNotStarted = errors.New("the turn ended before this call began, so it did not run")
)

// callAll returns the result of each call of a step. Reads run side by side.
// A write runs alone, in its place, so that it and its neighbours see each
// other's effects in the order that the model asked for.
func (t *turn) callAll(calls []model.Call, cutOff bool) [][]byte {
	results := make([][]byte, len(calls))
	var reads errgroup.Group
	reads.SetLimit(maxParallel)
	perAddon := map[string]int{}
	for i, call := range calls {
		tool := t.catalog.Lookup(call.Name)
		write := tool != nil && tool.Kind != pluginsdk.Read
		if write || tool != nil && perAddon[tool.Owner] == addon.MaxRunning { // it would refuse one more
			_ = reads.Wait()
			clear(perAddon)
		}
		if tool != nil {
			call.Name = tool.Name
			if tool.Origin == catalog.Addon && !write {
				perAddon[tool.Owner]++
			}
		}
		t.show(Event{Type: ToolCall, CallID: call.ID, Tool: call.Name, Input: asJSON(call.Arguments)})
		reads.Go(func() error {
			result := catalog.Failure(catalog.Refused, errCallCutOff)
			if !cutOff {
				result = t.call(call)
			}
			t.show(Event{Type: ToolResult, CallID: call.ID, Tool: call.Name, Outcome: result.Outcome, Result: result.JSON})
			results[i] = result.JSON
			return nil
		})
		if write {
			_ = reads.Wait()
		}
	}
	_ = reads.Wait()
	return results
}

func (t *turn) call(call model.Call) catalog.Result {
	if t.proceeding.Err() != nil || t.running.Err() != nil {
		return catalog.Failure(catalog.Canceled, errNotStarted)
	}
	result, err := t.catalog.Call(t.attended, t.caller(call.ID), call.Name, call.Arguments)
	if err != nil {
		return catalog.Failure(catalog.Invalid, fmt.Errorf("%w: use the exact name of one of your tools", err))
	}
	return result
}

// caller reaches every tool, and asks the person about a write of this call.
func (t *turn) caller(callID string) catalog.Caller {
	approve := func(_ context.Context, tool *catalog.Tool, arguments []byte) error {
		resolved := Event{Type: PermissionResolved, CallID: callID, Decision: approval.Once}
		err := t.questions.Ask(t.proceeding, t.sessionID, func(question approval.Question) {
			resolved.RequestID = question.ID
			t.show(Event{
				Type: PermissionRequest, CallID: callID, RequestID: question.ID, ExpiresAt: question.ExpiresAt.UTC(), Input: arguments,
				Asking: tool, Permission: tool.Name, Plugin: tool.Owner, PluginName: tool.OwnerName, Description: tool.Description,
			})
		})
		if err != nil {
			resolved.Decision = approval.Reject
		}
		t.show(resolved)
		return err
	}
	return catalog.Caller{Interface: t.person.Interface, Who: t.person.Who, Approve: approve}
}

// asJSON returns text if it is JSON, and otherwise a string that holds it.
func asJSON(text jsontext.Value) jsontext.Value {
	if text.IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) {
		return text
	}
	quoted, _ := jsontext.AppendQuote(nil, text) // it fails only to say that it replaced invalid UTF-8
	return quoted
}

// forModel cuts a result that would fill the model's context, and says so.
func forModel(result []byte) string {
	if len(result) <= maxResultForModel {
		return string(result)
	}
	start := strings.ToValidUTF8(string(result[:maxResultForModel]), "")
	return fmt.Sprintf("%s\n[Cut off: this is only the first %d of the result's %d bytes.]", start, len(start), len(result))
}
