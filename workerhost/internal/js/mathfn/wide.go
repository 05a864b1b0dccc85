package mathfn

import "math"

// wide is the sum of a float and a much smaller one, which together hold about 106 bits.
type wide struct{ hi, lo float64 }

func of(x float64) wide { return wide{hi: x} }

// sum is exact.
func sum(a, b float64) wide {
	hi := a + b
	fromB := hi - a
	return wide{hi, (a - (hi - fromB)) + (b - fromB)}
}

// product is exact. The conversion keeps the compiler from fusing it into a later addition.
func product(a, b float64) wide {
	hi := float64(a * b)
	return wide{hi, math.FMA(a, b, -hi)}
}

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+a.lo+b.lo)
}

func (a wide) mul(b wide) wide {
	p := product(a.hi, b.hi)
	return sum(p.hi, p.lo+a.hi*b.lo+a.lo*b.hi)
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return sum(q, a.add(b.mul(of(-q))).hi/b.hi)
}

func (a wide) sqrt() wide {
	root := math.Sqrt(a.hi)
	if root == 0 {
		return wide{}
	}
	return sum(root, a.add(product(-root, root)).hi/(2*root))
}

// series sums the terms 1/(first)!, x/(first+step)!, x²/(first+2·step)! and so on, as far as they matter for |x| < 0.7.
func series(x wide, first, step int) wide {
	// The terms up to 1/exact! have whole coefficients once they are scaled by exact!.
	// The rest are so small that plain floats do.
	exact := first + 8
	tail := 0.0
	for n := exact + 14; n > exact; n -= step {
		tail = (1 + tail) * x.hi / falling(n, step)
	}
	total, scale := sum(1, tail), 1.0
	for n := exact; n > first; n -= step {
		scale *= falling(n, step)
		total = total.mul(x).add(of(scale))
	}
	return total.div(of(scale))
}

// falling returns n!/(n-step)!, for a step of 1 or 2.
func falling(n, step int) float64 {
	if step == 2 {
		return float64(n * (n - 1))
	}
	return float64(n)
}
