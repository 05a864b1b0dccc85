package compile

import (
	"iter"
	"strings"

	"github.com/go-json-experiment/json"
)

// maxFullMappings is the size up to which a source map keeps every column. goja
// takes only a map that is already decoded, so each worker pays for all of it at its start.
const maxFullMappings = 32 << 10

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// sourceMap has the fields that stack traces need.
type sourceMap struct {
	Version  int      `json:"version"`
	Sources  []string `json:"sources"`
	Names    []string `json:"names,omitempty"`
	Mappings string   `json:"mappings"`
}

// segment is a position in the output, and where it came from.
type segment [4]int

const (
	outputColumn = iota
	sourceFile
	sourceLine
	sourceColumn
)

// segments yields each position that names a source, with its line of the output.
func (m *sourceMap) segments() iter.Seq2[int, segment] {
	return func(yield func(int, segment) bool) {
		var at segment
		number := 0
		for line := range strings.SplitSeq(m.Mappings, ";") {
			at[outputColumn] = 0
			for encoded := range strings.SplitSeq(line, ",") {
				if at.advance(encoded) && !yield(number, at) {
					return
				}
			}
			number++
		}
	}
}

// forGoja rewrites one of esbuild's source maps. Columns come to count from 1, as
// goja takes them to. A large map keeps, of each line, only where a source line starts.
func forGoja(m sourceMap) ([]byte, error) {
	var out []byte
	keepAll := len(m.Mappings) <= maxFullMappings
	at, written := segment{sourceColumn: 1}, segment{}
	for line := range strings.SplitSeq(m.Mappings, ";") {
		at[outputColumn], written[outputColumn] = 1, 0
		lineStart := len(out)
		for encoded := range strings.SplitSeq(line, ",") {
			if !at.advance(encoded) {
				continue
			}
			if len(out) > lineStart {
				if !keepAll && at[sourceFile] == written[sourceFile] && at[sourceLine] == written[sourceLine] {
					continue
				}
				out = append(out, ',')
			}
			for field := range at {
				out = appendVLQ(out, at[field]-written[field])
			}
			written = at
		}
		out = append(out, ';')
	}
	m.Mappings, m.Names = string(out), nil
	return json.Marshal(m)
}

// advance applies an encoded segment, and reports whether that names a source.
func (s *segment) advance(encoded string) bool {
	field, value, shift := 0, 0, 0
	for i := 0; i < len(encoded) && field < len(s); i++ {
		digit := strings.IndexByte(base64Digits, encoded[i])
		value |= digit & 31 << shift
		if shift += 5; digit&32 != 0 {
			continue
		}
		if value&1 != 0 {
			s[field] -= value >> 1
		} else {
			s[field] += value >> 1
		}
		field, value, shift = field+1, 0, 0
	}
	return field == len(s)
}

func appendVLQ(out []byte, number int) []byte {
	value := number << 1
	if number < 0 {
		value = -number<<1 | 1
	}
	for ; value > 31; value >>= 5 {
		out = append(out, base64Digits[value&31|32])
	}
	return append(out, base64Digits[value])
}
