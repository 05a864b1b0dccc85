package schema

import (
	"bytes"
	"hash/maphash"
	"slices"
)

// seed keeps a caller from choosing values that collide. No verdict depends on it.
var seed = maphash.MakeSeed()

// hash is the same for values that JSON Schema calls equal, in any document.
func (c *checker) hash(at int) uint64 {
	kind := c.kind(at)
	if kind&kindContainer == 0 {
		c.spend(1 + (c.end(at)-c.start(at))/bytesPerStep)
	}
	switch kind {
	case kindString:
		return maphash.Bytes(seed, c.text(at))
	case kindNull, kindBoolean:
		return ^maphash.Bytes(seed, c.raw(at))
	case kindInteger, kindFraction:
		var buffer [32]byte
		number := parseDecimal(c.raw(at), buffer[:0])
		return mix(maphash.Bytes(seed, number.digits), uint64(number.point*4+int64(number.sign())))
	}
	c.spend(1)
	if hash, known := c.hashes[at]; known {
		return hash
	}
	began, hash := c.unsaved(), uint64(kind)
	if kind == kindArray {
		for _, item := range c.items(at) {
			hash = mix(hash, c.hash(item))
		}
	} else {
		for _, name := range c.members(at) {
			hash += mix(c.hash(name), c.hash(name+1))
		}
	}
	if c.worthSaving(began) {
		c.hashes[at] = hash
	}
	return hash
}

func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

// equal compares two values. It is for those whose hashes agree, so its work is theirs.
func equal(d *document, a int, other *document, b int) bool {
	kind := d.kind(a)
	switch {
	case kind != other.kind(b) || d.next(a)-a != other.next(b)-b:
		return false
	case bytes.Equal(d.raw(a), other.raw(b)):
		return true
	case kind == kindString:
		return bytes.Equal(d.text(a), other.text(b))
	case kind&kindNumber != 0:
		return parseDecimal(d.raw(a), nil).compare(parseDecimal(other.raw(b), nil)) == 0
	case kind&kindContainer == 0 || d.count(a) != other.count(b):
		return false
	case kind == kindArray:
		b++
		for _, item := range d.items(a) {
			if !equal(d, item, other, b) {
				return false
			}
			b = other.next(b)
		}
		return true
	}
	values := other.byName(b)
	for _, name := range d.members(a) {
		if value, found := values[string(d.text(name))]; !found || !equal(d, name+1, other, value) {
			return false
		}
	}
	return true
}

// byName gives each member's value. Of a repeated name, the last counts.
func (d *document) byName(object int) map[string]int {
	values := make(map[string]int, d.count(object))
	for _, name := range d.members(object) {
		values[string(d.text(name))] = name + 1
	}
	return values
}

const tokenBits = 24

// keyOf packs a token with its hash, for firstRepeat.
func keyOf(hash uint64, at int) uint64 { return hash<<tokenBits | uint64(at) }

// firstRepeat finds the earliest token that is the same as one before it, or absent. It sorts keys.
func firstRepeat(keys []uint64, same func(a, b int) bool) (original, repeat int) {
	slices.Sort(keys)
	original, repeat = absent, absent
	for i, run := 0, 0; i < len(keys); i++ {
		if keys[i]>>tokenBits != keys[run]>>tokenBits {
			run = i
		}
		at := int(keys[i] % (1 << tokenBits))
		if repeat != absent && at > repeat {
			continue
		}
		for _, key := range keys[run:i] {
			if earlier := int(key % (1 << tokenBits)); same(earlier, at) {
				original, repeat = earlier, at
				break
			}
		}
	}
	return original, repeat
}

// valueSet is an enum, or a const. Its values are in the schema's document.
type valueSet struct {
	source *document
	values []int
	hashes []uint64
	byHash map[uint64][]int
	kinds  kinds
	// mostTokens is the size of the largest value, which spares hashing anything larger.
	mostTokens int
}

// newValueSet collects values of the checker's own document.
func (c *checker) newValueSet(values []int) *valueSet {
	set := &valueSet{source: &c.document, byHash: make(map[uint64][]int, len(values))}
	for _, at := range values {
		hash := c.hash(at)
		if set.has(&c.document, at, hash) {
			continue
		}
		set.values, set.hashes = append(set.values, at), append(set.hashes, hash)
		set.byHash[hash] = append(set.byHash[hash], at)
		set.kinds |= c.kind(at)
		set.mostTokens = max(set.mostTokens, c.next(at)-at)
	}
	return set
}

func (s *valueSet) has(d *document, at int, hash uint64) bool {
	return slices.ContainsFunc(s.byHash[hash], func(value int) bool { return equal(d, at, s.source, value) })
}

func (c *checker) isIn(set *valueSet, at int) bool {
	size := c.next(at) - at
	if c.kind(at)&set.kinds == 0 || size > set.mostTokens {
		return false
	}
	c.spend(size)
	return set.has(&c.document, at, c.hash(at))
}
