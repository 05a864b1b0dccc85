package mcpbridge

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// plainReader recognises the tools/call requests in which the SDK would have nothing to judge. The SDK reads
// a request six times and passes it through three goroutines, which is most of a short call's time.
type plainReader struct {
	source  bytes.Buffer
	decoder jsontext.Decoder
}

// read returns nil for any other message, valid or not. The request's arguments are a part of data.
func (r *plainReader) read(data []byte) *mcp.CallToolRequest {
	r.source = *bytes.NewBuffer(data)
	r.decoder.Reset(&r.source, anyText...)
	defer func() {
		r.source = bytes.Buffer{}
		r.decoder.Reset(&r.source) // it must not keep the message alive
	}()
	request := &mcp.CallToolRequest{}
	var isRPC, isCall bool
	whole := r.members(func(name []byte) bool {
		if string(name) == `"params"` {
			request.Params = &mcp.CallToolParamsRaw{}
			return r.members(func(name []byte) bool { return r.parameter(name, data, request.Params) })
		}
		value, _ := r.decoder.ReadValue() // after an error, the object does not end
		switch string(name) {
		case `"jsonrpc"`:
			isRPC = string(value) == `"2.0"`
		case `"method"`:
			isCall = string(value) == `"tools/call"`
			return isCall
		case `"id"`:
			request.ID = plainID(value)
		default:
			return false
		}
		return value != nil
	})
	if !whole || !isRPC || !isCall || !request.ID.IsValid() || request.Params == nil || r.decoder.InputOffset() != int64(len(data)) {
		return nil
	}
	return request
}

// members reads an object, for as long as take reads each member's value and reports true. A name is given with its quotes.
func (r *plainReader) members(take func(name []byte) bool) bool {
	if opening, err := r.decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return false
	}
	for r.decoder.PeekKind() != '}' {
		if name, err := r.decoder.ReadValue(); err != nil || !take(name) {
			return false
		}
	}
	_, err := r.decoder.ReadToken()
	return err == nil
}

func (r *plainReader) parameter(name, data []byte, params *mcp.CallToolParamsRaw) (plain bool) {
	value, err := r.decoder.ReadValue()
	if err != nil {
		return false
	}
	switch string(name) {
	case `"name"`:
		params.Name, plain = plainText(value)
	case `"arguments"`:
		end := int(r.decoder.InputOffset())
		params.Arguments, plain = data[end-len(value):end], true
	case `"_meta"`:
		// The protocol's own keys there decide how a request is handled.
		plain = params.Meta == nil && json.Unmarshal(value, &params.Meta) == nil
		for key := range params.Meta {
			plain = plain && !strings.Contains(key, "modelcontextprotocol")
		}
	}
	return plain
}

func plainText(value jsontext.Value) (text string, ok bool) {
	if value.Kind() != '"' {
		return "", false
	}
	var space [96]byte
	unquoted, err := jsontext.AppendUnquote(space[:0], value)
	return string(unquoted), err == nil
}

// plainID is the zero ID unless the value is a string or a small whole number.
func plainID(value jsontext.Value) (id jsonrpc.ID) {
	if text, ok := plainText(value); ok {
		id, _ = jsonrpc.MakeID(text) // it fails only for other types
	} else if number, err := strconv.ParseInt(string(value), 10, 48); err == nil {
		id, _ = jsonrpc.MakeID(float64(number))
	}
	return id
}

// encodeAnswer gives the line that the SDK would for what callTool returned, without reading a tool's result again.
func encodeAnswer(id jsonrpc.ID, result mcp.Result, err error) []byte {
	if err != nil {
		line, _ := encode(&jsonrpc.Response{ID: id, Error: err}) // our own errors always encode
		return line
	}
	answer := result.(*callResult) // only a sessionless call gets any other
	line := append(answerHead(id, 2*len(answer.StructuredContent)+len(answer.StructuredContent)/2), `{"content":[`...)
	for i, block := range answer.Content {
		if i > 0 {
			line = append(line, ',')
		}
		if text, ok := block.(textBlock); ok {
			line, _ = jsontext.AppendQuote(append(line, `{"type":"text","text":`...), text.Text) // it is well-formed
			line = append(line, '}')
		} else {
			line = append(line, encodeBlock(block)...)
		}
	}
	line = append(line, ']')
	if answer.StructuredContent != nil {
		line = append(append(line, `,"structuredContent":`...), answer.StructuredContent...)
	}
	if answer.IsError {
		line = append(line, `,"isError":true`...)
	}
	return append(line, "}}"...)
}
