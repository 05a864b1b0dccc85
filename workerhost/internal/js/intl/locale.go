package intl

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/text/language"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/datetime"
)

// localeKeywords pairs the options and properties of Intl.Locale with the keywords of a tag.
var localeKeywords = [][2]string{
	{"calendar", "ca"}, {"caseFirst", "kf"}, {"collation", "co"}, {"firstDayOfWeek", "fw"}, {"hourCycle", "hc"}, {"numberingSystem", "nu"},
}

var weekdays = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"}

func (in *intl) defineLocale(namespace *goja.Object) {
	c := defineClass(in, namespace, "Locale", in.newLocale)
	property := func(name string, get func(tag) string) {
		c.getter(name, func(t tag) goja.Value {
			if text := get(t); text != "" {
				return in.VM.ToValue(text)
			}
			return goja.Undefined()
		})
	}
	property("baseName", tag.baseName)
	property("language", func(t tag) string { return t.language })
	property("script", func(t tag) string { return t.script })
	property("region", func(t tag) string { return t.region })
	property("variants", func(t tag) string { return strings.Join(t.variants, "-") })
	for _, names := range localeKeywords {
		property(names[0], func(t tag) string { return t.keywords[names[1]] })
	}
	c.getter("numeric", func(t tag) goja.Value {
		value, given := t.keywords["kn"]
		return in.VM.ToValue(given && value == "")
	})
	c.method("toString", 0, func(t tag, _ goja.FunctionCall) goja.Value { return in.VM.ToValue(t.String()) })
	c.method("maximize", 0, func(t tag, _ goja.FunctionCall) goja.Value {
		return c.instance(t.maximized())
	})
	c.method("minimize", 0, func(t tag, _ goja.FunctionCall) goja.Value {
		return c.instance(t.minimized())
	})
	c.method("getWeekInfo", 0, func(t tag, _ goja.FunctionCall) goja.Value {
		week, ok := cldr.Weeks.Get()[t.maximized().region]
		if !ok {
			week = cldr.Weeks.Get()["001"]
		}
		if day := slices.Index(weekdays[1:], t.keywords["fw"]); day >= 0 {
			week.FirstDay = day + 1
		}
		return in.record("firstDay", week.FirstDay, "weekend", array(in, week.Weekend))
	})
}

func (in *intl) newLocale(name, given goja.Value) tag {
	t, o := in.tagOf(name), in.options(given)
	for option, subtag := range map[string]*string{"language": &t.language, "script": &t.script, "region": &t.region} {
		if text, ok := o.text(option); ok {
			*subtag = text
		}
	}
	t.keywords = maps.Clone(t.keywords)
	for _, names := range localeKeywords {
		if text, ok := o.text(names[0]); ok {
			if day, err := strconv.Atoi(text); names[1] == "fw" && err == nil && day >= 0 && day < len(weekdays) {
				text = weekdays[day]
			}
			t.setKeyword(names[1], text)
		}
	}
	if numeric := o.get("numeric"); numeric != nil {
		t.setKeyword("kn", strconv.FormatBool(numeric.ToBoolean()))
	}
	return in.mustParseTag(t.String())
}

// maximized adds the script and region that the tag implies.
func (t tag) maximized() tag {
	known, err := language.Raw.Parse(tag{language: t.language, script: t.script, region: t.region}.baseName())
	if err != nil {
		return t
	}
	base, _ := known.Base()
	script, _ := known.Script()
	region, _ := known.Region()
	t.language, t.script, t.region = base.String(), cmp.Or(t.script, script.String()), cmp.Or(t.region, region.String())
	return t
}

func (t tag) minimized() tag {
	full := t.maximized()
	for _, kept := range [][2]string{{"", ""}, {"", full.region}, {full.script, ""}} {
		short := full
		if short.script, short.region = kept[0], kept[1]; short.maximized().baseName() == full.baseName() {
			return short
		}
	}
	return full
}

func (in *intl) supportedValuesOf(call goja.FunctionCall) goja.Value {
	var values []string
	switch in.oneOf("key", toString(call.Argument(0)), []string{"calendar", "collation", "currency", "numberingSystem", "timeZone", "unit"}) {
	case "calendar":
		values = calendars
	case "collation":
		values = []string{"phonebk", "phonetic", "pinyin", "stroke"}
	case "currency":
		values = slices.Sorted(maps.Keys(cldr.Currencies.For("en")))
	case "numberingSystem":
		values = []string{"latn"}
	case "timeZone":
		values = datetime.ZoneNames()
	case "unit":
		values = slices.Sorted(maps.Keys(cldr.Units.For("en")["long"].Units))
		values = slices.DeleteFunc(values, func(unit string) bool { return strings.Contains(unit, "-per-") })
	}
	return array(in, values)
}
