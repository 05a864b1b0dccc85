package intl

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dop251/goja"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/datetime"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/number"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installMethods replaces the methods of built-in prototypes that depend on a locale.
func (in *intl) installMethods() {
	prototype := func(class string) *goja.Object {
		return in.VM.Get(class).(*goja.Object).Get("prototype").(*goja.Object)
	}

	in.method(prototype("Number"), "toLocaleString", 0, in.numberToLocaleString)
	in.method(prototype("BigInt"), "toLocaleString", 0, in.numberToLocaleString)

	date := prototype("Date")
	in.method(date, "toLocaleString", 0, in.dateToLocaleString(forString))
	in.method(date, "toLocaleDateString", 0, in.dateToLocaleString(forDateString))
	in.method(date, "toLocaleTimeString", 0, in.dateToLocaleString(forTimeString))
	in.method(date, "toString", 0, in.withZoneName(date.Get("toString")))
	in.method(date, "toTimeString", 0, in.withZoneName(date.Get("toTimeString")))

	text := prototype("String")
	in.method(text, "localeCompare", 1, in.localeCompare())
	in.method(text, "toLocaleUpperCase", 0, in.toLocaleCase(text.Get("toUpperCase"), cases.Upper))
	in.method(text, "toLocaleLowerCase", 0, in.toLocaleCase(text.Get("toLowerCase"), cases.Lower))

	listToLocaleString := in.listToLocaleString()
	in.method(prototype("Array"), "toLocaleString", 0, listToLocaleString)
	in.method(prototype("Uint8Array").Prototype(), "toLocaleString", 0, listToLocaleString)
}

func (in *intl) numberToLocaleString(call goja.FunctionCall) goja.Value {
	var d number.Decimal
	switch value := call.This.Export().(type) {
	case int64:
		d = number.FromFloat(float64(value))
	case float64:
		d = number.FromFloat(value)
	case *big.Int:
		d, _ = number.Parse(value.String())
	default:
		in.typeError("toLocaleString was used on something that is not a number")
	}
	return in.text(in.newNumberFormat(call.Argument(0), call.Argument(1)).Parts(d))
}

func (in *intl) dateToLocaleString(use dateUse) native {
	return func(call goja.FunctionCall) goja.Value {
		if date, ok := call.This.(*goja.Object); !ok || date.ClassName() != "Date" {
			in.typeError("a toLocale method of Date was used on something that is not a Date")
		}
		instant, valid := call.This.Export().(time.Time)
		if !valid {
			return in.VM.ToValue("Invalid Date")
		}
		return in.text(in.newDateTimeFormat(call.Argument(0), call.Argument(1), use).Parts(instant))
	}
}

// withZoneName spells out the zone in parentheses, where goja writes an abbreviation.
func (in *intl) withZoneName(original goja.Value) native {
	return func(call goja.FunctionCall) goja.Value {
		text := in.call(original, call.This)
		instant, valid := call.This.Export().(time.Time)
		if !valid {
			return text
		}
		before, _, _ := strings.Cut(text.String(), " (")
		return in.VM.ToValue(before + " (" + datetime.LocalZone().EnglishName(instant) + ")")
	}
}

func (in *intl) thisString(call goja.FunctionCall) string {
	if goja.IsUndefined(call.This) || goja.IsNull(call.This) {
		in.typeError("a method of String was used on %s", call.This)
	}
	return toString(call.This)
}

func (in *intl) localeCompare() native {
	// A sort calls this many times with the same locale, and mostly without options.
	var last *collator
	var lastLocale goja.Value
	return func(call goja.FunctionCall) goja.Value {
		a, b := in.thisString(call), toString(call.Argument(0))
		locales, given := call.Argument(1), call.Argument(2)
		if _, mayChange := locales.(*goja.Object); mayChange || !goja.IsUndefined(given) {
			return in.VM.ToValue(in.newCollator(locales, given).Compare(a, b))
		}
		if last == nil || !locales.SameAs(lastLocale) {
			last, lastLocale = in.newCollator(locales, given), locales
		}
		return in.VM.ToValue(last.Compare(a, b))
	}
}

// ownCasing lists the languages whose upper and lower case differ from everyone else's.
var ownCasing = []string{"az", "el", "lt", "tr"}

func (in *intl) toLocaleCase(common goja.Value, caser func(language.Tag, ...cases.Option) cases.Caser) native {
	return func(call goja.FunctionCall) goja.Value {
		if tags := in.requestedTags(call.Argument(0)); len(tags) > 0 && slices.Contains(ownCasing, tags[0].language) {
			return in.VM.ToValue(caser(language.Make(tags[0].language)).String(in.thisString(call)))
		}
		return in.call(common, call.This)
	}
}

func (in *intl) listToLocaleString() native {
	var open []*goja.Object // a list that holds itself is empty there
	return func(call goja.FunctionCall) goja.Value {
		list := call.This.ToObject(in.VM)
		var out goja.StringBuilder
		length := list.Get("length")
		if length == nil || slices.Contains(open, list) {
			return out.String()
		}
		open = append(open, list)
		defer func() { open = open[:len(open)-1] }()
		for i := range length.ToInteger() {
			if i > 0 {
				out.WriteRune(',')
			}
			if item := list.Get(strconv.FormatInt(i, 10)); item != nil && !goja.IsUndefined(item) && !goja.IsNull(item) {
				text := in.call(item.ToObject(in.VM).Get("toLocaleString"), item, call.Argument(0), call.Argument(1))
				out.WriteUTF8String(toString(text))
			}
		}
		return out.String()
	}
}

func (in *intl) call(function, this goja.Value, args ...goja.Value) goja.Value {
	run, ok := goja.AssertFunction(function)
	if !ok {
		in.typeError("toLocaleString is not a function")
	}
	result, err := run(this, args...)
	realm.Must(err)
	return result
}
