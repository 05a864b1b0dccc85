package mcpbridge

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
)

// toolCall is one tools/call request.
type toolCall struct {
	*bridge
	from    client
	request *mcp.CallToolRequest
	// sessionless is set for a client that answers a question by calling again.
	sessionless bool
	// inputRequired or badState replaces the result, if approve sets it.
	inputRequired *inputRequired
	badState      error
}

func (b *bridge) callTool(ctx context.Context, from client, request *mcp.CallToolRequest) (mcp.Result, error) {
	version, _ := request.Params.Meta[mcp.MetaKeyProtocolVersion].(string)
	call := &toolCall{bridge: b, from: from, request: request, sessionless: version >= firstSessionless}
	output := undeclared
	if tool := b.tools.Lookup(request.Params.Name); tool != nil && tool.OutputSchema != nil {
		output = b.list.entry(tool).output
	}
	result, err := call.run(ctx)
	switch {
	case call.inputRequired != nil:
		if err := from.makeRoom(ctx, call.inputRequired.size); err != nil {
			return nil, err
		}
		return call.inputRequired, nil
	case call.badState != nil:
		return nil, invalidParams(call.badState.Error())
	case errors.Is(err, catalog.ErrNotAllowed):
		return nil, invalidParams(err.Error() + ". " + from.howToWrite())
	case err != nil:
		return nil, invalidParams(err.Error())
	}
	if err := from.makeRoom(ctx, len(result.JSON)); err != nil {
		result = catalog.Failure(catalog.Refused, fmt.Errorf("the tool ran, with the outcome %q, but its result was dropped: %w", result.Outcome, err))
	}
	answer := answerOf(result, output)
	if call.sessionless {
		answer.ResultType = "complete"
	}
	return answer, nil
}

func (c *toolCall) run(ctx context.Context) (catalog.Result, error) {
	params := c.request.Params
	arguments := params.Arguments
	if string(arguments) == "null" {
		arguments = nil
	}
	caller := c.from.caller(c.request.ClientCapabilities, c.approve)
	if token := params.GetProgressToken(); token != nil && c.from.canSend() {
		caller.OnProgress = progressTo(c.from, token)
	}
	return c.tools.Call(ctx, caller, params.Name, arguments)
}
