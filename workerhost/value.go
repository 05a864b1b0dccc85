package workerhost

import (
	"bytes"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
)

func orElse(value []byte, fallback string) []byte {
	if len(value) == 0 {
		return []byte(fallback)
	}
	return value
}

// joinArguments puts values one after another. The worker checks their syntax and depth as it reads them.
func joinArguments(values [][]byte) ([]byte, error) {
	for _, value := range values {
		if len(value) > pluginsdk.MaxValueSize {
			return nil, errorOf(ErrTooLarge, "an argument is %v", pluginsdk.ErrValueTooLarge)
		}
	}
	if len(values) == 1 {
		return values[0], nil
	}
	return bytes.Join(values, []byte{' '}), nil
}

// checkResult lets callers put a worker's bytes into JSON of their own as they are.
func checkResult(result []byte) error {
	// JavaScript strings may hold lone surrogates, which arrive as escapes.
	if !utf8.Valid(result) || !jsontext.Value(result).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return session.ErrProtocol
	}
	return checkValue("the result", result)
}

// checkValue holds valid JSON to the limits of size and nesting.
func checkValue(what string, value []byte) error {
	if len(value) > pluginsdk.MaxValueSize {
		return errorOf(ErrTooLarge, "%s is %v", what, pluginsdk.ErrValueTooLarge)
	}
	if bytes.Count(value, []byte("["))+bytes.Count(value, []byte("{")) <= pluginsdk.MaxValueDepth {
		return nil
	}
	depth, quoted := 0, false
	for i := 0; i < len(value); i++ {
		switch value[i] {
		case '\\':
			i++
		case '"':
			quoted = !quoted
		case '[', '{':
			if !quoted {
				if depth++; depth > pluginsdk.MaxValueDepth {
					return errorOf(ErrTooLarge, "%s is %v", what, pluginsdk.ErrValueTooDeep)
				}
			}
		case ']', '}':
			if !quoted {
				depth--
			}
		}
	}
	return nil
}
