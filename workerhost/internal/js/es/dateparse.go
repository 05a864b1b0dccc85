package es

import (
	"math"
	"slices"
	"strings"
)

// dateParser reads what Bun reads: the ISO format, and then whatever is left by
// the loose rules of browsers. goja has other rules, by which "1700000000000" is the year 0.
type dateParser struct {
	dateTokens
	sawNumber bool
	iso       bool

	date  []int // up to three numbers, in the order written
	month int   // from 1, if it was given by name

	clock    []int  // hour, minute, second, millisecond
	meridiem string // "am", "pm" or ""

	zoneSign, zoneHour, zoneMinute int // a sign of 0 is the local zone
	zoneAwaitsMinute               bool
}

// parseDate returns a time value, or NaN.
func parseDate(text string) float64 {
	p := dateParser{dateTokens: dateTokens{rest: text}}
	p.take()
	if p.isoDate() {
		if p.next.isWord("t") && !p.isoTime() {
			return math.NaN()
		}
		p.iso = p.next.kind == endOfDate
		if p.iso && p.clock == nil {
			p.setZone(0)
		}
	}
	p.sawNumber = p.date != nil
	for p.next.kind != endOfDate {
		if !p.loose(p.take()) {
			return math.NaN()
		}
	}
	if ms := p.timeValue(); math.Abs(ms) <= maxTime {
		return ms
	}
	return math.NaN()
}

// isoDate takes as much of YYYY-MM-DD as there is, and reports whether that is a whole date.
func (p *dateParser) isoDate() bool {
	year, ok := p.fixed(4, 0, 9999)
	if !ok && p.next.isSign() {
		sign := p.take()
		if year, ok = p.fixed(6, 0, 999_999); sign.kind == '-' {
			year, ok = -year, ok && year != 0
		}
	}
	if !ok {
		return false
	}
	p.date = append(p.date, year)
	for _, most := range []int{12, 31} {
		if !p.skip('-') {
			break
		}
		n, ok := p.fixed(2, 1, most)
		if !ok {
			return false
		}
		p.date = append(p.date, n)
	}
	return true
}

// isoTime takes THH:MM:SS.sss and a zone, and reports whether the text ends there.
func (p *dateParser) isoTime() bool {
	p.take()
	for len(p.clock) == 0 || len(p.clock) < 3 && p.skip(':') {
		n, ok := p.fixed(2, 0, 59)
		if !ok {
			return false
		}
		p.clock = append(p.clock, n)
	}
	if len(p.clock) == 3 && p.skip('.') && !p.fraction() {
		return false
	}
	if p.next.isWord("z") {
		p.take()
		p.setZone(0)
	} else if p.next.isSign() && !p.isoOffset() {
		return false
	}
	return len(p.clock) > 1 && p.next.kind == endOfDate
}

func (p *dateParser) isoOffset() (ok bool) {
	p.zoneSign = signOf(p.take())
	if n, joined := p.fixed(4, 0, 2359); joined {
		p.zoneHour, p.zoneMinute = n/100, n%100
		return p.zoneMinute < 60
	}
	if p.zoneHour, ok = p.fixed(2, 0, 23); !ok || !p.skip(':') {
		return false
	}
	p.zoneMinute, ok = p.fixed(2, 0, 59)
	return ok
}

func (p *dateParser) fraction() bool {
	p.clock = append(p.clock, p.next.milliseconds())
	p.closeClock()
	return p.skip(number)
}

// closeClock leaves no room for more numbers.
func (p *dateParser) closeClock() { p.clock = append(p.clock, 0, 0, 0, 0)[:4] }

func (p *dateParser) setZone(hours int) {
	p.zoneSign, p.zoneHour, p.zoneMinute, p.zoneAwaitsMinute = 1, hours, 0, false
}

func signOf(t dateToken) int {
	if t.kind == '-' {
		return -1
	}
	return 1
}

// loose takes one token of a date that is not in the ISO format, and reports whether it may stand there.
func (p *dateParser) loose(t dateToken) bool {
	inUTC := p.zoneSign != 0 && p.zoneHour == 0 && p.zoneMinute == 0 && !p.zoneAwaitsMinute
	switch {
	case t.kind == number:
		p.sawNumber = true
		return p.looseNumber(t.value())
	case t.kind == word:
		return p.looseWord(t.text)
	case t.isSign() && (inUTC || p.clock != nil):
		p.sawNumber = true
		return p.looseOffset(signOf(t))
	}
	return !p.sawNumber || !t.isSign() && t.kind != ')'
}

func (p *dateParser) looseNumber(n int) bool {
	fitsClock := (len(p.clock) == 1 || len(p.clock) == 2) && n < 60 || len(p.clock) == 3 && n < 1000
	if p.skip(':') {
		p.clock = append(p.clock, n)
		if p.skip(':') {
			p.clock = append(p.clock, 0)
			return len(p.clock) == 2
		}
		p.skip('.')
		return len(p.clock) <= 4
	}
	switch {
	case p.skip('.') && fitsClock:
		p.clock = append(p.clock, n)
		return p.fraction()
	case p.zoneAwaitsMinute && n < 60:
		p.zoneMinute, p.zoneAwaitsMinute = n, false
		return true
	case fitsClock:
		p.clock = append(p.clock, n)
		p.closeClock()
		return p.next.kind == endOfDate || p.next.kind == space || p.next.isWord("z") || p.next.isSign()
	}
	p.date = append(p.date, n)
	p.skip('-')
	return len(p.date) <= 3
}

func (p *dateParser) looseWord(text string) bool {
	months := []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}
	month := slices.IndexFunc(months, func(name string) bool { return strings.HasPrefix(text, name) })
	hours, isZone := zoneNamed(text)
	switch {
	case (text == "am" || text == "pm") && p.clock != nil:
		p.meridiem = text
	case month >= 0:
		p.month = month + 1
		p.skip('-')
	case isZone && p.sawNumber:
		p.setZone(hours)
	default: // such as a weekday
		return !p.sawNumber && p.next.kind != number
	}
	return true
}

func zoneNamed(name string) (hours int, known bool) {
	hours, known = map[string]int{
		"z": 0, "ut": 0, "utc": 0, "gmt": 0,
		"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8,
	}[name]
	return hours, known
}

func (p *dateParser) looseOffset(sign int) bool {
	var digits dateToken
	if p.next.kind == number {
		digits = p.take()
	}
	p.setZone(digits.value())
	p.zoneSign = sign
	if p.zoneAwaitsMinute = p.next.kind == ':'; p.zoneAwaitsMinute {
		return true
	}
	if len(digits.text) > 2 {
		p.zoneHour, p.zoneMinute = digits.value()/100, digits.value()%100
	}
	return len(digits.text) >= 1 && len(digits.text) <= 4
}

func isDay(n int) bool { return 1 <= n && n <= 31 }

// calendar decides which number is which.
func (p *dateParser) calendar() (year, month, day int) {
	n := append(p.date, 1, 1, 1) //nolint:gocritic // p.date is not used again
	yearFirst := p.iso || !isDay(n[0])
	switch {
	case p.month != 0 && yearFirst:
		year, month, day = n[0], p.month, n[1]
	case p.month != 0:
		day, month, year = n[0], p.month, n[1]
	case yearFirst:
		year, month, day = n[0], n[1], n[2]
	default:
		month, day, year = n[0], n[1], n[2]
	}
	if !p.iso && 0 <= year && year < 100 {
		year = 1950 + (year+50)%100
	}
	return year, month, day
}

func (p *dateParser) timeValue() float64 {
	year, month, day := p.calendar()
	p.closeClock()
	hour, minute, second, ms := p.clock[0], p.clock[1], p.clock[2], p.clock[3]
	if p.meridiem != "" {
		if hour > 12 {
			return math.NaN()
		}
		if hour %= 12; p.meridiem == "pm" {
			hour += 12
		}
	}
	validClock := hour < 24 && minute < 60 && second < 60 && ms < 1000 || hour == 24 && minute+second+ms == 0
	if p.date == nil || month < 1 || month > 12 || !isDay(day) || !validClock {
		return math.NaN()
	}
	w := wallTime{float64(year), float64(month - 1), float64(day), float64(hour), float64(minute), float64(second), float64(ms)}
	if p.zoneSign == 0 {
		return w.inLocalZone()
	}
	return w.inUTC() - float64(p.zoneSign*(p.zoneHour*60+p.zoneMinute))*60_000
}
