package policy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost"
)

// ErrBadLimit is a limit that does not exist, or a value that it cannot have.
var ErrBadLimit = errors.New("bad limit")

// Limits are workerhost.Limits as people write them. In JSON a time is a string such as "90s", and a zero field is left out.
type Limits workerhost.Limits

// Limit describes one field of Limits.
type Limit struct {
	// Key is its name in JSON, and Flag on the command line.
	Key, Flag string

	time        func(*Limits) *time.Duration
	count       func(*Limits) *int
	least, most int
}

const longestLimit = 24 * time.Hour

// AllLimits lists those that one plugin can have of its own.
func AllLimits() []Limit {
	return []Limit{
		{Key: "toolTimeout", Flag: "tool-timeout", time: func(l *Limits) *time.Duration { return &l.ToolTimeout }},
		{Key: "callTimeout", Flag: "call-timeout", time: func(l *Limits) *time.Duration { return &l.CallTimeout }},
		{Key: "loadTimeout", Flag: "load-timeout", time: func(l *Limits) *time.Duration { return &l.LoadTimeout }},
		{Key: "idleTimeout", Flag: "idle-timeout", time: func(l *Limits) *time.Duration { return &l.IdleTimeout }},
		// The engine itself takes most of the least.
		{Key: "memoryMB", Flag: "memory-limit", count: func(l *Limits) *int { return &l.MemoryMB }, least: 32, most: 1 << 20},
		{Key: "callsPerMinute", Flag: "rate-limit", count: func(l *Limits) *int { return &l.CallsPerMinute }, least: 1, most: 1e9},
		{Key: "maxPending", Flag: "max-pending", count: func(l *Limits) *int { return &l.MaxPending }, least: 1, most: 1e6},
	}
}

// Text is the limit's value in l, as Set reads it. It is empty if l has none.
func (f Limit) Text(l Limits) string {
	switch {
	case f.time != nil && *f.time(&l) > 0:
		return f.time(&l).String()
	case f.count != nil && *f.count(&l) > 0:
		return strconv.Itoa(*f.count(&l))
	}
	return ""
}

// Clear takes the limit out of l.
func (f Limit) Clear(l *Limits) {
	if f.time != nil {
		*f.time(l) = 0
	} else {
		*f.count(l) = 0
	}
}

// Set reads a value into l. The error says what it must be.
func (f Limit) Set(l *Limits, text string) error {
	if f.time != nil {
		value, err := time.ParseDuration(text)
		if err != nil || value < time.Millisecond || value > longestLimit {
			return fmt.Errorf(`must be a time from 1ms to 24h with its unit, such as "90s", and not %q`, plaintext.Cut(text, 40))
		}
		*f.time(l) = value
		return nil
	}
	value, err := strconv.Atoi(text)
	if err != nil || value < f.least || value > f.most {
		return fmt.Errorf("must be a whole number from %d to %d with no unit, and not %q", f.least, f.most, plaintext.Cut(text, 40))
	}
	*f.count(l) = value
	return nil
}

// String lists the fields that are set, by their flags.
func (l Limits) String() string {
	var parts []string
	for _, limit := range AllLimits() {
		if text := limit.Text(l); text != "" {
			parts = append(parts, limit.Flag+" "+text)
		}
	}
	return strings.Join(parts, ", ")
}

// MarshalJSON writes the fields that are set.
func (l Limits) MarshalJSON() ([]byte, error) {
	var members []string
	for _, limit := range AllLimits() {
		text := limit.Text(l)
		if text == "" {
			continue
		}
		if limit.time != nil {
			text = strconv.Quote(text)
		}
		members = append(members, strconv.Quote(limit.Key)+":"+text)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// ParseLimits reads the members of a JSON object, of which null is one that is not set. It fails with ErrBadLimit.
func ParseLimits(members map[string]jsontext.Value) (l Limits, err error) {
	all := AllLimits()
	for _, key := range slices.Sorted(maps.Keys(members)) {
		i := slices.IndexFunc(all, func(limit Limit) bool { return limit.Key == key })
		if i < 0 {
			var keys []string
			for _, limit := range all {
				keys = append(keys, limit.Key)
			}
			return l, fmt.Errorf("%w: there is no %q, only %s", ErrBadLimit, plaintext.Cut(key, 40), strings.Join(keys, ", "))
		}
		text := string(members[key])
		if text == "null" {
			continue
		}
		if members[key].Kind() == '"' {
			_ = json.Unmarshal(members[key], &text) // it is a string
		}
		if err := all[i].Set(&l, text); err != nil {
			return l, fmt.Errorf("%w: %s %w", ErrBadLimit, key, err)
		}
	}
	return l, nil
}
