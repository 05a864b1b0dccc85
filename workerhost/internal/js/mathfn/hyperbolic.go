package mathfn

import "math"

// The hyperbolic functions take the steps that C libraries take, so that they round alike.
// Go's own are right outside the ranges below.

func sinh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 1:
		t := math.Expm1(size)
		return math.Copysign(0.5*(2*t-t*t/(t+1)), x)
	case size < 22:
		t := math.Expm1(size)
		return math.Copysign(0.5*(t+t/(t+1)), x)
	default:
		return math.Copysign(halfExp(size), x)
	}
}

func cosh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < math.Ln2/2:
		t := math.Expm1(size)
		return 1 + t*t/(2*(1+t))
	case size < 22:
		t := exp(size)
		return 0.5*t + 0.5/t
	default:
		return halfExp(size)
	}
}

// halfExp stays finite a little longer than exp does.
func halfExp(x float64) float64 {
	if whole := exp(x); !math.IsInf(whole, 0) {
		return 0.5 * whole
	}
	root := exp(x / 2)
	return 0.5 * root * root
}

func tanh(x float64) float64 {
	if size := math.Abs(x); !(size < 1) {
		return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
	}
	t := math.Expm1(-2 * math.Abs(x))
	return math.Copysign(t/(t+2), x)
}

func asinh(x float64) float64 {
	if size := math.Abs(x); size > 2 && size < 1<<28 {
		return math.Copysign(log(2*size+1/(math.Sqrt(float64(x*x)+1)+size)), x)
	}
	return math.Asinh(x)
}

func acosh(x float64) float64 {
	if x > 2 && x < 1<<28 {
		return log(2*x - 1/(x+math.Sqrt(float64(x*x)-1)))
	}
	return math.Acosh(x)
}
