// Package schema checks a tool's arguments, and its results, against a JSON Schema.
//
// A check reads its text once, into an index of tokens, and applies the schema to that.
// Its time and memory grow with the text alone, and its verdict never depends on a clock.
package schema

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
)

// Schema compiles on first use, and is safe for concurrent use.
type Schema struct {
	source             []byte
	doubles, forResult bool

	once     sync.Once
	root     *node
	document *document
	err      error
	faults   []Fault
	targets  map[int]int
	ignored  map[int]bool
}

// New returns the checker for a tool's parameters. Numbers are checked with every digit, and keep them.
func New(parameters []byte) *Schema { return &Schema{source: parameters} }

// ForWorker is New for a tool in JavaScript. Numbers are checked, and passed on, as the
// doubles that it will get, and an integer that would arrive as another is invalid.
func ForWorker(parameters []byte) *Schema { return &Schema{source: parameters, doubles: true} }

// ForResult returns the checker for a tool's output, which may be of any type. It is for Check.
func ForResult(output []byte) *Schema { return &Schema{source: output, forResult: true} }

// FaultKind says what follows from a Fault.
type FaultKind int

// The kinds of fault.
const (
	// Unchecked is a keyword that cannot be used. It is switched off, and the rest of the schema holds.
	Unchecked FaultKind = iota
	// BadDefault is a default that breaks its own schema. It is not filled in.
	BadDefault
	// Ignored is a mistake in a keyword that holds no rule, such as a description.
	Ignored
	// OddName is a property name that works here, and that some model APIs refuse.
	OddName
)

// Fault is an author's mistake in a schema that is usable all the same.
type Fault struct {
	Kind FaultKind
	// Field is its place in the schema, such as properties.n.allOf[0].maximum.
	Field   string
	Message string
}

// Explain gives the message with what follows from it.
func (f Fault) Explain() string {
	switch f.Kind {
	case Unchecked:
		return "is not checked: " + f.Message
	case BadDefault:
		return "breaks its own schema, so it is not filled in: " + f.Message
	case Ignored:
		return "is ignored: " + f.Message
	}
	return f.Message
}

// Err says why nothing of the schema can be used, in which case it accepts any object, or any result.
func (s *Schema) Err() error {
	s.once.Do(func() {
		if s.err = s.compile(); s.err != nil {
			s.root, s.faults = &node{types: anyKind, possible: anyKind}, nil
		}
	})
	return s.err
}

// Faults lists up to 50 mistakes of each kind. There are none where Err is set.
func (s *Schema) Faults() []Fault {
	_ = s.Err()
	return s.faults
}

// Target follows a reference, for code that rewrites a schema from New or ForResult. It
// takes the offset in the source of a subschema that has one, and gives that of the subschema that it means.
func (s *Schema) Target(offset int) (target int, found bool) {
	_ = s.Err()
	target, found = s.targets[offset]
	return target, found
}

// Ignores reports whether the keyword whose value is at an offset means nothing there, in the schema's draft.
func (s *Schema) Ignores(offset int) bool {
	_ = s.Err()
	return s.ignored[offset]
}

func (s *Schema) compile() error {
	if len(s.source) == 0 {
		return errors.New(`it is missing; a tool with no arguments has {"type":"object"}`)
	}
	c, err := newCompiler(s.source, s.doubles)
	if err != nil {
		return err
	}
	if c.kind(0) != kindObject && (!s.forResult || c.kind(0) != kindBoolean) {
		return errors.New(`it must be an object, such as {"type":"object"}`)
	}
	root := c.compile(!s.forResult)
	if !s.forResult && root.types == anyKind && root.object == nil && root.sets == nil && len(root.inPlace()) == 0 && (root.logic == nil || root.logic.dynamic == nil) {
		if len(c.faults) > 0 {
			return fmt.Errorf(`it needs "type":"object" or "properties" at its root (%s: %s)`, c.faults[0].Field, c.faults[0].Message)
		}
		return errors.New(`it needs "type":"object" or "properties" at its root`)
	}
	if !s.forResult {
		c.findDefaults(s.source, s.doubles)
	}
	s.root, s.document, s.faults, s.ignored = root, c.schema, c.faults, c.ignored
	s.targets = make(map[int]int, len(c.references))
	for _, ref := range c.references {
		if ref.target != nil && c.byToken[ref.target.at] == ref.target {
			s.targets[c.start(ref.holder.at)] = c.start(ref.target.at)
		}
	}
	return nil
}

// Prepare is PrepareContext with no end.
func (s *Schema) Prepare(arguments []byte) ([]byte, error) {
	return s.PrepareContext(context.Background(), arguments)
}

// PrepareContext checks arguments as given, then fills in defaults. No arguments mean {}. What it returns
// is one JSON object in UTF-8, within the limits of size and depth, in which no name is repeated.
// A failure is an *InvalidError, or the error of a context that has ended.
func (s *Schema) PrepareContext(ctx context.Context, arguments []byte) ([]byte, error) {
	return s.prepare(ctx, arguments, 0)
}

// Repair is PrepareContext for a model's arguments. Where they fail as given, it leaves out null for an optional
// property, reads a number, boolean, object or array from a string that is not allowed, and checks them again.
func (s *Schema) Repair(ctx context.Context, arguments []byte) ([]byte, error) {
	return s.prepare(ctx, arguments, maxRepairRounds)
}

const whiteSpace = " \t\r\n"

func (s *Schema) prepare(ctx context.Context, arguments []byte, repairs int) ([]byte, error) {
	if arguments = bytes.Trim(arguments, whiteSpace); len(arguments) == 0 {
		arguments = []byte("{}")
	}
	c := newChecker(ctx, len(arguments))
	defer c.release()
	finished, err := s.check(c, arguments)
	for ; err != nil && finished && repairs > 0; repairs-- {
		var repaired []byte
		if _, stopped := c.guard(func() { repaired = c.repair(s.root, reading{doubles: s.doubles}) }); stopped != nil {
			return nil, stopped
		} else if repaired == nil {
			break
		}
		finished, err = s.check(c, repaired)
	}
	if err != nil {
		return nil, err
	}
	prepared := c.data
	if s.root.leadsToDefaults {
		var refused *problem
		if refused, err = c.guard(func() { prepared = c.fill(s.root) }); refused != nil {
			return nil, c.invalid(*refused)
		} else if err != nil {
			return nil, err
		}
	}
	return prepared, nil
}

// Check judges a result, and fills in nothing. A failure is an *InvalidError, or the error of a context that has ended.
func (s *Schema) Check(ctx context.Context, result []byte) error {
	c := newChecker(ctx, len(result))
	defer c.release()
	_, err := s.check(c, result)
	if invalid, ok := errors.AsType[*InvalidError](err); ok {
		invalid.ofResult = true
	}
	return err
}

// check leaves the text in c. finished is false where it was not JSON, or the work was cut short.
func (s *Schema) check(c *checker, text []byte) (finished bool, err error) {
	if err := c.ctx.Err(); err != nil {
		return false, err
	}
	_ = s.Err() // the root of such a schema allows anything
	var unreadable *problem
	if _, err := c.guard(func() { unreadable = c.load(text, reading{doubles: s.doubles}) }); err != nil {
		return false, err
	} else if unreadable != nil {
		return false, c.invalid(*unreadable)
	}
	if !s.forResult && c.kind(0) != kindObject {
		return true, c.invalid(problem{reason: "must be an object"})
	}
	c.schema = s.document
	ok := false
	refused, err := c.guard(func() { ok = c.check(s.root, 0) })
	switch {
	case err != nil:
		return false, err
	case refused != nil && len(c.problems) < maxProblems:
		return false, c.invalid(append(c.problems, *refused)...)
	case !ok:
		return refused == nil, c.invalid(c.problems...)
	}
	return true, nil
}
