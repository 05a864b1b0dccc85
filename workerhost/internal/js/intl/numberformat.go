package intl

import (
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/number"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

type numberFormat struct {
	*number.Format
	locale locale
	bound  goja.Value
}

func (in *intl) defineNumberFormat(namespace *goja.Object) {
	c := defineClass(in, namespace, "NumberFormat", in.newNumberFormat)
	c.supports(hasTables)
	c.formatsBound(func(f *numberFormat) *goja.Value { return &f.bound }, func(f *numberFormat, call goja.FunctionCall) parts.List {
		return f.Parts(in.decimal(call.Argument(0)))
	})
	c.formats("formatRange", 2, func(f *numberFormat, call goja.FunctionCall) parts.List { return f.Range(in.decimalRange(call)) })
	c.method("resolvedOptions", 0, func(f *numberFormat, _ goja.FunctionCall) goja.Value {
		var grouping any = f.Grouping
		if f.Grouping == "" {
			grouping = false
		}
		return in.record(slices.Concat(
			[]any{
				"locale", f.locale.String(), "numberingSystem", "latn", "style", f.Style, "currency", f.Currency,
				"currencyDisplay", f.CurrencyDisplay, "currencySign", f.CurrencySign, "unit", f.Unit, "unitDisplay", f.UnitDisplay,
			},
			digitEntries(f.Digits),
			[]any{"useGrouping", grouping, "notation", f.Notation, "compactDisplay", f.CompactDisplay, "signDisplay", f.SignDisplay},
			roundingEntries(f.Digits),
		)...)
	})
}

func (in *intl) newNumberFormat(locales, given goja.Value) *numberFormat {
	l, o := in.resolve(locales, hasTables), in.options(given)
	o.latinDigits(&l)
	format := number.Options{Locale: l.tables, Style: o.choice("style", "decimal", "decimal", "percent", "currency", "unit")}
	o.readCurrency(&format)
	o.readUnit(&format)
	format.Notation = o.choice("notation", "standard", "standard", "scientific", "engineering", "compact")
	minFraction, maxFraction := 0, 3
	if format.Style == "percent" {
		maxFraction = 0
	} else if format.Style == "currency" && format.Notation == "standard" {
		minFraction = currencyDigits(format.Currency)
		maxFraction = minFraction
	}
	compact := format.Notation == "compact"
	format.Digits = o.digits(minFraction, maxFraction, compact)
	format.Grouping = "auto"
	if display := o.choice("compactDisplay", "short", "short", "long"); compact {
		format.CompactDisplay, format.Grouping = display, "min2"
	}
	format.Grouping = o.grouping(format.Grouping)
	format.SignDisplay = o.choice("signDisplay", "auto", "auto", "never", "always", "exceptZero", "negative")
	return &numberFormat{Format: number.New(format), locale: l}
}

func currencyDigits(code string) int {
	if count, unusual := cldr.CurrencyDigits.Get()[code]; unusual {
		return count
	}
	return 2
}

func (o options) readCurrency(format *number.Options) {
	code, given := o.text("currency")
	if given && !madeOf(strings.ToLower(code), letters, 3, 3) {
		o.rangeError(`currency must be a code of three letters such as "EUR", not %q`, code)
	}
	display := o.choice("currencyDisplay", "symbol", "code", "symbol", "narrowSymbol", "name")
	sign := o.choice("currencySign", "standard", "standard", "accounting")
	if format.Style != "currency" {
		return
	}
	if !given {
		o.typeError(`style "currency" needs the option currency`)
	}
	format.Currency, format.CurrencyDisplay, format.CurrencySign = strings.ToUpper(code), display, sign
}

func (o options) readUnit(format *number.Options) {
	unit, given := o.text("unit")
	if given && !number.IsUnit(unit) {
		o.rangeError(`unsupported unit %q: Intl.supportedValuesOf("unit") lists the units, and "-per-" joins two`, unit)
	}
	display := o.choice("unitDisplay", "short", "short", "narrow", "long")
	if format.Style != "unit" {
		return
	}
	if !given {
		o.typeError(`style "unit" needs the option unit`)
	}
	format.Unit, format.UnitDisplay = unit, display
}

func (o options) grouping(fallback string) string {
	value := o.get("useGrouping")
	switch {
	case value == nil:
		return fallback
	case !value.ToBoolean():
		return ""
	case value.Export() == true:
		return "always"
	case value.String() == "true" || value.String() == "false":
		return fallback
	}
	return o.oneOf("useGrouping", value.String(), []string{"min2", "auto", "always"})
}

var roundingIncrements = []int{1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000}

// digits reads the options for rounding, as SetNumberFormatDigitOptions does.
func (o options) digits(minFraction, maxFraction int, compact bool) number.Digits {
	const unset = -1
	d := number.Digits{
		MinInteger:    o.integer("minimumIntegerDigits", 1, 21, 1),
		Increment:     o.integer("roundingIncrement", 1, 5000, 1),
		Mode:          o.choice("roundingMode", "halfExpand", "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfExpand", "halfTrunc", "halfEven"),
		Priority:      o.choice("roundingPriority", "auto", "auto", "morePrecision", "lessPrecision"),
		TrailingZeros: o.choice("trailingZeroDisplay", "auto", "auto", "stripIfInteger"),
	}
	if !slices.Contains(roundingIncrements, d.Increment) {
		o.rangeError("roundingIncrement must be one of %v, not %d", roundingIncrements, d.Increment)
	}
	if d.Increment != 1 {
		maxFraction = minFraction
	}
	hasFraction := o.get("minimumFractionDigits") != nil || o.get("maximumFractionDigits") != nil
	hasSignificant := o.get("minimumSignificantDigits") != nil || o.get("maximumSignificantDigits") != nil
	both := d.Priority != "auto"
	if both || hasSignificant {
		d.MinSignificant = o.integer("minimumSignificantDigits", 1, 21, 1)
		d.MaxSignificant = o.integer("maximumSignificantDigits", d.MinSignificant, 21, 21)
	}
	switch {
	case both || !hasSignificant && (hasFraction || !compact):
		least := o.integer("minimumFractionDigits", 0, 100, unset)
		d.MaxFraction = o.integer("maximumFractionDigits", max(least, 0), 100, max(maxFraction, least))
		if d.MinFraction = least; least == unset {
			d.MinFraction = min(minFraction, d.MaxFraction)
		}
	case !hasSignificant:
		d.MinSignificant, d.MaxSignificant, d.Priority = 1, 2, "morePrecision"
	}
	if d.Increment != 1 && d.MaxSignificant != 0 {
		o.typeError("roundingIncrement cannot be used with significant digits")
	}
	if d.Increment != 1 && d.MinFraction != d.MaxFraction {
		o.rangeError("roundingIncrement needs equal minimumFractionDigits and maximumFractionDigits")
	}
	return d
}

func digitEntries(d number.Digits) []any {
	entries := []any{"minimumIntegerDigits", d.MinInteger}
	if d.MaxSignificant == 0 || d.Priority != "auto" {
		entries = append(entries, "minimumFractionDigits", d.MinFraction, "maximumFractionDigits", d.MaxFraction)
	}
	if d.MaxSignificant != 0 {
		entries = append(entries, "minimumSignificantDigits", d.MinSignificant, "maximumSignificantDigits", d.MaxSignificant)
	}
	return entries
}

func roundingEntries(d number.Digits) []any {
	return []any{"roundingIncrement", d.Increment, "roundingMode", d.Mode, "roundingPriority", d.Priority, "trailingZeroDisplay", d.TrailingZeros}
}

// decimal converts a value to a number. A BigInt or a decimal string keeps all its digits.
func (in *intl) decimal(value goja.Value) number.Decimal {
	value = in.primitive(value)
	if goja.IsBigInt(value) {
		d, _ := number.Parse(value.String())
		return d
	}
	float := value.ToFloat()
	if goja.IsString(value) && float != 0 && !math.IsInf(float, 0) {
		if d, ok := number.Parse(strings.TrimSpace(value.String())); ok {
			return d
		}
	}
	return number.FromFloat(float)
}

// primitive converts an object as arithmetic does, but stops at a string or a BigInt. That keeps the digits of a decimal library's numbers.
func (in *intl) primitive(value goja.Value) goja.Value {
	object, ok := value.(*goja.Object)
	if !ok {
		return value
	}
	for _, method := range []goja.Value{object.GetSymbol(goja.SymToPrimitive), object.Get("valueOf"), object.Get("toString")} {
		if convert, ok := goja.AssertFunction(method); ok {
			result, err := convert(object, in.VM.ToValue("number"))
			realm.Must(err)
			if _, isObject := result.(*goja.Object); !isObject {
				return result
			}
		}
	}
	return value
}

func (in *intl) decimalRange(call goja.FunctionCall) (from, to number.Decimal) {
	in.needBothEnds(call)
	if from, to = in.decimal(call.Argument(0)), in.decimal(call.Argument(1)); from.IsNaN() || to.IsNaN() {
		in.rangeError("a range cannot start or end at NaN")
	}
	return from, to
}

func (in *intl) needBothEnds(call goja.FunctionCall) {
	if goja.IsUndefined(call.Argument(0)) || goja.IsUndefined(call.Argument(1)) {
		in.typeError("a range needs both a start and an end")
	}
}
