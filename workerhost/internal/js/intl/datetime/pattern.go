package datetime

import "strings"

// The kinds of field, largest first, as far as they have a size.
const (
	era = iota
	year
	month
	weekday
	day
	dayPeriod
	hour
	minute
	second
	fraction
	zone
	kinds
)

var kindTable = [kinds]struct{ letters, partType string }{
	{"G", "era"}, {"y", "year"}, {"ML", "month"}, {"Ec", "weekday"}, {"d", "day"}, {"aB", "dayPeriod"},
	{"HhKk", "hour"}, {"m", "minute"}, {"s", "second"}, {"S", "fractionalSecond"}, {"vzO", "timeZoneName"},
}

// field is a run of one letter in a pattern, such as MMM. The zero field is absent.
type field struct {
	letter byte
	width  int
}

// kind returns -1 for a field that Intl cannot ask for, such as the quarter.
func (f field) kind() int {
	for kind, entry := range kindTable {
		if strings.IndexByte(entry.letters, f.letter) >= 0 {
			return kind
		}
	}
	return -1
}

func (f field) numeric() bool {
	return strings.IndexByte("ydHhKkmsS", f.letter) >= 0 || f.kind() == month && f.width < 3
}

func (f field) twelveHour() bool { return f.letter == 'h' || f.letter == 'K' }

// token is a field, or else literal text.
type token struct {
	field
	text string
}

type pattern []token

// parse reads a pattern such as "d 'de' MMMM". The numbered places in one such as "{1}, {0}" take the arguments.
func parse(source string, arguments ...pattern) (p pattern) {
	quoted := false
	for i := 0; i < len(source); i++ {
		switch char := source[i]; {
		case strings.HasPrefix(source[i:], "''"):
			p = p.withText("'")
			i++
		case char == '\'':
			quoted = !quoted
		case char == '{':
			p = append(p, arguments[source[i+1]-'0']...)
			i += len("0}")
		case quoted || char|0x20 < 'a' || char|0x20 > 'z':
			p = p.withText(source[i : i+1])
		case i > 0 && source[i-1] == char:
			p[len(p)-1].width++
		default:
			p = append(p, token{field: field{char, 1}})
		}
	}
	return p
}

func (p pattern) withText(text string) pattern {
	if last := len(p) - 1; last >= 0 && p[last].letter == 0 {
		p[last].text += text
		return p
	}
	return append(p, token{text: text})
}

// skeleton is a set of fields, without order or punctuation.
type skeleton [kinds]field

// skeleton reports false when the pattern has a field that Intl cannot ask for.
func (p pattern) skeleton() (s skeleton, ok bool) {
	for _, t := range p {
		if t.letter == 0 {
			continue
		}
		if t.kind() < 0 {
			return s, false
		}
		s[t.kind()] = t.field
	}
	return s, true
}

// completed adds the fields that others imply, and drops a day period that goes with a 24-hour clock.
func (s skeleton) completed() skeleton {
	if s.has(minute) && s.has(fraction) && !s.has(second) {
		s[second] = field{'s', 1}
	}
	if s[hour].twelveHour() && !s.has(dayPeriod) {
		s[dayPeriod] = field{'a', 1}
	} else if s.has(hour) && !s[hour].twelveHour() {
		s[dayPeriod] = field{}
	}
	return s
}

func (s skeleton) has(kind int) bool { return s[kind].letter != 0 }

func (s skeleton) empty() bool { return s == skeleton{} }

// split separates the fields of the date from those of the time.
func (s skeleton) split() (date, clock skeleton) {
	copy(date[:dayPeriod], s[:dayPeriod])
	copy(clock[dayPeriod:], s[dayPeriod:])
	return date, clock
}
