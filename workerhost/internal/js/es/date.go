package es

import (
	"math"
	"time"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

const (
	msPerDay = 24 * 60 * 60 * 1000
	// maxTime is how many milliseconds a Date reaches on either side of 1970.
	maxTime = 8.64e15
)

// wallTime is what a calendar and a clock show: the year, the month from 0, the
// day, hour, minute, second and millisecond. A field may be out of its range.
type wallTime [7]float64

// inUTC returns the time value at which UTC shows w, or NaN.
func (w wallTime) inUTC() float64 {
	for i := range w {
		w[i] = math.Trunc(w[i])
	}
	months := w[0]*12 + w[1]
	if !(math.Abs(months) < 1e8) {
		return math.NaN()
	}
	first := time.Date(0, time.Month(months)+1, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
	return float64(first) + (w[2]-1)*msPerDay + (w[3]*3_600_000 + w[4]*60_000 + w[5]*1000 + w[6])
}

// inLocalZone returns the time value at which the local zone shows w, or NaN. Where
// the clocks skip or repeat w, ECMAScript takes the offset from before the change.
// time.Date, which goja uses, takes either.
func (w wallTime) inLocalZone() float64 {
	shown := w.inUTC()
	if !(math.Abs(shown) <= maxTime+msPerDay) {
		return math.NaN()
	}
	before, after := localOffset(shown-msPerDay), localOffset(shown+msPerDay)
	if before != after && localOffset(shown-before) != before && localOffset(shown-after) == after {
		return shown - after
	}
	return shown - before
}

func localOffset(ms float64) float64 {
	_, seconds := time.UnixMilli(int64(ms)).Zone()
	return float64(seconds) * 1000
}

// set takes the fields from first on from args.
func (w *wallTime) set(first int, args []goja.Value) {
	for i, arg := range args[:min(len(args), len(w)-first)] {
		w[first+i] = arg.ToFloat()
	}
}

// installDate takes over the two things that Date must not leave to goja: reading text, and finding the moment of a local time.
func installDate(r *realm.Realm, proxies *Proxies) {
	date := member(r.VM.GlobalObject(), "Date")
	prototype := member(date, "prototype")

	replace(r, date, "parse", 1, func(call goja.FunctionCall) goja.Value {
		return r.VM.ToValue(parseDate(call.Argument(0).String()))
	})

	setTime := builtIn(prototype, "setTime")
	for first, name := range []string{"setFullYear", "setMonth", "setDate", "setHours", "setMinutes", "setSeconds", "setMilliseconds"} {
		count := [...]int{3, 2, 1, 4, 3, 2, 1}[first]
		replace(r, prototype, name, count, func(call goja.FunctionCall) goja.Value {
			this, ok := call.This.(*goja.Object)
			if !ok || this.ClassName() != "Date" {
				r.Throw("TypeError", "Date.prototype."+name+" was used on something that is not a Date")
			}
			w := wallTime{1970, 0, 1}
			t, valid := this.Export().(time.Time)
			if valid {
				year, month, day := t.Date()
				hour, minute, second := t.Clock()
				w = wallTime{float64(year), float64(month - 1), float64(day), float64(hour), float64(minute), float64(second), float64(t.Nanosecond() / 1e6)}
			}
			w[first] = math.NaN()
			w.set(first, call.Arguments[:min(len(call.Arguments), count)])
			if !valid && first > 0 { // only a year revives an invalid date
				return goja.NaN()
			}
			return setTime(goja.FunctionCall{This: this, Arguments: []goja.Value{r.VM.ToValue(w.inLocalZone())}})
		})
	}

	// Local mean time has seconds, which Bun drops here.
	wrap(r, prototype, "getTimezoneOffset", func(offset native, call goja.FunctionCall) goja.Value {
		return r.VM.ToValue(math.Trunc(offset(call).ToFloat()) + 0)
	})

	construct, _ := goja.AssertConstructor(date)
	proxies.StandIn(date, goja.ProxyTrapConfig{
		Construct: func(_ *goja.Object, args []goja.Value, newTarget *goja.Object) *goja.Object {
			if len(args) > 1 {
				w := wallTime{0, 0, 1}
				w.set(0, args)
				if w[0] > -1 && w[0] < 100 {
					w[0] = 1900 + math.Trunc(w[0])
				}
				args = []goja.Value{r.VM.ToValue(w.inLocalZone())}
			} else if len(args) == 1 && goja.IsString(args[0]) {
				args = []goja.Value{r.VM.ToValue(parseDate(args[0].String()))}
			}
			made, err := construct(newTarget, args...)
			realm.Must(err)
			return made
		},
	})
}
