package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// explainSyntax names the fix for the mistakes that hand-edited files hold most often.
func explainSyntax(data []byte, err *jsontext.SyntacticError) string {
	rest := data[min(int(err.ByteOffset), len(data)):]
	next, size := utf8.DecodeRune(rest)
	afterComma := bytes.TrimSpace(bytes.TrimPrefix(rest, []byte(",")))
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return "the file is empty: it must hold JSON"
	case errors.Is(err.Err, io.ErrUnexpectedEOF):
		return "the JSON ends too soon: a closing bracket or quote is missing"
	case errors.Is(err.Err, jsontext.ErrDuplicateName):
		return fmt.Sprintf("the key %q appears twice: keep one", err.JSONPointer.LastToken())
	case bytes.IndexByte(data, 0) >= 0, next == utf8.RuneError && size == 1:
		return "the text is not UTF-8: save the file as UTF-8"
	case next == ',' && len(afterComma) > 0 && strings.ContainsRune("]}", rune(afterComma[0])):
		return "JSON allows no comma before a closing bracket: remove it"
	case next == '`':
		return "this is a Markdown code fence, not JSON: remove the lines of backticks"
	case next == '/' || next == '#':
		return "JSON allows no comments: remove this one"
	case strings.ContainsRune("'“”„‘’", next):
		return `JSON needs plain double quotes (") around text`
	}
	return "not valid JSON: " + err.Err.Error()
}

func explainType(err *json.SemanticError) string {
	where := strings.ReplaceAll(strings.TrimPrefix(string(err.JSONPointer), "/"), "/", ".")
	if where == "" {
		where = "the document"
	} else if index, err := strconv.Atoi(where); err == nil {
		where = fmt.Sprint("item ", index+1)
	}
	if err.Err != nil || err.GoType == nil {
		return fmt.Sprintf("%s is not valid: %v", where, err.Err)
	}
	return fmt.Sprintf("%s must be %s", where, jsonType(err.GoType))
}

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice, reflect.Array:
		return "an array"
	case reflect.Map, reflect.Struct:
		return "an object"
	default:
		return "a number"
	}
}
