// Package schema checks a tool's arguments against its JSON Schema.
package schema

import (
	"bytes"
	"sync"
)

// Schema is safe for concurrent use.
type Schema struct {
	source []byte

	once     sync.Once
	err      error
	defaults *defaults
	// idle holds compiled copies. A check takes one for itself, because each counts the work that it does.
	idle chan *validator
}

// New returns the checker for a tool's parameters. It compiles on first use.
func New(parameters []byte) *Schema { return &Schema{source: parameters} }

// Err says why the schema cannot be used, in which case it accepts any object.
func (s *Schema) Err() error {
	s.once.Do(func() {
		var first *validator
		if first, s.err = compile(s.source); s.err == nil {
			s.defaults = findDefaults(first)
			s.idle = make(chan *validator, 4)
			s.idle <- first
		}
	})
	return s.err
}

// Prepare validates arguments as given, then fills in defaults. No arguments
// mean {}, and numbers keep their digits. A failure is an *InvalidError.
func (s *Schema) Prepare(arguments []byte) ([]byte, error) {
	if arguments = bytes.TrimSpace(arguments); len(arguments) == 0 {
		arguments = []byte("{}")
	}
	value, err := decode(arguments)
	if err != nil {
		return nil, err
	}
	if _, isObject := value.(map[string]any); !isObject {
		return nil, invalidAt(nil, "must be an object")
	}
	if s.Err() != nil {
		return arguments, nil //nolint:nilerr // such a tool checks its own arguments
	}
	if err := s.validate(value); err != nil {
		return nil, err
	}
	return s.defaults.fill(arguments, value)
}

func (s *Schema) validate(value any) (err error) {
	var v *validator
	select {
	case v = <-s.idle:
	default:
		if v, err = compile(s.source); err != nil {
			return invalidAt(nil, err.Error())
		}
	}
	err = v.validate(value)
	select {
	case s.idle <- v:
	default:
	}
	return err
}
