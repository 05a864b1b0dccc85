package schema

import (
	"fmt"
	"sync"

	"github.com/pluginhost/pluginhost/internal/jsregexp"
)

const (
	// Backtracking that takes more than these is slow.
	quickStepsPerUnit, quickBytes = 32, 1 << 20
	maxBacktrackBytes             = 24 << 20
)

// pattern is a regular expression, as a plugin's own code would read it.
type pattern struct {
	source  string
	program *jsregexp.Program
	// linear is made when backtracking first proves slow. It gives nil for a pattern that needs backtracking.
	linear func() *jsregexp.Linear
}

// compilePattern reads a pattern with the flag u, or else without, which allows escapes such as \-.
func compilePattern(source []byte) (*pattern, error) {
	units, flags := appendUnits(nil, source), jsregexp.Unicode
	program, err := jsregexp.Compile(units, flags)
	if err != nil {
		flags = 0
		if program, err = jsregexp.Compile(units, flags); err != nil {
			return nil, err
		}
	}
	linear := sync.OnceValue(func() *jsregexp.Linear { return jsregexp.CompileLinear(units, flags) })
	return &pattern{source: string(source), program: program, linear: linear}, nil
}

func (c *checker) matches(p *pattern, at int) bool {
	text := c.text(at)
	c.spend(4)
	if c.tokens[at].head&(hasEscapes|notASCII) == 0 {
		return match(c, &c.ascii, p, text, at)
	}
	c.spend(len(text))
	return match(c, &c.wide, p, appendUnits(nil, text), at)
}

// match backtracks, which is quickest for nearly all texts, and turns to a linear match where that goes badly.
func match[U jsregexp.Unit](c *checker, matcher *jsregexp.Matcher[U], p *pattern, text []U, at int) bool {
	if matcher.Meter == nil {
		matcher.Meter = c.meter
	}
	c.match = matchLimits{pattern: p, quickSteps: c.steps + stepsPerPoll/8 + quickStepsPerUnit*len(text), mostBytes: min(quickBytes+64*len(text), maxBacktrackBytes)}
	groups, err := matcher.Find(p.program, text, 0, false)
	found := groups != nil
	if err != nil && p.linear() != nil {
		c.match.pattern = nil
		found, err = jsregexp.MatchLinear(p.linear(), text, matcher.Meter)
	}
	if err != nil && c.ctx.Err() == nil {
		panic(refusal{at: at, reason: fmt.Sprintf("the pattern %s takes too much work on this text: send a shorter one", p.source)})
	}
	if err != nil {
		panic(cancellation{c.ctx.Err()})
	}
	return found
}

// matchLimits are those of the match under way. Once it is slow, a linear match takes over if there is one.
type matchLimits struct {
	// pattern is nil once it has.
	pattern               *pattern
	quickSteps, mostBytes int
}

func (c *checker) meter(steps, held int) bool {
	if c.steps += steps; c.steps >= c.pause {
		if c.steps > c.maxSteps || c.ctx.Err() != nil {
			return false
		}
		c.pause = c.steps + stepsPerPoll
	}
	m := &c.match
	isSlow := m.pattern != nil && (c.steps > m.quickSteps || held > quickBytes)
	return held <= m.mostBytes && (!isSlow || m.pattern.linear() == nil)
}
