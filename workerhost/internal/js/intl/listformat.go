package intl

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
)

type listFormat struct {
	locale      locale
	kind, style string
}

func (in *intl) defineListFormat(namespace *goja.Object) {
	c := defineClass(in, namespace, "ListFormat", func(locales, given goja.Value) listFormat {
		l, o := in.resolve(locales, hasTables), in.options(given)
		return listFormat{l, o.choice("type", "conjunction", "conjunction", "disjunction", "unit"), o.style()}
	})
	c.supports(hasTables)
	c.formats("format", 1, func(f listFormat, call goja.FunctionCall) parts.List {
		var items []string
		if list := call.Argument(0); !goja.IsUndefined(list) {
			in.VM.ForOf(list, func(item goja.Value) bool {
				if !goja.IsString(item) {
					in.typeError("Intl.ListFormat takes only strings, and item %d is not one", len(items))
				}
				items = append(items, item.String())
				return true
			})
		}
		return f.join(items)
	})
	c.method("resolvedOptions", 0, func(f listFormat, _ goja.FunctionCall) goja.Value {
		return in.record("locale", f.locale.String(), "type", f.kind, "style", f.style)
	})
}

func (o options) style() string { return o.choice("style", "long", "long", "short", "narrow") }

// join relies on each pattern being "{0}", a separator and "{1}", which a test checks.
func (f listFormat) join(items []string) (out parts.List) {
	patterns := cldr.Phrases.For(f.locale.tables).Lists[f.kind+"-"+f.style]
	for i, item := range items {
		pattern := patterns.Middle
		switch {
		case i == 0:
			pattern = ""
		case len(items) == 2:
			pattern = patterns.Pair
		case i == 1:
			pattern = patterns.Start
		case i == len(items)-1:
			pattern = patterns.End
		}
		separator := parts.Substitute(pattern, "", "")
		if cldr.Language(f.locale.tables) == "es" {
			separator = spanishConjunction(separator, strings.ToLower(item))
		}
		out = out.Add(parts.Literal, separator).Add("element", item)
	}
	return out
}

// spanishConjunction avoids the same sound twice: "y" becomes "e" before an i, and "o" becomes "u" before an o.
func spanishConjunction(separator, next string) string {
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(next, prefix) })
	}
	switch {
	case separator == " y " && startsWith("i", "hi") && !startsWith("hia", "hie"):
		return " e "
	case separator == " o " && (startsWith("o", "ho", "8", "11 ") || next == "11"):
		return " u "
	}
	return separator
}
