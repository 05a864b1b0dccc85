package audit

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/assistant/catalog"
)

// LoggedCall is a call as the log holds it.
type LoggedCall struct {
	Time       time.Time       `json:"time"`
	Tool       string          `json:"tool"`
	Interface  string          `json:"interface"`
	Who        string          `json:"who"`
	Outcome    catalog.Outcome `json:"outcome"`
	DurationMs float64         `json:"durationMs"`
}

// tailBytes is how much of a file's end is searched. It holds some thousand lines.
const tailBytes = 256 << 10

// RecentCalls returns the last calls of every process that shares the log, newest first.
func (l *Log) RecentCalls(count int) (calls []LoggedCall, err error) {
	if l == nil {
		return nil, nil
	}
	l.Flush()
	for _, from := range []*stream{&l.calls, &l.events} {
		enough := len(calls) + count
		for age := 0; age <= 1 && len(calls) < enough; age++ { // the current file may be brand new
			tail, readErr := readTail(from.path(age))
			calls, err = appendCalls(calls, tail, enough), errors.Join(err, readErr)
			if len(tail) == tailBytes {
				break
			}
		}
	}
	slices.SortStableFunc(calls, func(a, b LoggedCall) int { return b.Time.Compare(a.Time) })
	return calls[:min(count, len(calls))], err
}

func readTail(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-tailBytes), tailBytes))
}

// appendCalls goes from the last line to the first. One that is cut, or still being written, is passed over.
func appendCalls(calls []LoggedCall, lines []byte, enough int) []LoggedCall {
	for _, line := range slices.Backward(bytes.Split(lines, []byte("\n"))) {
		var call LoggedCall
		if len(calls) < enough && bytes.Contains(line, []byte(`"event":"call"`)) && json.Unmarshal(line, &call) == nil {
			calls = append(calls, call)
		}
	}
	return calls
}
