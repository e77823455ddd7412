package cephalopods

import (
	"math/bits"
	"slices"
)

// counts says, for each of a board's images, in how many ways it is reached.
// They wrap, which the answer's modulus allows.
type counts [symmetries]uint32

// A shard has some of the boards that a number of moves reach. Each is the
// least of its images.
type shard struct {
	boards []board
	counts []counts
}

// A child is a board one move on from a parent.
type child struct {
	// least is the least of its images, followed by three bits that say which that is.
	least  uint32
	parent uint32
}

func (c child) board() board { return board(c.least >> 3) }

// A table merges children into a shard.
type table struct {
	shard
	// slots are probed in a line. Each is zero, or a board above its index in the
	// shard; no child is the empty board.
	slots []uint64
	// shift leaves as many bits of a hash as index the slots.
	shift uint64
}

const hashFactor = 0x9E3779B1

func (t *table) home(b board) int { return int(uint32(b) * hashFactor >> t.shift) }

// reset empties the table, but keeps its memory.
func (t *table) reset(expected int) {
	t.boards = t.boards[:0]
	t.counts = t.counts[:0]
	t.resize(3 * expected)
}

// resize clears no more slots than it must, since touching memory is the main cost of a light case.
func (t *table) resize(least int) {
	const fewest = 1 << 10
	size := bits.Len(uint(max(least, fewest) - 1))
	t.slots = roomFor(t.slots[:0], 1<<size)[:1<<size]
	t.shift = uint64(32 - size)
	clear(t.slots)
	for index, b := range t.boards {
		at := t.home(b)
		for t.slots[at] != 0 {
			at = (at + 1) & (len(t.slots) - 1)
		}
		t.slots[at] = uint64(b)<<32 | uint64(index)
	}
}

// reserve makes room for some children, even if all of them are new.
func (t *table) reserve(children int) {
	t.boards, t.counts = roomFor(t.boards, children), roomFor(t.counts, children)
	if most := len(t.boards) + children; 3*most > 2*len(t.slots) {
		t.resize(3 * most)
	}
}

// roomFor grows by leaps, and leaves the new memory untouched, which append would not.
func roomFor[T board | counts | child | uint64](items []T, more int) []T {
	if len(items)+more <= cap(items) {
		return items
	}
	const leastRoom = 1 << 16
	return slices.Insert(make([]T, 0, max(leastRoom, 4*(len(items)+more))), 0, items...)
}

// finals adds up, for each place and die, the counts of the final boards that have it there.
type finals [places][8]counts

// sum is that of the hashes of the games' final boards. A hash is linear in the dice.
func (f *finals) sum() (sum uint32) {
	for place := range f {
		for image, unit := range (board(1) << (3 * place)).images() {
			for die := range f[place] {
				sum += uint32(die) * unit.hash() * f[place][die][image]
			}
		}
	}
	return sum
}
