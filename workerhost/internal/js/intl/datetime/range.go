package datetime

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
)

// Range formats the time between two instants, and writes once what they share.
func (f *Format) Range(from, to time.Time) parts.List {
	from, to = from.In(f.Zone.location), to.In(f.Zone.location)
	fields, _ := f.pattern.skeleton()
	differs := largestDifference(from, to)
	if !slices.ContainsFunc(fields[differs:zone], func(f field) bool { return f.letter != 0 && f.kind() != weekday || f.letter != 0 && differs <= day }) {
		return f.fill(f.pattern, from)
	}
	if fields[dayPeriod].letter == 'a' {
		fields[dayPeriod] = field{}
	}
	date, clock := fields.split()
	var p pattern
	switch {
	case clock.empty() && f.ISO:
		p = f.inFull(date)
	case clock.empty():
		p = f.dateInterval(date, differs)
	case differs <= day:
		for kind := day; kind >= max(differs, year) || date.empty() && kind >= year; kind-- {
			if kind != weekday && !fields.has(kind) {
				fields[kind] = field{kindTable[kind].letters[0], 1}
			}
		}
		p = f.inFull(fields)
	default:
		if p = f.interval(clock, differs); p == nil {
			p = f.inFull(clock)
		}
		if !date.empty() {
			p = parse(f.calendar.DateAndTime["medium"], p, f.patternFor(date))
		}
	}
	return f.fillRange(p, from, to)
}

// largestDifference returns the kind of the largest field that differs, or zone when none does.
func largestDifference(a, b time.Time) int {
	values := func(t time.Time) [zone]int {
		return [zone]int{
			era: min(max(t.Year(), 0), 1), year: t.Year(), month: int(t.Month()), day: t.Day(),
			dayPeriod: t.Hour() / 12, hour: t.Hour(), minute: t.Minute(), second: t.Second(), fraction: t.Nanosecond(),
		}
	}
	first, last := values(a), values(b)
	kind := era
	for kind < zone && first[kind] == last[kind] {
		kind++
	}
	return kind
}

// inFull returns the pattern that writes out both ends.
func (f *Format) inFull(fields skeleton) pattern {
	p := f.patternFor(fields)
	return parse("'"+f.calendar.IntervalFallback+"'", p, p) // its words are not quoted
}

// dateInterval adds the fields that are needed to tell the ends apart, such as the year when that differs.
func (f *Format) dateInterval(date skeleton, differs int) pattern {
	if p := f.interval(date, differs); p != nil {
		return p
	}
	extended := date
	for _, kind := range []int{month, year, era} {
		if kind >= differs && !extended.has(kind) {
			extended[kind] = field{kindTable[kind].letters[0], 1}
		}
	}
	if p := f.interval(extended, differs); p != nil {
		return p
	}
	return f.inFull(date)
}

// interval returns the locale's pattern for a range with just these fields, or nil.
func (f *Format) interval(want skeleton, differs int) pattern {
	if want.has(weekday) && want[weekday].width <= 3 {
		want[weekday].width = 1
	}
	for _, kind := range []int{month, day} { // a range is padded as its pattern says, whatever the options
		if want[kind].width == 2 {
			want[kind].width = 1
		}
	}
	if want.has(hour) {
		want[hour] = field{'H', 1}
		if shown, _ := f.pattern.skeleton(); shown[hour].twelveHour() {
			want[hour].letter = 'h'
		}
	}
	var best skeleton
	var patterns map[string]string
	least := 1 << 30
	for _, name := range slices.Sorted(maps.Keys(f.calendar.Intervals)) {
		have, _ := parse(name).skeleton()
		if distance, ok := intervalDistance(have, want); ok && distance < least {
			best, patterns, least = have, f.calendar.Intervals[name], distance
		}
	}
	source := patterns[kindTable[differs].letters[:1]]
	if differs == dayPeriod || differs == hour {
		source = cmp.Or(source, patterns["h"], patterns["H"])
	}
	if differs == dayPeriod {
		source = cmp.Or(patterns["B"], source)
	}
	p := parse(source)
	for i, t := range p {
		if kind := t.kind(); kind == zone {
			p[i].field = want[zone]
		} else if kind >= 0 && kind != minute && t.width == best[kind].width && want[kind].width > t.width {
			p[i].width = want[kind].width
		}
	}
	return f.withHourCycle(p)
}

func intervalDistance(have, want skeleton) (distance int, ok bool) {
	for kind := range kinds {
		if have.has(kind) != want.has(kind) || kind != zone && have[kind].letter != want[kind].letter {
			return 0, false
		}
		if have[kind].numeric() != want[kind].numeric() {
			distance += 256
		}
		distance += max(have[kind].width-want[kind].width, want[kind].width-have[kind].width)
	}
	return distance, true
}

// fillRange fills in a pattern such as "MMM d – d, y", whose second half begins where a field comes again.
// Each end spans from the first to the last of its fields that the other end has too.
func (f *Format) fillRange(p pattern, from, to time.Time) parts.List {
	var seen [kinds]int
	startBegin, startEnd, endBegin, endEnd := len(p), 0, len(p), len(p)
	for i, t := range p {
		kind := t.kind()
		if kind < 0 {
			continue
		}
		if earlier := seen[kind]; earlier > 0 {
			startBegin, startEnd = min(startBegin, earlier-1), max(startEnd, earlier)
			endBegin, endEnd = min(endBegin, i), i+1
		}
		seen[kind] = i + 1
	}
	if startBegin == len(p) || startEnd > endBegin {
		return f.fill(p, from)
	}
	return f.fill(p[:startBegin], from).
		Join(f.fill(p[startBegin:startEnd], from).From("startRange")).
		Join(f.fill(p[startEnd:endBegin], from)).
		Join(f.fill(p[endBegin:endEnd], to).From("endRange")).
		Join(f.fill(p[endEnd:], to))
}
