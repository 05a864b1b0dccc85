package mathfn

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// taylor sums x^n/n! for n = first, first+step and so on, with signs that alternate when step is 2.
func taylor(x float64, first, step int) float64 {
	number := func(f float64) *big.Float { return new(big.Float).SetPrec(300).SetFloat64(f) }
	total, term := number(0), number(1)
	for n := range 200 {
		if n >= first && (n-first)%step == 0 {
			total.Add(total, term)
			if step == 2 {
				term.Neg(term)
			}
		}
		term.Mul(term, number(x)).Quo(term, number(float64(n+1)))
	}
	nearest, _ := total.Float64()
	return nearest
}

func TestResultsAreTheNearestFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		x := math.Ldexp(random.Float64()*40-20, -random.IntN(8))
		if got, want := [3]float64{sin(x), cos(x), exp(x)}, [3]float64{taylor(x, 1, 2), taylor(x, 0, 2), taylor(x, 0, 1)}; got != want {
			t.Errorf("sin, cos and exp of %v: got %v, want %v", x, got, want)
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	for name, f := range map[string]func(float64) float64{"sin": sin, "atan": atan, "exp": exp, "log": log} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f(1.234)
			}
		})
	}
}
