package schema

// marks has a bit for each item or member that some keyword has evaluated. It is nil where nothing asks.
type marks []uint64

func (c *checker) newMarks(count int) marks {
	c.spend(4 + count/256)
	return make(marks, count/64+1)
}

func (m marks) has(position int) bool { return m[position/64]>>(position%64)&1 != 0 }

func (m marks) set(position int) {
	if m != nil {
		m[uint(position)/64] |= 1 << (uint(position) % 64)
	}
}

func (m marks) add(more marks) {
	for i := range m {
		m[i] |= more[i]
	}
}
