package number

import (
	"math"
	"strconv"
	"strings"
)

// Decimal is an exact decimal number, an infinity or NaN.
type Decimal struct {
	negative, infinite, nan bool
	// The value is 0.digits × 10^point. digits has no zero at either end, and is empty for zero.
	digits string
	point  int
}

// FromFloat returns the shortest decimal that reads back as f, which is the one that JavaScript prints.
func FromFloat(f float64) Decimal {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Decimal{negative: f < 0, infinite: math.IsInf(f, 0), nan: math.IsNaN(f)}
	}
	d, _ := Parse(strconv.FormatFloat(f, 'e', -1, 64))
	return d
}

// Parse reads a number such as "-12.5e3" with all its digits.
func Parse(text string) (d Decimal, ok bool) {
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(text[at+1:], 10, 32)
		if err != nil {
			return d, false
		}
		text, d.point = text[:at], int(exponent)
	}
	if text, d.negative = strings.CutPrefix(text, "-"); !d.negative {
		text = strings.TrimPrefix(text, "+")
	}
	whole, fraction, _ := strings.Cut(text, ".")
	all := whole + fraction
	if all == "" || strings.Trim(all, "0123456789") != "" {
		return d, false
	}
	return d.withDigits(all, d.point+len(whole)), true
}

// IsNaN reports whether d is not a number.
func (d Decimal) IsNaN() bool { return d.nan }

func (d Decimal) finite() bool { return !d.infinite && !d.nan }

func (d Decimal) withDigits(digits string, point int) Decimal {
	significant := strings.TrimLeft(digits, "0")
	d.digits, d.point = strings.TrimRight(significant, "0"), point-(len(digits)-len(significant))
	if d.digits == "" {
		d.point = 1
	}
	return d
}

// magnitude is the power of ten of the first digit.
func (d Decimal) magnitude() int { return d.point - 1 }

func (d Decimal) timesTenTo(power int) Decimal { return d.withDigits(d.digits, d.point+power) }

// split returns the digits before and after the place of 10^power. Either may be empty.
func (d Decimal) split(power int) (before, after string) {
	switch at := d.point - power; {
	case d.digits == "":
		return "", ""
	case at <= 0:
		return "", zeros(-at) + d.digits
	case at >= len(d.digits):
		return d.digits + zeros(at-len(d.digits)), ""
	default:
		return d.digits[:at], d.digits[at:]
	}
}

func zeros(count int) string { return strings.Repeat("0", max(count, 0)) }

// round rounds to a multiple of increment × 10^power. The increment divides 10,000.
func (d Decimal) round(power, increment int, mode string) Decimal {
	kept, dropped := d.split(power)
	// Five digits decide both the remainder and whether the quotient is even.
	kept = "000000" + kept
	head := []byte(kept[:len(kept)-5])
	tail, _ := strconv.Atoi(kept[len(head):])
	remainder := tail % increment
	if remainder == 0 && dropped == "" {
		return d
	}
	half := strconv.Itoa(10000+increment/2) + strings.Repeat("5", increment%2)
	againstHalf := strings.Compare(strconv.Itoa(10000+remainder)+dropped, half)
	tail -= remainder
	if d.roundsAway(mode, againstHalf, tail/increment%2 == 1) {
		tail += increment
	}
	for i, carry := len(head)-1, tail >= 100000; carry; i-- {
		carry = head[i] == '9'
		head[i] = '0' + (head[i]-'0'+1)%10
	}
	return d.withDigits(string(head)+strconv.Itoa(100000 + tail%100000)[1:], len(kept)+power)
}

func (d Decimal) roundsAway(mode string, againstHalf int, odd bool) bool {
	if strings.HasPrefix(mode, "half") && againstHalf != 0 {
		return againstHalf > 0
	}
	switch mode {
	case "ceil", "halfCeil":
		return !d.negative
	case "floor", "halfFloor":
		return d.negative
	case "trunc", "halfTrunc":
		return false
	case "halfEven":
		return odd
	}
	return true
}

// Digits says how to round and pad a number. Its values are those of Intl's options.
type Digits struct {
	MinInteger               int
	MinFraction, MaxFraction int
	// MaxSignificant is zero when only the fraction digits count.
	MinSignificant, MaxSignificant int
	Increment                      int
	Mode, Priority, TrailingZeros  string
}

// rounded is a finite number with the digits that it is written with.
type rounded struct {
	Decimal
	whole, fraction string
}

func (o Digits) apply(d Decimal) rounded {
	significant := o.MaxSignificant > 0
	if o.Priority != "auto" {
		finer := d.round(d.point-o.MaxSignificant, 1, o.Mode).point-o.MaxSignificant <= -o.MaxFraction
		significant = finer == (o.Priority == "morePrecision")
	}
	minFraction := o.MinFraction
	if significant {
		d = d.round(d.point-o.MaxSignificant, 1, o.Mode)
		minFraction = o.MinSignificant - d.point
	} else {
		d = d.round(-o.MaxFraction, o.Increment, o.Mode)
	}
	whole, fraction := d.split(0)
	if fraction != "" || o.TrailingZeros != "stripIfInteger" {
		fraction += zeros(minFraction - len(fraction))
	}
	return rounded{d, zeros(o.MinInteger-len(whole)) + whole, fraction}
}
