package intl

import (
	"cmp"
	"strconv"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/collation"
)

type collator struct {
	*collation.Collator
	locale locale
	usage  string
	bound  goja.Value
}

// hasCollation counts the languages with tables too: those that x/text does not list use the common order.
func hasCollation(l locale) bool {
	language := cldr.Language(l.name)
	return cldr.Locales.Get()[language] != "" || collation.Has(language, "default")
}

func (in *intl) defineCollator(namespace *goja.Object) {
	c := defineClass(in, namespace, "Collator", in.newCollator)
	c.supports(hasCollation)
	c.bound("compare", 2, func(c *collator) *goja.Value { return &c.bound }, func(c *collator, call goja.FunctionCall) goja.Value {
		return in.VM.ToValue(c.Compare(toString(call.Argument(0)), toString(call.Argument(1))))
	})
	c.method("resolvedOptions", 0, func(c *collator, _ goja.FunctionCall) goja.Value {
		variant := c.Collation
		if c.usage == "search" {
			variant = "default"
		}
		return in.record("locale", c.locale.String(), "usage", c.usage, "sensitivity", c.Sensitivity,
			"ignorePunctuation", c.IgnorePunctuation, "collation", variant, "numeric", c.Numeric, "caseFirst", c.CaseFirst)
	})
}

func (in *intl) newCollator(locales, given goja.Value) *collator {
	l, o := in.resolve(locales, hasCollation), in.options(given)
	language := cldr.Language(l.name)
	usage := o.choice("usage", "sort", "sort", "search")
	variant, _ := o.text("collation")
	if variant = cmp.Or(l.keyword("co", variant), "default"); variant != "default" && !collation.Has(language, variant) {
		in.rangeError("unsupported collation %q for locale %q", variant, l.name)
	}
	if usage == "search" && language == "de" {
		variant = "phonebk" // which finds ä under ae
	}
	var numeric string
	if value := o.get("numeric"); value != nil {
		numeric = strconv.FormatBool(value.ToBoolean())
	}
	caseOrders := []string{"upper", "lower", "false"}
	settings := collation.Options{
		Locale:            l.name,
		Collation:         variant,
		Numeric:           l.keyword("kn", numeric) == "true",
		CaseFirst:         in.oneOf("caseFirst", cmp.Or(l.keyword("kf", o.choice("caseFirst", "", caseOrders...)), "false"), caseOrders),
		Sensitivity:       o.choice("sensitivity", "variant", "base", "accent", "case", "variant"),
		IgnorePunctuation: o.flag("ignorePunctuation", language == "th"),
	}
	return &collator{Collator: in.collators.get(settings, collation.New), locale: l, usage: usage}
}
