package intl

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/clipperhouse/uax29/v2/words"
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

type segmenter struct {
	locale      locale
	granularity string
}

// segments is a text and its segmenter. Offsets count UTF-16 units.
type segments struct {
	segmenter
	input goja.String
	// ends has where each segment ends.
	ends []int
}

// segmentCursor is an iterator over segments.
type segmentCursor struct {
	*segments
	next int
}

// unspaced lists the scripts whose words only a dictionary can tell apart.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

func anyLocale(locale) bool { return true }

func (in *intl) defineSegmenter(namespace *goja.Object) {
	c := defineClass(in, namespace, "Segmenter", func(locales, given goja.Value) segmenter {
		return segmenter{in.resolve(locales, anyLocale), in.options(given).choice("granularity", "grapheme", "grapheme", "word", "sentence")}
	})
	c.supports(anyLocale)
	c.method("resolvedOptions", 0, func(s segmenter, _ goja.FunctionCall) goja.Value {
		return in.record("locale", s.locale.String(), "granularity", s.granularity)
	})
	results := in.segmentsClass()
	c.method("segment", 1, func(s segmenter, call goja.FunctionCall) goja.Value {
		text := toString(call.Argument(0))
		if s.granularity == "word" && strings.ContainsFunc(text, func(char rune) bool { return unicode.In(char, unspaced...) }) {
			in.rangeError(`unsupported granularity "word" for text in Chinese, Japanese, Thai, Lao, Khmer or Burmese`)
		}
		found := &segments{segmenter: s}
		if found.input, _ = call.Argument(0).(goja.String); found.input == nil {
			found.input = in.VM.ToValue(text).(goja.String)
		}
		end := 0
		for piece := range split(text, s.granularity) {
			for _, char := range piece {
				end += utf16.RuneLen(char)
			}
			found.ends = append(found.ends, end)
		}
		return results.instance(found)
	})
}

func split(text, granularity string) iter.Seq[string] {
	var pieces interface {
		Next() bool
		Value() string
	}
	switch granularity {
	case "word":
		pieces = words.FromString(text)
	case "sentence":
		pieces = sentences.FromString(text)
	default:
		pieces = graphemes.FromString(text)
	}
	return func(yield func(string) bool) {
		for pieces.Next() && yield(pieces.Value()) { //nolint:revive // the condition does the work
		}
	}
}

func (in *intl) segmentsClass() class[*segments] {
	arrayIterator := in.call(in.VM.NewArray().GetSymbol(goja.SymIterator), in.VM.NewArray()).ToObject(in.VM)
	cursors := class[*segmentCursor]{intl: in, name: "SegmentIterator", prototype: in.VM.CreateObject(arrayIterator.Prototype().Prototype())}
	cursors.method("next", 0, func(cursor *segmentCursor, _ goja.FunctionCall) goja.Value {
		if cursor.next == len(cursor.ends) {
			return in.record("value", goja.Undefined(), "done", true)
		}
		cursor.next++
		return in.record("value", in.segment(cursor.segments, cursor.next-1), "done", false)
	})

	c := class[*segments]{intl: in, name: "Segments", prototype: in.VM.NewObject()}
	c.method("containing", 1, func(s *segments, call goja.FunctionCall) goja.Value {
		offset := call.Argument(0).ToInteger()
		if offset < 0 || offset >= int64(s.input.Length()) {
			return goja.Undefined()
		}
		index, _ := slices.BinarySearch(s.ends, int(offset)+1)
		return in.segment(s, index)
	})
	iterate := in.Function("[Symbol.iterator]", 0, func(call goja.FunctionCall) goja.Value {
		return cursors.instance(&segmentCursor{segments: c.this(call, "[Symbol.iterator]")})
	})
	realm.Must(c.prototype.DefineDataPropertySymbol(goja.SymIterator, iterate, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return c
}

func (in *intl) segment(s *segments, index int) goja.Value {
	start := 0
	if index > 0 {
		start = s.ends[index-1]
	}
	text := s.input.Substring(start, s.ends[index])
	var wordLike any
	if s.granularity == "word" {
		wordLike = strings.ContainsFunc(text.String(), func(char rune) bool { return unicode.In(char, unicode.L, unicode.Nd) })
	}
	return in.record("segment", text, "index", start, "input", s.input, "isWordLike", wordLike)
}
