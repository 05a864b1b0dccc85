package datetime

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

// calendar finds a locale's pattern for a set of fields, by the skeleton matching of Unicode's UTS #35.
type calendar struct {
	cldr.DateTable
	decimal    string
	candidates []candidate
}

type candidate struct {
	skeleton skeleton
	pattern  pattern
	// declared is set when the locale wrote the pattern for just this skeleton, so that its widths are deliberate.
	declared bool
}

var calendars sync.Map

func calendarOf(locale string) *calendar {
	if c, ok := calendars.Load(locale); ok {
		return c.(*calendar)
	}
	c := &calendar{DateTable: cldr.Dates.For(locale), decimal: cldr.Numbers.For(locale).Symbols["decimal"]}
	for _, kind := range kindTable {
		c.add(kind.letters[:1], kind.letters[:1], false)
	}
	for _, style := range []string{"full", "long", "medium", "short"} {
		c.add(c.Date[style], c.Date[style], false)
		c.add(c.Time[style], c.Time[style], false)
	}
	// Of equally good candidates, ICU takes the first by letter, and then a region's own before its language's.
	common := cldr.Dates.For(cldr.Language(locale)).Skeletons
	for _, inherited := range []bool{false, true} {
		for _, fields := range slices.Sorted(maps.Keys(c.Skeletons)) {
			if source := c.Skeletons[fields]; inherited == (source == common[fields]) {
				c.add(fields, source, true)
			}
		}
	}
	slices.SortStableFunc(c.candidates, func(a, b candidate) int { return cmp.Compare(a.skeleton.initial(), b.skeleton.initial()) })
	calendars.Store(locale, c)
	return c
}

func (s skeleton) initial() byte {
	return s[slices.IndexFunc(s[:], func(f field) bool { return f.letter != 0 })].letter
}

func (c *calendar) add(fields, source string, declared bool) {
	s, ok := parse(fields).skeleton()
	p := parse(source)
	if _, usable := p.skeleton(); !ok || !usable {
		return
	}
	added := candidate{s.completed(), p, declared}
	at := slices.IndexFunc(c.candidates, func(other candidate) bool {
		if declared {
			return other.skeleton == added.skeleton
		}
		return other.skeleton.base() == added.skeleton.base()
	})
	if at < 0 {
		c.candidates = append(c.candidates, added)
	} else if declared {
		c.candidates[at] = added
	}
}

// base drops the padding of numbers.
func (s skeleton) base() skeleton {
	for kind, f := range s {
		if f.numeric() {
			s[kind].width = 1
		}
	}
	return s
}

// position places a field on a line where similar forms lie close together.
func (f field) position() int {
	variant := 0
	switch f.letter {
	case 'L', 'O', 'K':
		variant = 16
	case 'c', 'v':
		variant = 32
	case 'B':
		variant = 48
	case 'H':
		variant = 160
	case 'k':
		variant = 176
	}
	if f.numeric() {
		return 256 + variant + f.width
	}
	return -256 - variant - [...]int{3, 3, 3, 3, 4, 1, 2}[f.width]
}

// closest returns the best candidate, and the wanted fields that it lacks.
func (c *calendar) closest(want skeleton) (best candidate, missing skeleton) {
	const extraField, missingField = 1 << 16, 1 << 12
	least, leastLacking := 1<<30, 0
	for _, candidate := range c.candidates {
		distance, lacking, lacks := 0, 0, skeleton{}
		for kind, have := range candidate.skeleton {
			switch {
			case have == want[kind]:
			case !want.has(kind):
				distance += extraField
			case have.letter == 0:
				distance += missingField
				lacking |= 1 << kind
				lacks[kind] = want[kind]
			default:
				gap := have.position() - want[kind].position()
				distance += max(gap, -gap)
			}
		}
		if distance < least || distance == least && lacking > leastLacking {
			best, missing, least, leastLacking = candidate, lacks, distance, lacking
		}
	}
	return best, missing
}

// bestPattern returns the pattern that shows the wanted fields.
func (c *calendar) bestPattern(want skeleton) pattern {
	want = want.completed()
	date, clock := want.split()
	if _, missing := c.closest(want); missing.empty() || date.empty() || clock.empty() {
		return c.assemble(want)
	}
	style := "short"
	switch {
	case want[month].width == 4 && want.has(weekday):
		style = "full"
	case want[month].width == 4:
		style = "long"
	case want[month].width == 3:
		style = "medium"
	}
	return parse(c.DateAtTime[style], c.assemble(clock), c.assemble(date))
}

// assemble starts from the closest pattern, and appends the fields that it lacks.
func (c *calendar) assemble(want skeleton) pattern {
	best, missing := c.closest(want)
	p := best.adjusted(want)
	for !missing.empty() {
		if missing.has(fraction) && want.has(second) && !missing.has(second) {
			at := slices.IndexFunc(p, func(t token) bool { return t.letter == 's' })
			p = slices.Insert(p, at+1, token{text: c.decimal}, token{field: want[fraction]})
			missing[fraction] = field{}
			continue
		}
		best, missing = c.closest(missing)
		smallest := kinds - 1
		for !best.skeleton.has(smallest) {
			smallest--
		}
		p = parse(cmp.Or(c.Append[kindTable[smallest].letters[:1]], "{0} {1}"), p, best.adjusted(want))
	}
	return p
}

// adjusted gives the pattern's fields the wanted widths.
func (c candidate) adjusted(want skeleton) pattern {
	p := slices.Clone(c.pattern)
	for i, t := range p {
		kind := t.kind()
		if kind < 0 || !want.has(kind) || kind == minute || kind == second {
			continue
		}
		wanted, declared := want[kind], c.skeleton[kind]
		if kind == weekday {
			wanted.width = max(wanted.width, 3)
		}
		deliberate := c.declared && (declared.width == wanted.width && wanted.numeric() == t.numeric() || declared.numeric() != t.numeric())
		if !deliberate {
			p[i].width = wanted.width
		}
		if kind == zone || kind == dayPeriod {
			p[i].letter = wanted.letter
		}
	}
	return p
}
