package mathfn

import "math"

var ln2 = wide{math.Ln2, 0x1.abc9e3b39803fp-56}

// expMinusOne is for |x| < 0.35.
func expMinusOne(x wide) wide { return series(x, 1, 1).mul(x) }

func wideExp(x wide) float64 {
	if !(math.Abs(x.hi) < 800) {
		return math.Exp(x.hi)
	}
	twos := math.Round(x.hi / math.Ln2)
	return math.Ldexp(expMinusOne(x.add(ln2.mul(of(-twos)))).add(of(1)).hi, int(twos))
}

func exp(x float64) float64 { return wideExp(of(x)) }

func hasLog(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// wideLog improves Go's logarithm by one step of Newton's method.
func wideLog(x float64) wide {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = 2*fraction, twos-1
	}
	guess := math.Log(fraction)
	step := expMinusOne(of(-guess)).mul(of(fraction)).add(of(fraction - 1))
	return sum(guess, step.hi).add(ln2.mul(of(float64(twos))))
}

func log(x float64) float64 {
	if !hasLog(x) {
		return math.Log(x)
	}
	return wideLog(x).hi
}

func log2(x float64) float64 {
	if !hasLog(x) {
		return math.Log(x)
	}
	return wideLog(x).div(ln2).hi
}

// log10 rounds its steps as other engines do, which is exact for the powers of ten.
func log10(x float64) float64 {
	// The first part of log10(2) is short enough for its multiples to be exact.
	const head, rest = 0x1.34413509f6p-2, math.Ln2/math.Ln10 - 0x1.34413509f6p-2
	if !hasLog(x) {
		return math.Log(x)
	}
	fraction, twos := math.Frexp(x)
	if twos > 0 {
		fraction, twos = 2*fraction, twos-1
	}
	return float64(float64(twos)*rest) + float64(math.Log10E*log(fraction)) + float64(twos)*head
}

func pow(x, y float64) float64 {
	whole := y == math.Trunc(y)
	switch {
	case math.IsNaN(y), math.IsInf(y, 0) && math.Abs(x) == 1:
		return math.NaN()
	// Bun multiplies out small whole powers just as Go does, and so does goja's ** operator.
	case whole && y >= 0 && y <= 1000, !hasLog(math.Abs(x)), math.Abs(y) > 0x1p900, x < 0 && !whole:
		return math.Pow(x, y)
	}
	size := wideExp(wideLog(math.Abs(x)).mul(of(y)))
	if x < 0 && math.Mod(y, 2) != 0 {
		return -size
	}
	return size
}

// cbrt improves Go's cube root by one step of Newton's method.
func cbrt(x float64) float64 {
	root := math.Cbrt(x)
	if size := math.Abs(x); !(size > 0x1p-900 && size < 0x1p900) {
		return root
	}
	return root - product(root, root).mul(of(root)).add(of(-x)).hi/(3*root*root)
}
