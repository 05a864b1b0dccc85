package schema

import (
	"errors"
	"fmt"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A schema is a plugin's code, and runs in the host. References can make its
// work double at each level, and so can a pattern, so both are bounded.
const (
	baseReferences     = 20000
	referencesPerValue = 64
	maxPatternTime     = time.Second
)

// budget is what one check may still use.
type budget struct {
	checking    bool
	references  int
	patternTime time.Duration
}

// overBudget unwinds the validator, which has no other way to stop.
type overBudget struct{ reason string }

func (v *validator) validate(value any) (err error) {
	v.budget = budget{checking: true, patternTime: maxPatternTime}
	if v.metered {
		v.references = baseReferences + referencesPerValue*countValues(value)
	}
	defer func() {
		v.checking = false
		switch stop := recover().(type) {
		case nil:
		case overBudget:
			err = invalidAt(nil, stop.reason)
		default:
			err = invalidAt(nil, fmt.Sprint("the schema cannot be applied to these arguments: ", stop))
		}
	}()
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](v.root.Validate(value)); ok {
		return explain(invalid)
	}
	return nil
}

func countValues(value any) int {
	count := 1
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			count += countValues(member)
		}
	case []any:
		for _, item := range value {
			count += countValues(item)
		}
	}
	return count
}

// meter charges each visit of a schema. Its format is the one hook that runs before its references are followed.
func (v *validator) meter(referrer *jsonschema.Schema) {
	v.metered = true
	format := jsonschema.Format{Validate: func(any) error { return nil }}
	if referrer.Format != nil {
		format = *referrer.Format
	}
	referrer.Format = &jsonschema.Format{Name: format.Name, Validate: func(value any) error {
		if v.references--; v.references < 0 {
			panic(overBudget{"the schema's references take too much work on these arguments"})
		}
		return format.Validate(value)
	}}
}

type pattern struct {
	*regexp2.Regexp
	budget *budget
}

// compilePattern reads a pattern as JavaScript does: with the flag u, or else without, which allows escapes such as \-.
func (v *validator) compilePattern(source string) (jsonschema.Regexp, error) {
	compiled, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		if compiled, err = regexp2.Compile(source, regexp2.ECMAScript); err != nil {
			return nil, err
		}
	}
	compiled.MatchTimeout = maxPatternTime
	return pattern{compiled, &v.budget}, nil
}

func (p pattern) MatchString(text string) bool {
	began := time.Now()
	matches, err := p.Regexp.MatchString(text)
	if p.budget.patternTime -= time.Since(began); p.budget.checking && (err != nil || p.budget.patternTime < 0) {
		panic(overBudget{fmt.Sprintf("the pattern %q takes too long on these arguments", p.String())})
	}
	return matches
}
