package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

const maxProblems = 12

// InvalidError lists what is wrong with a call's arguments.
type InvalidError struct {
	// Problems are each "<dotted path or root>: <reason>". There are at most 12, and Omitted counts the rest.
	Problems []string
	Omitted  int
}

func (e *InvalidError) Error() string { return "invalid arguments: " + strings.Join(e.Problems, "; ") }

func invalidAt(path []string, reason string) *InvalidError {
	return &InvalidError{Problems: []string{describe(path, reason)}}
}

func describe(path []string, reason string) string {
	if len(path) == 0 {
		path = []string{"root"}
	}
	return plaintext.Cut(strings.Join(path, "."), 200) + ": " + plaintext.Cut(reason, 300)
}

type problem struct {
	path []string
	kind jsonschema.ErrorKind
	// reason replaces the validator's own words.
	reason string
}

// explain gives the first problems in the order of their paths, so that the same arguments always get the same answer.
func explain(failure *jsonschema.ValidationError) *InvalidError {
	problems := leaves(nil, failure)
	slices.SortStableFunc(problems, func(a, b problem) int {
		// Shorter first puts the indexes of an array in their order.
		return slices.CompareFunc(a.path, b.path, func(a, b string) int {
			if isIndex(a) && isIndex(b) {
				return cmp.Or(len(a)-len(b), strings.Compare(a, b))
			}
			return strings.Compare(a, b)
		})
	})
	invalid, printer := &InvalidError{}, message.NewPrinter(language.English)
	for _, p := range problems {
		if len(invalid.Problems) == maxProblems {
			invalid.Omitted++
			continue
		}
		if p.reason == "" {
			p.reason = p.kind.LocalizedString(printer)
		}
		if text := describe(p.path, p.reason); !slices.Contains(invalid.Problems, text) {
			invalid.Problems = append(invalid.Problems, text)
		}
	}
	return invalid
}

func isIndex(name string) bool { return name != "" && name[0] >= '0' && name[0] <= '9' }

func leaves(found []problem, failure *jsonschema.ValidationError) []problem {
	path := failure.InstanceLocation
	each := func(names []string, reason string) []problem {
		for _, name := range names {
			found = append(found, problem{path: append(slices.Clip(path), name), reason: reason})
		}
		return found
	}
	switch k := failure.ErrorKind.(type) {
	case *kind.Required:
		return each(k.Missing, "is required, but missing")
	case *kind.AdditionalProperties:
		return each(k.Properties, "is not an allowed property")
	case *kind.PropertyNames:
		return each([]string{k.Property}, "is not an allowed property name")
	case *kind.FalseSchema:
		return append(found, problem{path: path, reason: "is not allowed"})
	case *kind.Pattern: // its own words begin with the value, which can be long
		return append(found, problem{path: path, reason: fmt.Sprintf("does not match the pattern %s", k.Want)})
	case *kind.RefCycle:
		return append(found, problem{path: path, reason: "the schema refers to itself without end"})
	case *kind.Contains, *kind.MinContains: // each item's failure to match is no fault of that item
	default:
		for _, cause := range failure.Causes {
			found = leaves(found, cause)
		}
		if len(failure.Causes) > 0 {
			return found
		}
	}
	return append(found, problem{path: path, kind: failure.ErrorKind})
}
