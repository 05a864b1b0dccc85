package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/chat/model"
	"github.com/pluginhost/pluginhost/assistant/content"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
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
func (t *turn) callAll(calls []model.Call, cutOff bool) []catalog.Result {
	results := make([]catalog.Result, len(calls))
	var reads errgroup.Group
	reads.SetLimit(maxParallel)
	perAddon := map[string]int{}
	for i, call := range calls {
		tool := t.catalog.Lookup(call.Name)
		alone := t.isSearch(call) || tool != nil && tool.Kind != pluginsdk.Read
		if alone || tool != nil && tool.MaxRunning > 0 && perAddon[tool.Owner] == tool.MaxRunning { // it would refuse one more
			_ = reads.Wait()
			clear(perAddon)
		}
		if tool != nil {
			call.Name = tool.Name
			if tool.MaxRunning > 0 && !alone {
				perAddon[tool.Owner]++
			}
			if t.talk != nil {
				t.talk.wanted.add(tool.Name)
			}
		}
		t.show(Event{Type: ToolCall, CallID: call.ID, Tool: call.Name, Input: asJSON(call.Arguments)})
		reads.Go(func() error {
			running := runningCall{turn: t, Call: call, began: time.Now()}
			result := catalog.Failure(catalog.Refused, errCallCutOff)
			if !cutOff {
				result = running.run()
			}
			t.show(Event{
				Type: ToolResult, CallID: call.ID, Tool: call.Name, Outcome: result.Outcome, Result: result.JSON, Content: result.Content,
				DurationMs: float64(time.Since(running.began).Microseconds()) / 1000,
			})
			results[i] = result
			return nil
		})
		if alone {
			_ = reads.Wait()
		}
	}
	_ = reads.Wait()
	return results
}

// isSearch is true of a call of find_tools. It changes what the conversation wants, so it runs alone.
func (t *turn) isSearch(call model.Call) bool { return t.talk != nil && call.Name == findTools }

// tools are those that the person lets the model use.
func (t *turn) tools() []*catalog.Tool {
	tools, _ := t.catalog.List((&runningCall{turn: t}).caller())
	return tools
}

// runningCall is one call of a turn.
type runningCall struct {
	*turn
	model.Call
	// began moves on when a person has answered.
	began time.Time
}

func (c *runningCall) run() catalog.Result {
	if c.proceeding.Err() != nil || c.running.Err() != nil {
		return catalog.Failure(catalog.Canceled, errNotStarted)
	}
	if c.isSearch(c.Call) {
		return answerSearch(c.tools(), c.Arguments, &c.talk.wanted)
	}
	result, err := c.catalog.Call(c.attended, c.caller(), c.Name, c.Arguments)
	if err != nil {
		return catalog.Failure(catalog.Invalid, fmt.Errorf("%w: use the exact name of one of your tools", err))
	}
	return result
}

func (c *runningCall) caller() catalog.Caller {
	byModel := c.talk != nil
	return catalog.Caller{Interface: c.person.Interface, Who: c.person.Who, Tools: c.person.Tools, Repairs: byModel, Approve: c.approve, OnProgress: c.showProgress}
}

func (c *runningCall) showProgress(progress workerhost.Progress) {
	c.show(Event{Type: Progress, CallID: c.ID, Tool: c.Name, Done: &progress.Done, Total: progress.Total, Message: progress.Message})
}

func (c *runningCall) approve(_ context.Context, tool *catalog.Tool, arguments []byte) error {
	resolved := Event{Type: PermissionResolved, CallID: c.ID, Decision: approval.Once}
	err := c.questions.Ask(c.proceeding, c.sessionID, func(question approval.Question) {
		resolved.RequestID = question.ID
		c.show(Event{
			Type: PermissionRequest, CallID: c.ID, RequestID: question.ID, ExpiresAt: question.ExpiresAt.UTC(), Input: arguments,
			Asking: tool, Permission: tool.Name, Plugin: tool.Owner, PluginName: tool.OwnerName, Description: tool.Description,
		})
	})
	if err != nil {
		resolved.Decision = approval.Reject
	}
	c.show(resolved)
	c.began = time.Now()
	return err
}

// asJSON returns text if it is JSON, and otherwise a string that holds it.
func asJSON(text jsontext.Value) jsontext.Value {
	if text.IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) {
		return text
	}
	quoted, _ := jsontext.AppendQuote(nil, text) // it fails only to say that it replaced invalid UTF-8
	return quoted
}

// forModel is a result as the model gets it: images as images, no bytes as
// text, and only the start of what would fill its context.
func forModel(callID string, result catalog.Result) model.Message {
	message := model.Message{Role: model.ToolResult, CallID: callID}
	if parts := result.Content; parts == nil {
		message.Content = string(result.JSON)
	} else {
		message.Content = cmp.Or(parts.Text(), `""`) // some servers refuse an empty result
		for _, item := range parts.Items {
			if item.Type == content.Image {
				message.Images = append(message.Images, model.Image{MimeType: item.MIMEType, Data: item.Data})
			}
		}
	}
	if whole := len(message.Content); whole > maxResultForModel {
		start := strings.ToValidUTF8(message.Content[:maxResultForModel], "")
		message.Content = fmt.Sprintf("%s\n[Cut off: this is only the first %d of the result's %d bytes.]", start, len(start), whole)
	}
	return message
}
