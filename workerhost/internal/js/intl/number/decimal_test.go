package number

import (
	"fmt"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestRoundingAgreesWithExactArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{1,12}\.[0-9]{1,8}`).Draw(t, "number")
		places := rapid.IntRange(0, 6).Draw(t, "places")
		increment := rapid.SampledFrom([]int{1, 2, 5, 25, 250, 2000, 5000}).Draw(t, "increment")

		exact, _ := new(big.Rat).SetString(text)
		step, _ := new(big.Rat).SetString(fmt.Sprintf("%de-%d", increment, places))
		want, _ := new(big.Rat).SetString(exact.Quo(exact, step).FloatString(0)) // which rounds halves away from zero
		want.Mul(want, step).Abs(want)

		d, _ := Parse(text)
		n := Digits{MinInteger: 1, MinFraction: places, MaxFraction: places, Increment: increment, Mode: "halfExpand", Priority: "auto"}.apply(d)
		got := n.whole
		if places > 0 {
			got += "." + n.fraction
		}
		if got != want.FloatString(places) {
			t.Errorf("got %s, want %s", got, want.FloatString(places))
		}
	})
}
