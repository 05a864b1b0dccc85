package intl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
)

type displayNames struct {
	locale                                 locale
	style, kind, fallback, languageDisplay string
}

func (in *intl) defineDisplayNames(namespace *goja.Object) {
	c := defineClass(in, namespace, "DisplayNames", func(locales, given goja.Value) displayNames {
		l, o := in.resolve(locales, hasTables), in.options(given)
		d := displayNames{locale: l, style: o.style(), kind: o.choice("type", "", "language", "region", "script", "currency"), fallback: o.choice("fallback", "code", "code", "none")}
		if d.kind == "" {
			in.typeError("Intl.DisplayNames needs the option type")
		}
		if display := o.choice("languageDisplay", "dialect", "dialect", "standard"); d.kind == "language" {
			d.languageDisplay = display
		}
		return d
	})
	c.supports(hasTables)
	c.method("of", 1, func(d displayNames, call goja.FunctionCall) goja.Value {
		code, name := in.displayName(d, toString(call.Argument(0)))
		if name == "" && d.fallback == "none" {
			return goja.Undefined()
		}
		return in.VM.ToValue(cmp.Or(name, code))
	})
	c.method("resolvedOptions", 0, func(d displayNames, _ goja.FunctionCall) goja.Value {
		return in.record("locale", d.locale.String(), "style", d.style, "type", d.kind, "fallback", d.fallback, "languageDisplay", d.languageDisplay)
	})
}

// displayName returns a code in its usual spelling, and its name or "".
func (in *intl) displayName(d displayNames, given string) (code, name string) {
	table := cldr.Names.For(d.locale.tables)
	t, wellFormed := parseTag("und-" + given)
	switch {
	case d.kind == "currency" && madeOf(strings.ToLower(given), letters, 3, 3):
		code = strings.ToUpper(given)
		currency := cldr.Currencies.For(d.locale.tables)[code]
		return code, map[string]string{"long": currency.Name, "short": currency.Symbol, "narrow": cmp.Or(currency.Narrow, currency.Symbol)}[d.style]
	case d.kind == "region" && wellFormed && strings.EqualFold(t.region, given):
		return t.region, d.pick(table.Regions, t.region)
	case d.kind == "script" && wellFormed && strings.EqualFold(t.script, given):
		return t.script, d.pick(table.Scripts, t.script)
	case d.kind == "language":
		if t = in.mustParseTag(given); len(t.variants) == 0 && len(t.extensions) == 0 {
			return t.String(), d.languageName(table, t)
		}
	}
	in.rangeError("unsupported %s code %q", d.kind, given)
	return "", ""
}

func (d displayNames) pick(names map[string]string, code string) string {
	if d.style == "long" {
		return names[code]
	}
	return cmp.Or(names[code+"-alt-short"], names[code])
}

// languageName gives a dialect's own name, such as "Swiss French", or else qualifies the language's.
func (d displayNames) languageName(table cldr.NameTable, t tag) string {
	name := d.pick(table.Languages, t.language)
	if d.languageDisplay == "dialect" && (t.script == "" || t.region == "") {
		if own := d.pick(table.Languages, t.language+"-"+t.script); own != "" {
			name, t.script = own, ""
		} else if own := d.pick(table.Languages, t.language+"-"+t.region); own != "" {
			name, t.region = own, ""
		}
	}
	qualifiers := []string{cmp.Or(d.pick(table.Scripts, t.script), t.script), cmp.Or(d.pick(table.Regions, t.region), t.region)}
	switch qualifiers = slices.DeleteFunc(qualifiers, func(text string) bool { return text == "" }); {
	case name == "" || len(qualifiers) == 0:
		return name
	case len(qualifiers) == 2:
		qualifiers[0] = parts.Substitute(table.Separator, qualifiers[0], qualifiers[1])
	}
	return parts.Substitute(table.Qualified, name, qualifiers[0])
}
