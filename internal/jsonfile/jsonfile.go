// Package jsonfile reads JSON files as people save them, and rewrites them
// atomically under a lock that other processes honour.
package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pluginhost/pluginhost/internal/inuse"
)

// MaxSize bounds the files that Load and Update read.
const MaxSize = 16 << 20

// Error says where a document stops being the JSON that was expected.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	if e.File == "" {
		return fmt.Sprintf("line %d: %s", e.Line, e.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// ReadFile returns a regular file's bytes, and refuses one over limit.
func ReadFile(path string, limit int64) ([]byte, error) {
	// Opening a named pipe would block, so look first.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	if info.Size() > limit {
		return nil, errOverLimit(path, limit)
	}
	var file *os.File
	err = inuse.Retry(func() (err error) {
		file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // the flag saves os four system calls
		return err
	})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > limit {
		return nil, errOverLimit(path, limit)
	}
	return content.Bytes(), nil
}

// Unchanged reports whether two looks at a path found the same file, with the same size and time. It is false if either is nil.
func Unchanged(before, now os.FileInfo) bool {
	return os.SameFile(before, now) && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}

func errOverLimit(path string, limit int64) error {
	return fmt.Errorf("%s is over the limit of %d MiB", path, limit>>20)
}

// UTF8 drops a byte order mark, and converts the UTF-16 that Windows tools write.
func UTF8(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xEF {
		return data
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return data
	}
	return decoded
}

// Decode parses data into v. Names match exactly, and a repeated name is an
// error. A failure is an *Error or a *NewerError.
func Decode(data []byte, v any) error {
	data = UTF8(data)
	err := json.Unmarshal(data, v)
	if newer := checkVersion(data, v, err == nil); newer != nil {
		return newer
	}
	if err == nil {
		return nil
	}
	offset, message := 0, err.Error()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, message = int(syntax.ByteOffset), explainSyntax(data, syntax)
	} else if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		offset, message = int(semantic.ByteOffset), explainType(semantic)
	}
	line, column := Position(data, offset)
	return &Error{Line: line, Column: column, Message: message}
}

// Load reads and decodes a file. A missing one gives fs.ErrNotExist.
func Load(path string, v any) error {
	data, err := ReadFile(path, MaxSize)
	if err != nil {
		return err
	}
	err = Decode(data, v)
	if located, ok := errors.AsType[*Error](err); ok {
		located.File = path
	} else if newer, ok := errors.AsType[*NewerError](err); ok {
		newer.File = path
	}
	return err
}

// Same reports whether two JSON texts are equal but for layout and the order of members. Two empty ones are.
func Same(a, b []byte) bool {
	first, second := jsontext.Value(a).Clone(), jsontext.Value(b).Clone()
	_, _ = first.Canonicalize(), second.Canonicalize() // what is not JSON stays as it is
	return bytes.Equal(first, second)
}

// Position turns a byte offset into a line and a column, both counted from 1.
func Position(data []byte, offset int) (line, column int) {
	before := data[:min(offset, len(data))]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return bytes.Count(before, []byte{'\n'}) + 1, len(bytes.Runes(before[lineStart:])) + 1
}
