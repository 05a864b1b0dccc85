package pluginsdk

import (
	"fmt"
	"slices"
	"strings"
)

// shape lists the fields that a JSON object must have. It may have others.
type shape []shapeField

type shapeField struct {
	name string
	valueRule
}

type valueRule struct {
	must  string
	holds func(any) bool
}

func isA[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func isPoint(value any) bool {
	point, _ := value.(map[string]any)
	z, hasZ := point["z"]
	return isA[float64](point["x"]) && isA[float64](point["y"]) && (!hasZ || isA[float64](z))
}

var (
	aName    = valueRule{"a string that is not empty", func(v any) bool { return isA[string](v) && v != "" }}
	aString  = valueRule{"a string", isA[string]}
	aFlag    = valueRule{"true or false", isA[bool]}
	aNumber  = valueRule{"a number", isA[float64]}
	anArray  = valueRule{"an array", isA[[]any]}
	aPoint   = valueRule{"a point {x, y}", isPoint}
	positive = valueRule{"a number above 0", func(v any) bool { return isA[float64](v) && v.(float64) > 0 }}
	points   = valueRule{"an array of points", func(v any) bool {
		list, ok := v.([]any)
		return ok && !slices.ContainsFunc(list, func(item any) bool { return !isPoint(item) })
	}}
)

func (s shape) check(path string, value any) error {
	object, _ := value.(map[string]any)
	for _, field := range s {
		if !field.holds(object[field.name]) {
			return fmt.Errorf("%s%s must be %s", path, field.name, field.must)
		}
	}
	return nil
}

// variants are the shapes that an object's _tag chooses from.
type variants []struct {
	tag string
	shape
}

func (vs variants) check(path string, value any, common shape) error {
	object, _ := value.(map[string]any)
	for _, variant := range vs {
		if object["_tag"] == variant.tag {
			if err := common.check(path, object); err != nil {
				return err
			}
			return variant.check(path, object)
		}
	}
	tags := make([]string, len(vs))
	for i, variant := range vs {
		tags[i] = variant.tag
	}
	return fmt.Errorf("%s_tag must be one of %s", path, strings.Join(tags, ", "))
}
