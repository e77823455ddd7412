package cephalopods

import (
	"math/bits"
	"sync"
)

// A board has three bits for each place. Places 0 to 7 run clockwise round the
// edge from the top left, so that turning the board is a rotation of 24 bits.
type board uint32

const (
	places   = 9
	centre   = 8
	maxDie   = 6
	ringBits = 24
	ringMask = 1<<ringBits - 1
	// lowBits has the lowest bit of every place.
	lowBits = 0o111111111
)

// cellOf numbers the places as the rules do, row by row.
var cellOf = [places]int{0, 1, 2, 5, 8, 7, 6, 3, 4}

func pack(cells grid) (b board) {
	for place, cell := range cellOf {
		b |= board(cells[cell]) << (3 * place)
	}
	return b
}

func (b board) die(place int) uint32 { return uint32(b >> (3 * place) & 7) }

// occupied has the lowest bit of each place that holds a die.
func (b board) occupied() board { return (b | b>>1 | b>>2) & lowBits }

func (b board) full() bool { return b.occupied() == lowBits }

// hash is the contest's hash: the cells read as a decimal number.
func (b board) hash() (hash uint32) {
	digitValues := [places]uint32{1e8, 1e7, 1e6, 1e3, 1, 1e1, 1e2, 1e5, 1e4}
	for place, value := range digitValues {
		hash += b.die(place) * value
	}
	return hash
}

const symmetries = 8

// images returns the board under each symmetry: four rotations, then four rotations of
// its reflection.
func (b board) images() (images [symmetries]board) {
	ring := b & ringMask
	reversed := ring&0o7777<<12 | ring>>12
	reversed = reversed&0o00770077<<6 | reversed>>6&0o00770077
	reversed = reversed&0o07070707<<3 | reversed>>3&0o07070707
	turned := func(ring board, by int) board { return (ring<<by|ring>>(ringBits-by))&ringMask | b&^ringMask }
	for quarter := range 4 {
		// Reversing moves the corners to the sides, so rotate by one more place.
		images[quarter] = turned(ring, 6*quarter)
		images[4+quarter] = turned(reversed, 6*quarter+3)
	}
	return images
}

// A move puts a die on a place, and empties the captured places.
type move struct {
	place int
	// taken has all three bits of each captured place.
	taken board
}

// The list of moves has the captures first, then one plain move for each place. The
// captures are padded to 32, the bytes in a vector register, with one move that is
// never legal.
const (
	captures   = 31
	firstPlain = 32
	moveCount  = firstPlain + places
)

// A moveSet has a bit for each move.
type moveSet uint64

func (s moveSet) first() int { return bits.TrailingZeros64(uint64(s)) }

// rules lists the moves, and which of them capture at each place.
type rules struct {
	moves      [moveCount]move
	capturesAt [places]moveSet
}

var sharedRules = sync.OnceValue(func() *rules {
	r := &rules{}
	next := 0
	for place := range places {
		around := neighbours(place)
		for subset := range uint(1) << len(around) {
			if bits.OnesCount(subset) < 2 {
				continue
			}
			r.moves[next].place = place
			for i, neighbour := range around {
				r.moves[next].taken |= board(subset>>i&1) * 7 << (3 * neighbour)
			}
			r.capturesAt[place] |= 1 << next
			next++
		}
		r.moves[firstPlain+place].place = place
	}
	return r
})

func neighbours(place int) []int {
	switch {
	case place == centre:
		return []int{1, 3, 5, 7}
	case place%2 == 1:
		return []int{place - 1, (place + 1) % 8, centre}
	}
	return []int{(place + 7) % 8, place + 1}
}

// legal returns the moves that a board allows.
func (r *rules) legal(b board) (legal moveSet) {
	occupied := b.occupied() * 7
	for empty := uint32(^b.occupied() & lowBits); empty != 0; empty &= empty - 1 {
		place := bits.TrailingZeros32(empty) / 3
		for set := r.capturesAt[place]; set != 0; set &= set - 1 {
			if taken := r.moves[set.first()].taken; taken&^occupied == 0 && (b&taken).pips() <= maxDie {
				legal |= set & -set
			}
		}
		if legal&r.capturesAt[place] == 0 {
			legal |= 1 << (firstPlain + place)
		}
	}
	return legal
}

// pips adds up the dice. Each pair of places is a digit in base 64, and the sum of such
// digits is the number modulo 63.
func (b board) pips() board { return (b&0o707070707 + b>>3&0o07070707) % 63 }

func (m move) apply(b board) board {
	return b&^m.taken | max(1, (b&m.taken).pips())<<(3*m.place)
}
