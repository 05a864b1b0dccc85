package schema

import (
	"context"
	"sync"

	"github.com/pluginhost/pluginhost/internal/jsregexp"
)

// A schema is a plugin's code, and runs in the host. So a check's work is counted,
// in steps of some nanoseconds, and never timed: the same input always gets the same verdict.
const (
	baseSteps    = 4 << 20
	stepsPerByte = 128
	// bytesPerStep is for work that only runs over text.
	bytesPerStep = 16
	// stepsPerPoll is the work between two looks at the context.
	stepsPerPoll = 16 << 10
	// maxNesting bounds the stack: 32 schemas inside each other at each level of the deepest value.
	maxNesting = 8192

	// A result is saved if it took stepsToSave that no other saved result stands for, so there are far fewer of them than steps.
	stepsToSave = 64
	maxSaved    = 1 << 17
	// keptTokens is the largest index that outlives its check.
	keptTokens = 256 << 10
)

const tooMuchWork = "checking this against the tool's schema takes too much work: send less, or ask the tool's author to simplify the schema"

// checker holds one document, and the state of applying schemas to it.
type checker struct {
	scanner
	report

	ctx                    context.Context //nolint:containedctx // a checker serves one call
	steps, pause, maxSteps int
	// savedSteps is the work that verdicts and hashes stand for.
	savedSteps int
	nesting    int
	// branching counts the schemas under way that may visit a value twice. Only then is a verdict worth saving.
	branching int
	verdicts  map[application]bool
	hashes    map[int]uint64
	scope     *scope
	scopes    map[scope]*scope

	match matchLimits
	ascii jsregexp.Matcher[byte]
	wide  jsregexp.Matcher[uint16]
}

// application is one schema on one value.
type application struct {
	schema *node
	scope  *scope
	at     int
}

// cancellation ends a check whose context has ended, as a panic.
type cancellation struct{ err error }

var checkers = sync.Pool{New: func() any { return new(checker) }}

func newChecker(ctx context.Context, size int) *checker {
	c := checkers.Get().(*checker)
	c.payer = c
	c.ctx, c.maxSteps, c.pause = ctx, baseSteps+stepsPerByte*size, stepsPerPoll
	return c
}

func (c *checker) release() {
	tokens, keys := c.tokens, c.keys
	*c = checker{}
	if cap(tokens) <= keptTokens {
		c.tokens, c.keys = tokens, keys
	}
	checkers.Put(c)
}

// load starts on a text. The work that was done so far still counts.
func (c *checker) load(data []byte, how reading) *problem {
	c.report, c.verdicts, c.hashes = report{}, nil, nil
	c.nesting, c.branching, c.scope = 0, 0, nil
	return c.scan(data, how)
}

// guard runs a part of a check, and says why it stopped early, if it did.
func (c *checker) guard(part func()) (refused *problem, err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case refusal:
			refused = (*problem)(&stop)
		case cancellation:
			err = stop.err
		default:
			panic(stop)
		}
	}()
	part()
	return nil, nil
}

func (c *checker) spend(steps int) {
	if c.steps += steps; c.steps >= c.pause {
		c.poll()
	}
}

func (c *checker) poll() {
	if err := c.ctx.Err(); err != nil {
		panic(cancellation{err})
	}
	if c.steps > c.maxSteps {
		panic(refusal{reason: tooMuchWork})
	}
	c.pause = c.steps + stepsPerPoll
}

func (c *checker) unsaved() int { return c.steps - c.savedSteps }

// worthSaving is asked after the work that began at a reading of unsaved. After a yes, both maps have room.
func (c *checker) worthSaving(began int) bool {
	work := c.unsaved() - began
	if work < stepsToSave {
		return false
	}
	c.savedSteps += work
	if c.verdicts == nil || len(c.verdicts) >= maxSaved {
		c.verdicts = map[application]bool{}
	}
	if c.hashes == nil || len(c.hashes) >= maxSaved {
		c.hashes = map[int]uint64{}
	}
	return true
}
