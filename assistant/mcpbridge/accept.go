package mcpbridge

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// accept queues a line's messages, and answers for those that are not valid.
func (c *lineConn) accept(line []byte) {
	// The SDK would ignore whatever follows the first value.
	if !isJSON(line) {
		c.send(refusal(nil, jsonrpc.CodeParseError, errors.New("the line is not valid JSON: send one JSON-RPC message a line")))
		return
	}
	if line[0] != '[' {
		c.send(c.acceptMessage(line, nil))
		return
	}
	members, err := splitBatch(line)
	if len(members) == 0 {
		c.send(refusal(nil, jsonrpc.CodeInvalidRequest, cmp.Or(err, errors.New("the batch is empty"))))
		return
	}
	group := &batch{unanswered: 1, seat: seat{isBatch: true}} // held open until all its calls are counted
	for _, member := range members {
		if refused := c.acceptMessage(member, group); refused != nil {
			group.answers = append(group.answers, refused) // no lock: the SDK has none of its calls yet
		}
	}
	c.settle(group, nil)
}

func (c *lineConn) acceptMessage(data []byte, group *batch) (refused []byte) {
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return refusal(leadingID(data), jsonrpc.CodeInvalidRequest, fmt.Errorf("not a JSON-RPC 2.0 message: %s", plaintext.Cut(err.Error(), 200)))
	}
	request, ok := message.(*jsonrpc.Request)
	switch {
	case !ok:
		c.questions.answer(asker{who: stdioUser}, message.(*jsonrpc.Response))
		return nil
	case !request.IsCall():
		if !c.matters(request) {
			return nil
		}
	default:
		if _, refused := c.admit(request.ID, len(data), group); refused != nil {
			return refused
		}
	}
	c.queue = append(c.queue, message)
	return nil
}

// admit notes that a request is owed an answer, or returns its refusal.
func (c *lineConn) admit(id jsonrpc.ID, size int, group *batch) (owed *call, refused []byte) {
	err := c.awaitRoom(size)
	if err == nil {
		owed, err = c.expect(id, size, group)
	}
	if errors.Is(err, errIDInUse) {
		return nil, refusal(nil, jsonrpc.CodeInvalidRequest, err) // the id would name the earlier call
	} else if err != nil {
		return nil, refusal(id.Raw(), jsonrpc.CodeInternalError, err)
	}
	return owed, nil
}

// matters lets through the notifications that change something. The SDK would queue a flood of the others without bound.
func (c *lineConn) matters(notification *jsonrpc.Request) (first bool) {
	switch notification.Method {
	case "notifications/initialized":
		first, c.initialized = !c.initialized, true
	case "notifications/cancelled":
		var params struct {
			ID jsontext.Value `json:"requestId"`
		}
		_ = json.Unmarshal(notification.Params, &params, anyText...) // then it names no request
		id := parseID(params.ID)
		if owed := c.lookup(id); owed != nil && owed.cancel != nil {
			c.DropResponse(id)
			owed.cancel()
		} else if owed != nil {
			first, owed.toldOfCancel = !owed.toldOfCancel, true
		}
	}
	return first
}
