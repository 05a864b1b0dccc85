package audit

import (
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// Lines are built by hand because every call has one: reflection would cost more than the call's own routing.

const maxFieldLength = 500

// appendHead opens a line. Each line carries the format's version, so that builds can share a file.
func appendHead(line []byte, at time.Time, event string) []byte {
	line = append(line, `{"v":1,"time":"`...)
	line = at.UTC().Truncate(time.Millisecond).AppendFormat(line, time.RFC3339Nano)
	return appendField(append(line, '"'), "event", event)
}

// appendField leaves out an empty value. The escapes keep a line harmless in a terminal.
func appendField(line []byte, name, value string) []byte {
	if value == "" {
		return line
	}
	line = append(append(append(line, `,"`...), name...), `":`...)
	start := len(line)
	line, _ = jsontext.AppendQuote(line, plaintext.Cut(value, maxFieldLength)) // broken text is replaced
	for _, b := range line[start:] {
		if b > '~' {
			return append(line[:start], plaintext.Line(string(line[start:]))...)
		}
	}
	return line
}

func appendCall(line []byte, record *catalog.Record) []byte {
	line = appendHead(line, record.Began, "call")
	line = appendField(line, "interface", record.Interface)
	line = appendField(line, "who", record.Who)
	line = appendField(line, "kind", string(record.Tool.Origin))
	line = appendField(line, "subject", record.Tool.Owner)
	line = appendField(line, "tool", record.Tool.Name)
	if record.Approved {
		line = appendField(appendField(line, "approval", "approved"), "digest", record.Tool.Digest)
	} else if record.Outcome == catalog.Rejected {
		line = appendField(line, "approval", "rejected")
	}
	line = appendField(line, "outcome", string(record.Outcome))
	line = appendField(line, "ran", string(record.Ran))
	line = strconv.AppendFloat(append(line, `,"durationMs":`...), float64(record.Duration.Microseconds())/1000, 'f', -1, 64)
	return append(line, "}\n"...)
}

func appendEvent(line []byte, at time.Time, event Event) []byte {
	line = appendHead(line, at, string(event.Action))
	line = appendField(line, "interface", event.Interface)
	line = appendField(line, "who", event.Who)
	line = appendField(line, "kind", event.Kind)
	line = appendField(line, "subject", event.Subject)
	line = appendField(line, "tool", event.Tool)
	line = appendField(line, "detail", event.Detail)
	return append(line, "}\n"...)
}

func appendGap(line []byte, at time.Time, count int) []byte {
	line = append(appendHead(line, at, "gap"), `,"lines":`...)
	return append(strconv.AppendInt(line, int64(count), 10), "}\n"...)
}
