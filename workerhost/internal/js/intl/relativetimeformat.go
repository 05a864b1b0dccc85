package intl

import (
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/number"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
)

type relativeTimeFormat struct {
	locale         locale
	style, numeric string
	numbers        *number.Format
	plurals        number.Plurals
}

var timeUnits = []string{"year", "quarter", "month", "week", "day", "hour", "minute", "second"}

func (in *intl) defineRelativeTimeFormat(namespace *goja.Object) {
	c := defineClass(in, namespace, "RelativeTimeFormat", func(locales, given goja.Value) *relativeTimeFormat {
		l, o := in.resolve(locales, hasTables), in.options(given)
		o.latinDigits(&l)
		numbers := in.newNumberFormat(in.VM.ToValue(l.name), goja.Undefined()).Format
		return &relativeTimeFormat{l, o.style(), o.choice("numeric", "always", "always", "auto"), numbers, number.NewPlurals(l.tables, false)}
	})
	c.supports(hasTables)
	c.formats("format", 2, func(f *relativeTimeFormat, call goja.FunctionCall) parts.List {
		amount := call.Argument(0).ToFloat()
		if math.IsNaN(amount) || math.IsInf(amount, 0) {
			in.rangeError("a relative time needs a finite number, not %v", amount)
		}
		return f.format(amount, in.oneOf("unit", strings.TrimSuffix(toString(call.Argument(1)), "s"), timeUnits))
	})
	c.method("resolvedOptions", 0, func(f *relativeTimeFormat, _ goja.FunctionCall) goja.Value {
		return in.record("locale", f.locale.String(), "style", f.style, "numeric", f.numeric, "numberingSystem", "latn")
	})
}

func (f *relativeTimeFormat) format(amount float64, unit string) parts.List {
	phrases := cldr.Phrases.For(f.locale.tables).Relative[unit+"-"+f.style]
	if name, ok := phrases.Named[int(amount)]; ok && f.numeric == "auto" && float64(int(amount)) == amount {
		return parts.List{}.Add(parts.Literal, name)
	}
	forms := phrases.Future
	if math.Signbit(amount) {
		forms = phrases.Past
	}
	size := number.FromFloat(math.Abs(amount))
	written := f.numbers.Parts(size)
	for i := range written {
		written[i].Unit = unit
	}
	return parts.Fill(forms.For(f.plurals.Select(size, f.numbers.Digits)), parts.Literal, written)
}
