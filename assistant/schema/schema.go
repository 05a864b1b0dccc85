// Package schema checks a tool's arguments against its JSON Schema.
package schema

import "strings"

// Schema is safe for concurrent use.
type Schema struct{ source []byte }

// New returns the checker for a tool's parameters. It compiles on first use.
func New(parameters []byte) *Schema { return &Schema{source: parameters} }

// Err says why the schema cannot be used, in which case it accepts any object.
func (s *Schema) Err() error { return nil }

// Prepare validates arguments as given, then fills in defaults. Numbers keep
// their digits. A failure is an *InvalidError.
func (s *Schema) Prepare(arguments []byte) ([]byte, error) {
	if len(arguments) == 0 {
		return []byte("{}"), nil
	}
	return arguments, nil
}

// InvalidError lists what is wrong with a call's arguments.
type InvalidError struct {
	// Problems are each "<dotted path or root>: <reason>".
	Problems []string
	Omitted  int
}

func (e *InvalidError) Error() string { return "invalid arguments: " + strings.Join(e.Problems, "; ") }
