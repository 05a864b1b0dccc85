package intl

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/datetime"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
)

type dateTimeFormat struct {
	*datetime.Format
	locale   locale
	calendar string
	bound    goja.Value
}

// dateUse says what a caller shows when the options name no field that it is about.
type dateUse struct {
	about, defaults []string
	// refuses is the style that the caller cannot show.
	refuses string
}

var (
	anyFields = []string{"weekday", "year", "month", "day", "dayPeriod", "hour", "minute", "second", "fractionalSecondDigits"}

	forFormat     = dateUse{about: anyFields, defaults: []string{"year", "month", "day"}}
	forString     = dateUse{about: anyFields, defaults: []string{"year", "month", "day", "hour", "minute", "second"}}
	forDateString = dateUse{[]string{"weekday", "year", "month", "day"}, []string{"year", "month", "day"}, "timeStyle"}
	forTimeString = dateUse{
		[]string{"dayPeriod", "hour", "minute", "second", "fractionalSecondDigits"}, []string{"hour", "minute", "second"}, "dateStyle",
	}

	calendars  = []string{"gregory", "iso8601"}
	hourCycles = []string{"h11", "h12", "h23", "h24"}
)

func (in *intl) defineDateTimeFormat(namespace *goja.Object) {
	c := defineClass(in, namespace, "DateTimeFormat", func(locales, given goja.Value) *dateTimeFormat {
		return in.newDateTimeFormat(locales, given, forFormat)
	})
	c.supports(hasTables)
	c.formatsBound(func(f *dateTimeFormat) *goja.Value { return &f.bound }, func(f *dateTimeFormat, call goja.FunctionCall) parts.List {
		return f.Parts(in.instant(call.Argument(0)))
	})
	c.formats("formatRange", 2, func(f *dateTimeFormat, call goja.FunctionCall) parts.List {
		in.needBothEnds(call)
		return f.Range(in.instant(call.Argument(0)), in.instant(call.Argument(1)))
	})
	c.method("resolvedOptions", 0, func(f *dateTimeFormat, _ goja.FunctionCall) goja.Value {
		o := f.Resolved()
		entries := []any{"locale", f.locale.String(), "calendar", f.calendar, "numberingSystem", "latn", "timeZone", o.Zone.String()}
		if o.HourCycle != "" {
			entries = append(entries, "hourCycle", o.HourCycle, "hour12", o.HourCycle <= "h12")
		}
		for i, component := range datetime.Components {
			var value any = o.Components[i]
			if count, err := strconv.Atoi(o.Components[i]); err == nil {
				value = count
			}
			entries = append(entries, component.Name, value)
		}
		return in.record(append(entries, "dateStyle", o.DateStyle, "timeStyle", o.TimeStyle)...)
	})
}

func (in *intl) newDateTimeFormat(locales, given goja.Value, use dateUse) *dateTimeFormat {
	l, o := in.resolve(locales, hasTables), in.options(given)
	calendar := o.only(&l, "ca", "calendar", calendars...)
	o.latinDigits(&l)
	o.choice("formatMatcher", "", "basic", "best fit")
	format := datetime.Options{
		Locale: l.tables, HourCycle: o.hourCycle(&l), Zone: o.zone(), ISO: calendar == "iso8601",
		DateStyle: o.choice("dateStyle", "", "full", "long", "medium", "short"),
		TimeStyle: o.choice("timeStyle", "", "full", "long", "medium", "short"),
	}
	styled := format.DateStyle != "" || format.TimeStyle != ""
	if styled && use.refuses != "" && o.get(use.refuses) != nil {
		in.typeError("%s cannot be used here: call toLocaleString", use.refuses)
	}
	needsDefaults := !styled
	for i, component := range datetime.Components {
		if format.Components[i] = o.choice(component.Name, "", component.Values...); format.Components[i] == "" {
			continue
		}
		if styled {
			in.typeError("%s cannot be used together with dateStyle or timeStyle", component.Name)
		}
		needsDefaults = needsDefaults && !slices.Contains(use.about, component.Name)
	}
	for i, component := range datetime.Components {
		if needsDefaults && slices.Contains(use.defaults, component.Name) {
			format.Components[i] = "numeric"
		}
	}
	if format.ISO && !format.FitsISO() {
		in.rangeError(`unsupported calendar "iso8601" with these options: it needs a numeric year, month and day`)
	}
	return &dateTimeFormat{Format: in.dateFormats.get(format, datetime.New), locale: l, calendar: calendar}
}

func (o options) hourCycle(l *locale) string {
	option := o.choice("hourCycle", "", hourCycles...)
	if twelve := o.get("hour12"); twelve != nil && twelve.ToBoolean() {
		return cldr.Dates.For(l.tables).HourCycle12
	} else if twelve != nil {
		return "h23"
	}
	if cycle := l.keyword("hc", option); cycle != "" {
		return o.oneOf("hourCycle", cycle, hourCycles)
	}
	return ""
}

func (o options) zone() datetime.Zone {
	name, given := o.text("timeZone")
	if !given {
		return datetime.LocalZone()
	}
	zone, ok := datetime.FindZone(name)
	if !ok {
		o.rangeError(`invalid time zone: %q (use an IANA name such as "Europe/Berlin", or an offset such as "+01:00")`, name)
	}
	return zone
}

// instant reads a Date or milliseconds since 1970. Undefined is now.
func (in *intl) instant(value goja.Value) time.Time {
	if goja.IsUndefined(value) {
		return time.Now()
	}
	const limit = 8.64e15
	milliseconds := value.ToFloat()
	if math.IsNaN(milliseconds) || math.Abs(milliseconds) > limit {
		in.rangeError("Invalid time value: pass a valid Date or a number of milliseconds")
	}
	return time.UnixMilli(int64(milliseconds))
}
