package cephalopods

import (
	"math/bits"
	"slices"
)

// counts has, for each of a board's images, the number of games that reach the image. A
// count may overflow, because the answer is taken modulo 2^30.
type counts [symmetries]uint32

// A shard is one worker's part of a layer. Each board is stored as its smallest image.
type shard struct {
	boards []board
	counts []counts
}

// A child is a board one move after a parent.
type child struct {
	// canonical is the board's smallest image, followed by three bits that say which
	// symmetry gives that image.
	canonical uint32
	parent    uint32
}

func (c child) board() board { return board(c.canonical >> 3) }

// A table merges children into a shard.
type table struct {
	shard
	// slots is a hash table with linear probing. A slot is zero, or holds a board in its
	// high half and the board's index in the shard in its low half. No child is the empty
	// board.
	slots []uint64
	// shift reduces a 32-bit hash to an index into slots.
	shift uint64
}

const hashFactor = 0x9E3779B1

func (t *table) firstSlot(b board) int { return int(uint32(b) * hashFactor >> t.shift) }

// reset empties the table, but keeps its memory.
func (t *table) reset(expected int) {
	t.boards = t.boards[:0]
	t.counts = t.counts[:0]
	t.resize(3 * expected)
}

// resize clears as few slots as possible, because touching memory is the main cost of a
// small case.
func (t *table) resize(wanted int) {
	const minSlots = 1 << 10
	size := bits.Len(uint(max(wanted, minSlots) - 1))
	t.slots = growBy(t.slots[:0], 1<<size)[:1<<size]
	t.shift = uint64(32 - size)
	clear(t.slots)
	for index, b := range t.boards {
		at := t.firstSlot(b)
		for t.slots[at] != 0 {
			at = (at + 1) & (len(t.slots) - 1)
		}
		t.slots[at] = uint64(b)<<32 | uint64(index)
	}
}

// reserve makes room for some children, even if all of them are new.
func (t *table) reserve(children int) {
	t.boards = growBy(t.boards, children)
	t.counts = growBy(t.counts, children)
	if maxSize := len(t.boards) + children; 3*maxSize > 2*len(t.slots) {
		t.resize(3 * maxSize)
	}
}

// growBy makes room for more items. It grows in large steps and, unlike append, does
// not touch the new memory.
func growBy[T board | counts | child | uint64](items []T, more int) []T {
	if len(items)+more <= cap(items) {
		return items
	}
	const minCapacity = 1 << 16
	return slices.Insert(make([]T, 0, max(minCapacity, 4*(len(items)+more))), 0, items...)
}

// finals sums, for each place and die, the counts of the final boards that have that
// die on that place.
type finals [places][8]counts

// sum returns the sum of the hashes of all games' final boards. This works because a
// hash is linear in the dice.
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
