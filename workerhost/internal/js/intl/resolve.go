package intl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

const defaultLocale = "en-US"

// locale is the outcome of choosing among the requested tags.
type locale struct {
	// name is the part of the tag that CLDR knows, and tables the locale whose tables serve it, if any.
	name, tables string
	// requested has the tag's keywords, and used those that took effect.
	requested, used map[string]string
}

// String returns the tag that resolvedOptions reports.
func (l locale) String() string { return tag{language: l.name, keywords: l.used}.String() }

// availability reports whether a service can work in a locale.
type availability func(locale) bool

func hasTables(l locale) bool { return l.tables != "" }

// lookUp drops subtags until CLDR knows the tag. It never goes on from there: a script
// that CLDR has rules for must not get the rules of another because its own are not included.
func lookUp(t tag, available availability) (locale, bool) {
	for name := t.baseName(); ; {
		if tables, known := cldr.Locales.Get()[name]; known {
			l := locale{name: name, tables: tables, requested: t.keywords}
			return l, available(l)
		}
		cut := strings.LastIndex(name, "-")
		if cut < 0 {
			return locale{}, false
		}
		name = name[:cut]
	}
}

// resolve returns the first of the requested locales that is available.
func (in *intl) resolve(locales goja.Value, available availability) locale {
	// These are well-formed and no language. They are the common ways to ask for the default.
	requested := in.requestedTags(locales)
	var refused []string
	for _, t := range requested {
		if t.language == "default" || t.language == "fullwide" || t.language == "und" {
			refused = nil
			break
		}
		if l, ok := lookUp(t, available); ok {
			return l
		}
		refused = append(refused, strconv.Quote(t.String()))
	}
	if refused != nil {
		in.rangeError("unsupported locale %s: use one of %s, with any region", strings.Join(refused, ", "), supportedLanguages())
	}
	return locale{name: defaultLocale, tables: "en"}
}

// supportedLanguages names the languages that have tables.
func supportedLanguages() string {
	var languages []string
	for _, tables := range cldr.Locales.Get() {
		if tables != "" {
			languages = append(languages, cldr.Language(tables))
		}
	}
	slices.Sort(languages)
	return strings.Join(slices.Compact(languages), ", ")
}

// requestedTags reads a locales argument: nothing, a tag, an Intl.Locale or a list of those.
func (in *intl) requestedTags(locales goja.Value) (tags []tag) {
	if goja.IsUndefined(locales) {
		return nil
	}
	if _, isLocale := stateOf[tag](in, locales); isLocale || goja.IsString(locales) {
		return []tag{in.tagOf(locales)}
	}
	list := locales.ToObject(in.VM)
	length := list.Get("length")
	if length == nil {
		return nil
	}
	seen := map[string]bool{}
	for i := range length.ToInteger() {
		if item := list.Get(strconv.FormatInt(i, 10)); item != nil {
			if t := in.tagOf(item); !seen[t.String()] {
				tags, seen[t.String()] = append(tags, t), true
			}
		}
	}
	return tags
}

func (in *intl) tagOf(value goja.Value) tag {
	if t, ok := stateOf[tag](in, value); ok {
		return t
	}
	if _, isObject := value.(*goja.Object); !isObject && !goja.IsString(value) {
		in.typeError("a locale must be a string or an Intl.Locale, not %s", value)
	}
	return in.tags.get(value.String(), in.mustParseTag)
}

func (in *intl) mustParseTag(text string) tag {
	t, ok := parseTag(text)
	if !ok {
		in.rangeError(`invalid language tag: %q (write it like "en-US")`, text)
	}
	return t
}

func (in *intl) tagArray(tags []tag) goja.Value {
	names := make([]string, len(tags))
	for i, t := range tags {
		names[i] = t.String()
	}
	return array(in, names)
}

// keyword settles a setting that both an option and the tag can give. The option wins. The result is "" if neither does.
func (l *locale) keyword(key, option string) string {
	value, inTag := l.requested[key]
	if inTag && value == "" {
		value = "true"
	}
	if !inTag || option != "" && option != value {
		return option
	}
	if l.used == nil {
		l.used = map[string]string{}
	}
	tag{keywords: l.used}.setKeyword(key, value)
	return value
}

// only returns a setting from an option or the tag, and refuses one that is not implemented. The first is the default.
func (o options) only(l *locale, key, name string, implemented ...string) string {
	option, _ := o.text(name)
	value := cmp.Or(l.keyword(key, strings.ToLower(option)), implemented[0])
	if !slices.Contains(implemented, value) {
		o.rangeError("unsupported %s %q: use %s", name, value, strings.Join(implemented, " or "))
	}
	return value
}

func (o options) latinDigits(l *locale) { o.only(l, "nu", "numberingSystem", "latn") }
