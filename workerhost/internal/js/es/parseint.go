package es

import (
	"math"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installParseInt rounds long decimal numbers once. goja rounds after every digit.
func installParseInt(r *realm.Realm) {
	global := r.VM.GlobalObject()
	wrap(r, global, "parseInt", func(parseInt native, call goja.FunctionCall) goja.Value {
		result := parseInt(call)
		rough := result.ToFloat()
		text, isString := call.Argument(0).(goja.String)
		if !isString || math.IsNaN(rough) || math.Abs(rough) < 1<<53 {
			return result
		}
		digits := strings.TrimLeftFunc(text.String(), func(c rune) bool { return !isDigit(c) })
		digits = digits[:len(digits)-len(strings.TrimLeftFunc(digits, isDigit))]
		exact, _ := strconv.ParseFloat(digits, 64)
		if radix := call.Argument(1).ToInteger(); radix != 10 && radix != 0 || exact == 0 { // 0 is the start of 0x
			return result
		}
		return r.VM.ToValue(math.Copysign(exact, rough))
	})
	realm.Must(member(global, "Number").Set("parseInt", global.Get("parseInt")))
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }
