// Package datetime formats instants in the Gregorian calendar, as Intl.DateTimeFormat does.
package datetime

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
)

// Options are Intl.DateTimeFormat's, checked. They hold either styles or components.
type Options struct {
	// Locale names the tables to use.
	Locale string
	Zone   Zone
	// ISO asks for the ISO 8601 calendar, which is the Gregorian one with dates like 2024-03-05. See FitsISO.
	ISO bool
	// HourCycle is empty for the locale's own.
	HourCycle            string
	DateStyle, TimeStyle string
	// Components has the value of each option that Components lists, or "".
	Components [kinds]string
}

// Component is an option that asks for one field.
type Component struct {
	Name   string
	Values []string
	// fields has the field for each value.
	fields []field
}

// Components lists the options that choose fields, in the order of resolvedOptions.
var Components = [kinds]Component{
	{"weekday", textWidths, []field{{'E', 5}, {'E', 3}, {'E', 4}}},
	{"era", textWidths, []field{{'G', 5}, {'G', 3}, {'G', 4}}},
	{"year", numberWidths, []field{{'y', 2}, {'y', 1}}},
	{"month", []string{"2-digit", "numeric", "narrow", "short", "long"}, []field{{'M', 2}, {'M', 1}, {'M', 5}, {'M', 3}, {'M', 4}}},
	{"day", numberWidths, []field{{'d', 2}, {'d', 1}}},
	{"dayPeriod", textWidths, []field{{'B', 5}, {'B', 1}, {'B', 4}}},
	{"hour", numberWidths, []field{{'H', 2}, {'H', 1}}},
	{"minute", numberWidths, []field{{'m', 2}, {'m', 1}}},
	{"second", numberWidths, []field{{'s', 2}, {'s', 1}}},
	{"fractionalSecondDigits", []string{"1", "2", "3"}, []field{{'S', 1}, {'S', 2}, {'S', 3}}},
	{
		"timeZoneName",
		[]string{"short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"},
		[]field{{'z', 1}, {'z', 4}, {'O', 1}, {'O', 4}, {'v', 1}, {'v', 4}},
	},
}

var (
	textWidths   = []string{"narrow", "short", "long"}
	numberWidths = []string{"2-digit", "numeric"}
)

// Format writes instants in one way.
type Format struct {
	Options
	calendar *calendar
	pattern  pattern
}

// New returns the format for some options.
func New(o Options) *Format {
	f := &Format{Options: o, calendar: calendarOf(o.Locale)}
	if o.DateStyle == "" && o.TimeStyle == "" {
		f.pattern = f.patternFor(f.requested())
	} else {
		f.pattern = f.styled()
	}
	return f
}

// FitsISO reports whether the options ask for what the ISO calendar is implemented for: a whole date in numbers, or none.
func (o Options) FitsISO() bool {
	date, _ := o.requested().split()
	whole := date.has(year) && date[month].numeric() && date.has(day) && !date.has(weekday)
	return o.DateStyle == "" && o.TimeStyle == "" && (whole || date.empty())
}

func (o Options) requested() (want skeleton) {
	for i, component := range Components {
		for j, value := range component.Values {
			if value == o.Components[i] {
				want[component.fields[j].kind()] = component.fields[j]
			}
		}
	}
	return want
}

func (f *Format) hourField() field {
	cycle := cmp.Or(f.HourCycle, f.calendar.HourCycle)
	return field{map[string]byte{"h11": 'K', "h12": 'h', "h23": 'H', "h24": 'k'}[cycle], 1}
}

func (f *Format) patternFor(want skeleton) pattern {
	if want.has(hour) {
		want[hour].letter = 'H'
		if f.hourField().twelveHour() {
			want[hour].letter = 'h'
		}
	}
	date, clock := want.split()
	if !f.ISO || date.empty() {
		return f.withHourCycle(f.calendar.bestPattern(want))
	}
	p := append(pattern{{field: date[year]}}, parse("-MM-dd")...)
	if date.has(era) {
		p = parse("{0} {1}", pattern{{field: date[era]}}, p)
	}
	if clock.empty() {
		return p
	}
	return parse(f.calendar.DateAtTime["short"], f.patternFor(clock), p)
}

func (f *Format) withHourCycle(p pattern) pattern {
	for i, t := range p {
		if t.kind() == hour && f.HourCycle != "" {
			p[i].letter = f.hourField().letter
		}
	}
	return p
}

func (f *Format) styled() pattern {
	c := f.calendar
	date, clock := parse(c.Date[f.DateStyle]), parse(c.Time[f.TimeStyle])
	p := slices.Concat(date, clock)
	if date != nil && clock != nil {
		p = parse(c.DateAtTime[f.DateStyle], clock, date)
	}
	if fields, _ := p.skeleton(); f.HourCycle != "" && fields.has(hour) && fields[hour].twelveHour() != f.hourField().twelveHour() {
		fields[dayPeriod] = field{}
		return f.patternFor(fields)
	}
	return f.withHourCycle(p)
}

// Resolved returns the options as the locale's pattern meets them. HourCycle is empty when no hour is shown.
func (f *Format) Resolved() Options {
	o := f.Options
	fields, _ := f.pattern.skeleton()
	o.HourCycle = map[byte]string{'K': "h11", 'h': "h12", 'H': "h23", 'k': "h24"}[fields[hour].letter]
	if o.DateStyle != "" || o.TimeStyle != "" {
		return o
	}
	for i, component := range Components {
		o.Components[i] = ""
		for j, option := range component.fields {
			shown := fields[option.kind()]
			sameLetter := shown.letter == option.letter || shown.letter != 0 && shown.kind() != zone && shown.kind() != dayPeriod
			if sameLetter && shown.shownWidth() == option.shownWidth() {
				o.Components[i] = component.Values[j]
			}
		}
	}
	return o
}

// shownWidth is the same for the several ways to write a short name.
func (f field) shownWidth() int {
	if f.numeric() {
		return f.width
	}
	return max(f.width, 3)
}

// Parts formats an instant.
func (f *Format) Parts(instant time.Time) parts.List {
	return f.fill(f.pattern, instant.In(f.Zone.location))
}

func (f *Format) fill(p pattern, t time.Time) parts.List {
	out := make(parts.List, 0, len(p))
	for _, token := range p {
		if token.letter == 0 {
			out = out.Add(parts.Literal, token.text)
		} else {
			out = out.Add(kindTable[token.kind()].partType, f.value(token.field, t))
		}
	}
	return out
}

func (f *Format) value(shown field, t time.Time) string {
	key := func() string { return strings.Repeat(string(shown.letter), min(shown.shownWidth(), 5)) }
	name := func(index int) string { return f.calendar.Names[key()][index] }
	var number int
	switch shown.letter {
	case 'G':
		return name(min(max(t.Year(), 0), 1))
	case 'y':
		if number = max(t.Year(), 1-t.Year()); shown.width == 2 {
			number %= 100
		}
	case 'M', 'L':
		if number = int(t.Month()); !shown.numeric() {
			return name(number - 1)
		}
	case 'E', 'c':
		return name(int(t.Weekday()))
	case 'd':
		number = t.Day()
	case 'a':
		return name(t.Hour() / 12)
	case 'B':
		return f.calendar.DayPeriods[key()][f.dayPeriod(t)]
	case 'H':
		number = t.Hour()
	case 'k':
		number = cmp.Or(t.Hour(), 24)
	case 'K':
		number = t.Hour() % 12
	case 'h':
		number = cmp.Or(t.Hour()%12, 12)
	case 'm':
		number = t.Minute()
	case 's':
		number = t.Second()
	case 'S':
		return padded(t.Nanosecond(), 9)[:shown.width]
	default:
		return f.Zone.nameAt(t, t, shown, f.Locale)
	}
	return padded(number, shown.width)
}

// dayPeriod returns the hour, or 24 when the time as it is shown is noon.
func (f *Format) dayPeriod(t time.Time) int {
	fields, _ := f.pattern.skeleton()
	if t.Hour() == 12 && (t.Minute() == 0 || !fields.has(minute)) && (t.Second() == 0 || !fields.has(second)) {
		return 24
	}
	return t.Hour()
}

func padded(number, width int) string {
	digits := strconv.Itoa(number)
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}
