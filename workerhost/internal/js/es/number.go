package es

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installNumber corrects how text becomes a number, and how a fraction is written in another radix.
func installNumber(r *realm.Realm, proxies *Proxies) {
	global := r.VM.GlobalObject()
	class := member(global, "Number")
	corrected := func(arguments []goja.Value) []goja.Value {
		if len(arguments) == 0 {
			return arguments
		}
		if text, ok := arguments[0].(goja.String); ok {
			if number, misread := misreadNumber(text); misread {
				return []goja.Value{r.VM.ToValue(number)}
			}
		}
		return arguments
	}
	for _, name := range []string{"isNaN", "isFinite"} {
		wrap(r, global, name, func(original native, call goja.FunctionCall) goja.Value {
			call.Arguments = corrected(call.Arguments)
			return original(call)
		})
	}
	convert := class.Export().(native)
	construct, _ := goja.AssertConstructor(class)
	proxies.StandIn(class, goja.ProxyTrapConfig{
		Apply: func(_ *goja.Object, this goja.Value, arguments []goja.Value) goja.Value {
			return convert(goja.FunctionCall{This: this, Arguments: corrected(arguments)})
		},
		Construct: func(_ *goja.Object, arguments []goja.Value, newTarget *goja.Object) *goja.Object {
			made, err := construct(newTarget, corrected(arguments)...)
			realm.Must(err)
			return made
		},
	})

	prototype := member(class, "prototype")
	valueOf := builtIn(prototype, "valueOf")
	wrap(r, prototype, "toString", func(toString native, call goja.FunctionCall) goja.Value {
		if goja.IsUndefined(call.Argument(0)) {
			return toString(call)
		}
		if !goja.IsNumber(call.This) {
			call.This = valueOf(call)
		}
		number, radix := call.This.ToFloat(), call.Argument(0).ToInteger()
		if number == math.Trunc(number) || math.IsNaN(number) || radix == 10 || radix < 2 || radix > 36 {
			return toString(call)
		}
		return r.VM.ToValue(fractionText(number, radix))
	})
}

// misreadNumber finds the texts that goja reads as Go does: it takes a sign after 0x, 0o or 0b, and loses that of -00.
func misreadNumber(text goja.String) (right float64, misread bool) {
	if text.Length() < len("-00") {
		return 0, false
	}
	if first := text.CharAt(0); '1' <= first && first <= '9' {
		return 0, false
	}
	digits := strings.TrimFunc(text.String(), func(c rune) bool { return c <= ' ' || c > '~' })
	if len(digits) > 2 && digits[0] == '0' && strings.IndexByte("xXoObB", digits[1]) >= 0 && (digits[2] == '-' || digits[2] == '+') {
		return math.NaN(), true
	}
	if strings.HasPrefix(digits, "-00") && text.ToNumber().ToFloat() == 0 {
		return math.Copysign(0, -1), true
	}
	return 0, false
}

// fractionText writes digits until the text is nearer to the number than to its neighbours. The
// standard leaves the last digit open. Like Bun, and unlike goja, this rounds a tie to even.
func fractionText(number float64, radix int64) string {
	size := math.Abs(number)
	whole, fraction := math.Modf(size)
	above, below := math.Nextafter(size, math.Inf(1))-size, size-math.Nextafter(size, 0)
	_, exponent := math.Frexp(below)
	shift := 2 - exponent // in units of half the smaller gap, all is whole
	scaled := func(value float64, shift int) *big.Int {
		return new(big.Int).SetBits(make([]big.Word, 0, 4)).SetInt64(int64(math.Ldexp(value, shift)))
	}
	rest, upward, downward := scaled(fraction, shift), scaled(above, shift-1), scaled(below, shift-1)
	half := new(big.Int).Lsh(big.NewInt(1), uint(shift-1))
	one, base, scratch := new(big.Int).Lsh(half, 1), big.NewInt(radix), new(big.Int)

	digits := make([]int64, 0, 64)
	isOdd := int64(whole)&1 == 1
	for {
		if order := rest.Cmp(half); order > 0 || order == 0 && isOdd {
			if scratch.Add(rest, upward).Cmp(one) > 0 {
				for digits[len(digits)-1] == radix-1 {
					digits = digits[:len(digits)-1]
				}
				digits[len(digits)-1]++
				break
			}
		} else if rest.Cmp(downward) < 0 {
			break
		}
		scratch.Rsh(rest.Mul(rest, base), uint(shift))
		digit := scratch.Int64()
		rest.Sub(rest, scratch.Lsh(scratch, uint(shift)))
		digits = append(digits, digit)
		isOdd = (digit&1 == 1) != (isOdd && radix&1 == 1)
		upward.Mul(upward, base)
		downward.Mul(downward, base)
	}

	text := append(strconv.AppendInt(make([]byte, 0, 80), int64(whole), int(radix)), '.')
	for _, digit := range digits {
		text = append(text, "0123456789abcdefghijklmnopqrstuvwxyz"[digit])
	}
	if number < 0 {
		text = slices.Insert(text, 0, '-')
	}
	return string(text)
}
