package mcpbridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const maxBatch = 100

var (
	errTooLong   = errors.New("the message is over the limit of 16 MiB")
	errLongBatch = errors.New("a batch may hold 100 messages")
)

var anyText = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

func isJSON(data []byte) bool { return jsontext.Value(data).IsValid(anyText...) }

// splitBatch returns the members of an array, as parts of data.
func splitBatch(data []byte) (members [][]byte, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), anyText...)
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	for decoder.PeekKind() != ']' {
		if len(members) == maxBatch {
			return nil, errLongBatch
		}
		member, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		end := int(decoder.InputOffset())
		members = append(members, data[end-len(member):end])
	}
	return members, nil
}

// encode is jsonrpc.EncodeMessage, without a second scan of a result that the SDK has just encoded.
func encode(message jsonrpc.Message) ([]byte, error) {
	response, ok := message.(*jsonrpc.Response)
	if !ok || response.Error != nil {
		return jsonrpc.EncodeMessage(message)
	}
	return append(append(answerHead(response.ID, len(response.Result)), response.Result...), '}'), nil
}

// answerHead begins an answer, with room for a result of about this size.
func answerHead(id jsonrpc.ID, size int) []byte {
	line := append(make([]byte, 0, size+160), `{"jsonrpc":"2.0","id":`...)
	switch id := id.Raw().(type) {
	case int64:
		line = strconv.AppendInt(line, id, 10)
	case string:
		line, _ = jsontext.AppendQuote(line, id) // it fails only to say that it replaced invalid UTF-8
	}
	return append(line, `,"result":`...)
}

// refusal is the answer to a message that never reaches the SDK. A nil id is left out, since clients refuse null.
func refusal(id any, code int64, reason error) []byte {
	line, _ := json.Marshal(struct {
		Version string        `json:"jsonrpc"`
		ID      any           `json:"id,omitempty"`
		Error   jsonrpc.Error `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: reason.Error()}})
	return line
}

// leadingID finds the id of a message that is refused, if it comes before any damage, so
// that the client need not wait for an answer in vain.
func leadingID(data []byte) any {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for {
		name, err := decoder.ReadToken()
		if err != nil || name.Kind() != '"' {
			return nil
		}
		isID := name.String() == "id"
		value, err := decoder.ReadValue()
		if err != nil {
			return nil
		}
		if isID && (value.Kind() == '"' || value.Kind() == '0') {
			return json.RawMessage(value)
		}
	}
}

// parseID reads an id just as the SDK reads that of a request. What is no id gives the zero ID.
func parseID(id jsontext.Value) jsonrpc.ID {
	message, _ := jsonrpc.DecodeMessage(slices.Concat([]byte(`{"jsonrpc":"2.0","method":"-","id":`), id, []byte(`}`)))
	if request, ok := message.(*jsonrpc.Request); ok {
		return request.ID
	}
	return jsonrpc.ID{}
}
