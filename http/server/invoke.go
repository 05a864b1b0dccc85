package server

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/catalog"
)

var closingBrace = []byte("}")

// invoke is the hot path: the arguments and the result pass through as bytes.
func (s *Server) invoke(w http.ResponseWriter, r *http.Request, by credential) {
	if tool := leadingTool(peekBody(r, 256)); tool != "" {
		if result, refused := s.config.Catalog.RefuseEarly(by.caller(), tool); refused {
			discardBody(r)
			writeResult(w, tool, result)
			return
		}
	}
	tool, input, ok := readCall(w, r)
	if !ok {
		return
	}
	result, err := s.config.Catalog.Call(r.Context(), by.caller(), tool, input)
	if err != nil {
		writeError(w, r, http.StatusBadRequest, err.Error())
		return
	}
	writeResult(w, tool, result)
}

// leadingTool is the tool that the start of a body names, or "".
func leadingTool(head []byte) string {
	if head == nil {
		return ""
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(head))
	var texts [3]string
	for i := range texts {
		token, err := decoder.ReadToken()
		if err != nil {
			return ""
		}
		texts[i] = token.String()
	}
	if texts[0] != "{" || texts[1] != "tool" {
		return ""
	}
	return texts[2]
}

func writeResult(w http.ResponseWriter, tool string, result catalog.Result) {
	head := append(make([]byte, 0, len(tool)+40), `{"tool":`...)
	head, _ = jsontext.AppendQuote(head, tool) // the name of a known tool is valid text
	head = append(head, `,"action":"run","result":`...)
	writeEncoded(w, http.StatusOK, head, result.JSON, closingBrace)
}

// readCall reads a body of the form {tool, input}. When it reports false, it has answered.
func readCall(w http.ResponseWriter, r *http.Request) (tool string, input []byte, ok bool) {
	body, ok := readBody(w, r)
	if !ok {
		return "", nil, false
	}
	tool, input, err := parseCall(body)
	if err != nil {
		writeError(w, r, http.StatusBadRequest, fmt.Sprintf(`the body must be JSON like {"tool":"<id>","input":{}}: %v`, err))
	}
	return tool, input, err == nil
}

// callParser reads from a bytes.Buffer, which the decoder neither copies nor changes.
type callParser struct {
	source  bytes.Buffer
	decoder jsontext.Decoder
}

var callParsers = sync.Pool{New: func() any { return new(callParser) }}

// parseCall returns input as a part of body, or nil if it is absent or null.
// As in JSON.parse, the last of a repeated key counts and a lone surrogate is text.
func parseCall(body []byte) (tool string, input []byte, err error) {
	parser := callParsers.Get().(*callParser)
	decoder := &parser.decoder
	parser.source = *bytes.NewBuffer(body)
	decoder.Reset(&parser.source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	defer func() {
		parser.source = bytes.Buffer{}
		decoder.Reset(&parser.source) // the pool must not keep the body alive
		callParsers.Put(parser)
	}()

	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return "", nil, errors.New("it is not an object")
	}
	var name jsontext.Value
	for decoder.PeekKind() != '}' {
		quoted, err := decoder.ReadValue()
		if err != nil {
			return "", nil, err
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return "", nil, err
		}
		var space [16]byte
		switch key, _ := jsontext.AppendUnquote(space[:0], quoted); string(key) {
		case "tool":
			name = value
		case "input":
			input = value
		}
	}
	if _, err := decoder.ReadToken(); err != nil {
		return "", nil, err
	}
	if len(bytes.TrimLeft(body[decoder.InputOffset():], " \t\r\n")) > 0 {
		return "", nil, errors.New("there is more after the object")
	}
	if name.Kind() != '"' {
		return "", nil, errors.New(`"tool" is missing or not a string`)
	}
	if string(input) == "null" {
		input = nil
	}
	var space [96]byte
	unquoted, _ := jsontext.AppendUnquote(space[:0], name) // broken text is replaced, and then names no tool
	return string(unquoted), input, nil
}
