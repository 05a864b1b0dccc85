package es

import (
	"math/bits"
	"slices"

	"github.com/dop251/goja"
)

const (
	shortRun, filledRun = 8, 64
	// streak is how often one side of a merge must win before it pays to search ahead in it.
	streak = 7
)

// sorter is Munro and Wild's Powersort, with the galloping merge of Peters's Timsort. It asks the
// questions that Bun asks, in the same order, so a comparator that contradicts itself gives the same result.
type sorter struct {
	items, spare []goja.Value
	less         func(a, b goja.Value) bool
	gallopAfter  int
}

func sortValues(items []goja.Value, less func(a, b goja.Value) bool) {
	s := sorter{items: items, less: less, gallopAfter: streak}
	if len(items) < shortRun {
		s.insert(items, 1)
		return
	}
	type waiting struct{ start, power int }
	var stack []waiting
	start, end := 0, s.run(0)
	collapse := func(power int) {
		for ; len(stack) > 0 && stack[len(stack)-1].power > power; stack = stack[:len(stack)-1] {
			earlier := stack[len(stack)-1].start
			s.merge(items[earlier:end], start-earlier)
			start = earlier
		}
	}
	// middle places a run's midpoint in the whole, as a binary fraction.
	middle := func(start, end int) uint64 {
		fraction, _ := bits.Div64(uint64(start+end), 0, 2*uint64(len(items)))
		return fraction
	}
	for end < len(items) {
		next := s.run(end)
		power := bits.LeadingZeros64(middle(start, end) ^ middle(end, next))
		collapse(power)
		stack, start, end = append(stack, waiting{start, power}), end, next
	}
	collapse(-1)
}

// run puts some items from start on in order, and returns where they end.
func (s *sorter) run(start int) int {
	rest, length := s.items[start:], 1
	falls := func() bool { return s.less(rest[length], rest[length-1]) }
	if len(rest) > 1 {
		falling := falls()
		for length++; length < len(rest) && falls() == falling; {
			length++
		}
		if falling {
			slices.Reverse(rest[:length])
		}
	}
	if length <= shortRun {
		sorted := length
		length = min(filledRun, len(rest))
		s.insert(rest[:length], sorted)
	}
	for length < len(rest) && !falls() {
		length++
	}
	return start + length
}

func (s *sorter) insert(items []goja.Value, sorted int) {
	for ; sorted < len(items); sorted++ {
		item := items[sorted]
		place := bisect(0, sorted, func(i int) bool { return s.less(item, items[i]) })
		copy(items[place+1:], items[place:sorted])
		items[place] = item
	}
}

// bisect returns the first index from low on for which reached is true, or high.
func bisect(low, high int, reached func(int) bool) int {
	for low < high {
		if middle := low + (high-low)/2; reached(middle) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// leap tries 0, 1, 3, 7 and so on. The first index for which reached is true, or count, lies from low to high.
func leap(count int, reached func(int) bool) (low, high int) {
	for high < count && !reached(high) {
		low, high = high+1, 2*high+1
	}
	return low, min(high, count)
}

func gallop(count int, reached func(int) bool) int {
	low, high := leap(count, reached)
	return bisect(low, high, reached)
}

// merge joins the sorted items[:middle] and items[middle:].
func (s *sorter) merge(items []goja.Value, middle int) {
	a, b := items[:middle], items[middle:]
	inA := func() int { return gallop(len(a), func(i int) bool { return s.less(b[0], a[i]) }) }
	inB := func() int { return gallop(len(b), func(i int) bool { return !s.less(b[i], a[0]) }) }

	// The start of a and the end of b may be in place already.
	placed := inA()
	if a, items = a[placed:], items[placed:]; len(a) == 0 {
		return
	}
	last := a[len(a)-1]
	low, high := leap(len(b), func(i int) bool { return s.less(b[len(b)-1-i], last) })
	b = b[:bisect(len(b)-high, len(b)-low, func(i int) bool { return !s.less(b[i], last) })]

	s.spare = append(s.spare[:0], a...)
	a = s.spare
	take := func(from *[]goja.Value, count int) (more bool) {
		items, *from = items[copy(items, (*from)[:count]):], (*from)[count:]
		return len(*from) > 0
	}
	for more := len(b) > 0; more; {
		for ofA, ofB := 0, 0; more && max(ofA, ofB) < s.gallopAfter; {
			if s.less(b[0], a[0]) {
				ofA, ofB, more = 0, ofB+1, take(&b, 1)
			} else {
				ofA, ofB, more = ofA+1, 0, take(&a, 1)
			}
		}
		if !more {
			break
		}
		s.gallopAfter++
		for ofA, ofB := streak, streak; more && max(ofA, ofB) >= streak; {
			s.gallopAfter = max(s.gallopAfter-1, 1)
			if ofA = inA(); !take(&a, ofA) || !take(&b, 1) {
				more = false
				break
			}
			ofB = inB()
			more = take(&b, ofB) && take(&a, 1)
		}
		if more {
			s.gallopAfter++
		}
	}
	copy(items, a) // what is left of b is in place
}
