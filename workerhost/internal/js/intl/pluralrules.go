package intl

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/number"
)

type pluralRules struct {
	number.Plurals
	locale locale
	kind   string
	digits number.Digits
}

func hasPlurals(l locale) bool {
	_, ok := cldr.Plurals.Get()[cldr.Language(l.name)]
	return ok
}

func (in *intl) definePluralRules(namespace *goja.Object) {
	c := defineClass(in, namespace, "PluralRules", func(locales, given goja.Value) *pluralRules {
		l, o := in.resolve(locales, hasPlurals), in.options(given)
		kind := o.choice("type", "cardinal", "cardinal", "ordinal")
		o.choice("notation", "", "standard")
		return &pluralRules{number.NewPlurals(l.name, kind == "ordinal"), l, kind, o.digits(0, 3, false)}
	})
	c.supports(hasPlurals)
	c.method("select", 1, func(p *pluralRules, call goja.FunctionCall) goja.Value {
		return in.VM.ToValue(p.Select(in.decimal(call.Argument(0)), p.digits))
	})
	c.method("selectRange", 2, func(p *pluralRules, call goja.FunctionCall) goja.Value {
		from, to := in.decimalRange(call)
		return in.VM.ToValue(p.SelectRange(p.Select(from, p.digits), p.Select(to, p.digits)))
	})
	c.method("resolvedOptions", 0, func(p *pluralRules, _ goja.FunctionCall) goja.Value {
		return in.record(slices.Concat(
			[]any{"locale", p.locale.String(), "type", p.kind, "notation", "standard"},
			digitEntries(p.digits), []any{"pluralCategories", array(in, p.Categories())}, roundingEntries(p.digits),
		)...)
	})
}
