package schema

import (
	"bytes"
	"cmp"
	"math"
	"math/big"
	"strconv"
)

// maxPlainDigits is where JavaScript starts to write an exponent.
const maxPlainDigits = 21

// decimal is the exact number 0.digits × 10^point. The digits neither start nor end with 0, and zero has none.
type decimal struct {
	digits   []byte
	point    int64
	negative bool
}

// parseDecimal reads a JSON number, and keeps its digits in buffer.
func parseDecimal(literal, buffer []byte) decimal {
	d := decimal{digits: buffer, negative: literal[0] == '-'}
	if d.negative {
		literal = literal[1:]
	}
	inFraction := false
	for i, char := range literal {
		if char|0x20 == 'e' {
			exponent, _ := strconv.ParseInt(string(literal[i+1:]), 10, 60) // past its range it gives the nearest
			d.point += exponent
			break
		}
		switch {
		case char == '.':
			inFraction = true
			continue
		case char == '0' && len(d.digits) == 0:
			d.point--
		default:
			d.digits = append(d.digits, char)
		}
		if !inFraction {
			d.point++
		}
	}
	if d.digits = bytes.TrimRight(d.digits, "0"); len(d.digits) == 0 {
		return decimal{}
	}
	return d
}

// scale is the power of ten of the last digit.
func (d decimal) scale() int64    { return d.point - int64(len(d.digits)) }
func (d decimal) isInteger() bool { return d.scale() >= 0 }

func (d decimal) sign() int {
	if d.negative {
		return -1
	}
	return min(len(d.digits), 1)
}

func (d decimal) compare(other decimal) int {
	switch sign := d.sign(); {
	case sign != other.sign():
		return cmp.Compare(sign, other.sign())
	case d.point != other.point:
		return sign * cmp.Compare(d.point, other.point)
	default:
		return sign * bytes.Compare(d.digits, other.digits)
	}
}

// isMultipleOf goes by decimal digits, so 0.07 is a multiple of 0.01. The divisor is not zero.
func (d decimal) isMultipleOf(divisor decimal) bool {
	if d.sign() == 0 {
		return true
	}
	// Further zeros would only add factors of 2 and 5, of which the divisor has no more than this.
	zeros := min(d.scale()-divisor.scale(), 4*int64(len(divisor.digits)))
	if zeros < 0 {
		return false
	}
	const fitsWord = 18
	if len(divisor.digits) > fitsWord {
		a, _ := new(big.Int).SetString(string(d.digits)+string(bytes.Repeat([]byte("0"), int(zeros))), 10)
		b, _ := new(big.Int).SetString(string(divisor.digits), 10)
		return a.Mod(a, b).Sign() == 0
	}
	modulus, _ := strconv.ParseUint(string(divisor.digits), 10, 64)
	var rest uint64
	for _, digit := range d.digits {
		rest = (rest*10 + uint64(digit-'0')) % modulus
	}
	for range zeros {
		rest = rest * 10 % modulus
	}
	return rest == 0
}

// count is for an integer that is not negative. A huge one is cut down to what no text can reach.
func (d decimal) count() int {
	if d.point > 9 {
		return math.MaxInt32
	}
	count, _ := strconv.Atoi(d.String())
	return count
}

// format appends the number in plain digits, unless that takes a long run of zeros.
func (d decimal) format(out []byte) []byte {
	if d.negative {
		out = append(out, '-')
	}
	const zeros = "000000000000000000000"
	switch {
	case len(d.digits) == 0:
		return append(out, '0')
	case d.point > maxPlainDigits && d.scale() > 6 || d.point < -12:
		out = append(out, d.digits[0])
		if len(d.digits) > 1 {
			out = append(append(out, '.'), d.digits[1:]...)
		}
		return strconv.AppendInt(append(out, 'e'), d.point-1, 10)
	case d.isInteger():
		return append(append(out, d.digits...), zeros[:d.scale()]...)
	case d.point > 0:
		return append(append(append(out, d.digits[:d.point]...), '.'), d.digits[d.point:]...)
	}
	return append(append(append(out, "0."...), zeros[:-d.point]...), d.digits...)
}

func (d decimal) String() string { return string(d.format(nil)) }
