package search

import "math/bits"

// slotOf spreads keys that may be small or regular over a table of 2^n slots.
func slotOf(key uint64, slots int) int {
	return int(key * 0x9E3779B97F4A7C15 >> (64 - bits.TrailingZeros(uint(slots))))
}

// cleared returns a zeroed table of the least power of two that is at least size.
func cleared[T any](slots []T, size int) []T {
	return append(slots[:0], make([]T, 1<<bits.Len(uint(max(1, size-1))))...)
}

// seenStates remembers how well each recent state was reached. It forgets one
// when another takes its slot, which costs only some repeated work.
type seenStates struct {
	slots []seenState
}

type seenState struct {
	hash     uint64
	tieBreak float64
}

// maxSeen limits the slots to 4 MB, so that they stay in the processor's cache.
const maxSeen = 1 << 18

func (s *seenStates) reset(size int) { s.slots = cleared(s.slots, min(size, maxSeen)) }

// admit reports whether this is the best way to a state so far.
func (s *seenStates) admit(hash uint64, tieBreak float64) bool {
	slot := &s.slots[slotOf(hash, len(s.slots))]
	if slot.hash == hash && slot.tieBreak >= tieBreak && *slot != (seenState{}) {
		return false
	}
	*slot = seenState{hash, tieBreak}
	return true
}

// A counter counts keys, several times faster than a map.
type counter struct {
	slots []counted
}

type counted struct {
	key   uint64
	count int
}

// reset makes room for some number of keys.
func (c *counter) reset(keys int) { c.slots = cleared(c.slots, 2*keys) }

// add counts a key, and returns its count.
func (c *counter) add(key uint64) int {
	at := slotOf(key, len(c.slots))
	for c.slots[at].count > 0 && c.slots[at].key != key {
		at = (at + 1) & (len(c.slots) - 1)
	}
	c.slots[at].key = key
	c.slots[at].count++
	return c.slots[at].count
}
