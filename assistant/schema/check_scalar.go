package schema

func (c *checker) checkNumber(r *numberRules, at int) bool {
	var buffer [32]byte
	literal := c.raw(at)
	number, ok := parseDecimal(literal, buffer[:0]), true
	c.spend(2 + len(literal)/4)
	for _, b := range r.bounds {
		if side := number.compare(b.limit); side != b.side && (side != 0 || b.exclusive) {
			ok = c.fail(at, b.String)
		}
	}
	if r.multipleOf != nil {
		digits := len(number.digits) + 4*len(r.multipleOf.digits)
		c.spend(digits + digits*digits/512)
		if !number.isMultipleOf(*r.multipleOf) {
			ok = c.fail(at, func() string { return "must be a multiple of " + r.multipleOf.String() })
		}
	}
	return ok
}

func (c *checker) checkString(r *stringRules, at int) bool {
	size := c.end(at) - c.start(at)
	if c.tokens[at].head&(hasEscapes|notASCII) != 0 {
		c.spend(size / 2)
	}
	// A text of the wrong length is not matched as well: maxLength is how an author keeps a pattern cheap.
	if r.length != (limits{0, unlimited}) && !c.checkCount(r.length, c.length(at), at, "character", "characters") {
		return false
	}
	if r.pattern != nil && !c.matches(r.pattern, at) {
		return c.fail(at, func() string { return "must match the pattern " + r.pattern.source })
	}
	if r.format != nil {
		c.spend(32 + 4*size)
		if !r.format.accepts(string(c.text(at))) {
			return c.fail(at, func() string { return "must be " + r.format.description })
		}
	}
	return true
}
