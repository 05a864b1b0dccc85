package mathfn

import "math"

// π/2 as the sum of three floats.
const (
	halfPi1 = 0x1.921fb54442d18p0
	halfPi2 = 0x1.1a62633145c07p-54
	halfPi3 = -0x1.f1976b7ed8fbcp-110
)

// reducible reports whether those are enough for an angle. Zero, NaN and the infinities are Go's to answer too.
func reducible(x float64) bool { return x != 0 && math.Abs(x) < 1<<45 }

// shiftedSin returns the sine of x plus some quarter turns.
func shiftedSin(x float64, quarters int64) wide {
	turns := math.Round(x * (2 / math.Pi))
	whole := product(-turns, halfPi1)
	r := sum(x+whole.hi, whole.lo).add(product(-turns, halfPi2)).add(of(-turns * halfPi3))
	quarters += int64(turns)
	var y wide
	if minusSquare := r.mul(r).neg(); quarters&1 == 0 {
		y = series(minusSquare, 1, 2).mul(r)
	} else {
		y = series(minusSquare, 0, 2)
	}
	if quarters&2 != 0 {
		return y.neg()
	}
	return y
}

func sin(x float64) float64 {
	if !reducible(x) {
		return math.Sin(x)
	}
	return shiftedSin(x, 0).hi
}

func cos(x float64) float64 {
	if !reducible(x) {
		return math.Cos(x)
	}
	return shiftedSin(x, 1).hi
}

func tan(x float64) float64 {
	if !reducible(x) {
		return math.Tan(x)
	}
	return shiftedSin(x, 0).div(shiftedSin(x, 1)).hi
}

// angle improves Go's angle of a point by the angle that is left after turning the point back by it.
func angle(y, x wide) float64 {
	guess := math.Atan2(y.hi, x.hi)
	if !moderate(y.hi) || !moderate(x.hi) {
		return guess
	}
	sine, cosine := shiftedSin(guess, 0), shiftedSin(guess, 1)
	return guess + y.mul(cosine).add(x.mul(sine).neg()).hi/(x.hi*cosine.hi+y.hi*sine.hi)
}

// moderate reports whether products of x neither overflow nor vanish.
func moderate(x float64) bool { return math.Abs(x) > 0x1p-400 && math.Abs(x) < 0x1p400 }

// otherLeg returns √(1 - x²).
func otherLeg(x float64) wide { return sum(1, -x).mul(sum(1, x)).sqrt() }

func asin(x float64) float64     { return angle(of(x), otherLeg(x)) }
func acos(x float64) float64     { return angle(otherLeg(x), of(x)) }
func atan(x float64) float64     { return angle(of(x), of(1)) }
func atan2(y, x float64) float64 { return angle(of(y), of(x)) }

func hypot(sides []float64) float64 {
	longest := 0.0
	for _, side := range sides {
		if math.IsInf(side, 0) {
			return math.Inf(1)
		}
		longest = max(longest, math.Abs(side))
	}
	if len(sides) > 2 && longest > 0 { // rounded step by step, as in Bun
		total := 0.0
		for _, side := range sides {
			total += float64((side / longest) * (side / longest))
		}
		return longest * math.Sqrt(total)
	}
	_, scale := math.Frexp(longest)
	var squares wide
	for _, side := range sides {
		side = math.Ldexp(side, -scale)
		squares = squares.add(product(side, side))
	}
	return math.Ldexp(squares.sqrt().hi, scale)
}
