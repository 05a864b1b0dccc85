package mcpbridge

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

const (
	// approvalKey names our one question among a result's inputRequests.
	approvalKey = "approval"
	// keepAliveEvery keeps proxies from closing a stream that waits for a person.
	keepAliveEvery = 15 * time.Second
	// Larger arguments are shown on one line, since indenting can multiply their size.
	maxIndented = 4 << 10
)

// The reasons that a write did not run. The model reads them.
var (
	errDeclined  = errors.New("the user declined this call, so it did not run")
	errDismissed = errors.New("the user did not approve this call, so it did not run")
	errExpired   = errors.New("nobody approved this call within 5 minutes, so it did not run")
	errWithdrawn = errors.New("the question was withdrawn before the user answered, so the call did not run")
	errNoStream  = errors.New("the user cannot be asked, so the call did not run: the client must accept text/event-stream")

	errUnknownState = errors.New("the requestState is altered, expired or already used, so the call did not run: call again without it")
	errOtherCall    = errors.New("the requestState is for another tool, other arguments or code that has since changed, so the call did not run: call again without it")
)

// inputRequired is the answer that asks a sessionless client to put a question, and to call again.
type inputRequired struct {
	mcp.ResultBase
	ResultType    string              `json:"resultType"`
	InputRequests mcp.InputRequestMap `json:"inputRequests"`
	RequestState  string              `json:"requestState"`
	size          int
}

// approve is the catalog.Caller's Approve.
func (c *toolCall) approve(ctx context.Context, tool *catalog.Tool, arguments []byte) error {
	if c.sessionless {
		return c.approveByRetry(tool, arguments)
	}
	if !c.from.canSend() {
		return errNoStream
	}
	q := c.questions.open(asker{c.from.Who, c.request.Session.ID()}, subject{})
	c.from.send(message(q.id, "elicitation/create", form(tool, arguments)))
	keepAlive := time.NewTicker(keepAliveEvery)
	defer keepAlive.Stop()
	for {
		select {
		case <-keepAlive.C:
			c.from.keepAlive()
			continue
		case <-q.closed:
			if q.answered {
				return q.verdict
			}
		case <-ctx.Done():
		case <-c.from.ended():
		case <-c.running.Done():
		}
		c.questions.withdraw(q, errWithdrawn)
		c.from.send(message("", "notifications/cancelled", mcp.CancelledParams{RequestID: q.id}))
		if q.answered {
			return errWithdrawn
		}
		return q.verdict
	}
}

// approveByRetry hands out a requestState, or redeems one. It is the random id
// of a question that stays here, so it cannot be altered or used twice.
func (c *toolCall) approveByRetry(tool *catalog.Tool, arguments []byte) error {
	params, by := c.request.Params, asker{who: c.from.Who}
	about := subject{tool.Name, tool.Digest, sha256.Sum256(arguments)}
	if params.RequestState != "" {
		q := c.questions.redeem(by, params.RequestState)
		switch answer, answered := params.InputResponses[approvalKey].(*mcp.ElicitResult); {
		case q == nil:
			c.badState = errUnknownState
			return c.badState
		case q.about != about:
			c.badState = errOtherCall
			return c.badState
		case answered:
			return verdictOf(answer.Action)
		}
	}
	question := form(tool, arguments)
	c.inputRequired = &inputRequired{
		ResultType: "input_required", InputRequests: mcp.InputRequestMap{approvalKey: question},
		RequestState: c.questions.open(by, about).id, size: len(question.Message),
	}
	return catalog.ErrAsked
}

func verdictOf(action string) error {
	switch action {
	case "accept":
		return nil
	case "decline":
		return errDeclined
	}
	return errDismissed
}

// form is the question. It has no field: accepting it is the approval.
func form(tool *catalog.Tool, arguments []byte) *mcp.ElicitParams {
	shown := jsontext.Value(arguments).Clone()
	if len(shown) > maxIndented || shown.Indent(jsontext.WithIndent("  ")) != nil {
		_ = shown.Compact() // they passed the schema, so they are JSON
	}
	heading := fmt.Sprintf("Run %s once? It is a tool of the %s %s (%s), and can change things. Its arguments:", tool.Name, tool.Origin, tool.OwnerName, tool.Owner)
	return &mcp.ElicitParams{
		Mode: "form", Message: plaintext.Reveal(plaintext.Line(heading) + "\n" + string(shown)),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
	}
}
