package intl

import (
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// options is the options argument of a constructor. A value that is not allowed throws.
type options struct {
	*intl
	object *goja.Object
}

func (in *intl) options(value goja.Value) options {
	if goja.IsUndefined(value) {
		return options{intl: in}
	}
	o := options{in, value.ToObject(in.VM)}
	o.choice("localeMatcher", "", "lookup", "best fit")
	return o
}

// get returns nil for an option that is undefined.
func (o options) get(name string) goja.Value {
	if o.object == nil {
		return nil
	}
	if value := o.object.Get(name); !goja.IsUndefined(value) {
		return value
	}
	return nil
}

func (o options) text(name string) (text string, given bool) {
	if value := o.get(name); value != nil {
		return toString(value), true
	}
	return "", false
}

func (o options) choice(name, fallback string, allowed ...string) string {
	text, given := o.text(name)
	if !given {
		return fallback
	}
	return o.oneOf(name, text, allowed)
}

func (in *intl) oneOf(name, text string, allowed []string) string {
	at := slices.Index(allowed, text)
	if at < 0 {
		in.rangeError(`%s must be "%s", not %q`, name, strings.Join(allowed, `" or "`), text)
	}
	return allowed[at]
}

func (o options) flag(name string, fallback bool) bool {
	if value := o.get(name); value != nil {
		return value.ToBoolean()
	}
	return fallback
}

func (o options) integer(name string, least, most, fallback int) int {
	value := o.get(name)
	if value == nil {
		return fallback
	}
	number := value.ToFloat()
	if math.IsNaN(number) || number < float64(least) || number > float64(most) {
		o.rangeError("%s must be from %d to %d, not %v", name, least, most, number)
	}
	return int(number)
}

// toString converts as JavaScript does, which Value.String does not for a symbol.
func toString(value goja.Value) string {
	if symbol, ok := value.(*goja.Symbol); ok {
		symbol.ToNumber() // throws the TypeError
	}
	return value.String()
}
