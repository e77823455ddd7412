package lifter

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

// Hash ignores the turn, unless flooding or beard growth depends on the turn. The hash
// includes the count of collected lambdas: a collected horock and a destroyed horock
// leave the same grid, but only a collected one lets the lift open.
func (s *state) Hash() uint64 {
	var clock int32
	switch {
	case s.sim.flooding > 0 && s.waterLevel(s.turn+1) < s.sim.height:
		clock = s.turn
	case s.beards > 0:
		clock = -1 - s.turn%int32(s.sim.growth)
	}
	status := int32(s.outcome)<<1 | int32(bit(s.liftOpen()))
	// The status takes 4 bits, and maxCells keeps the wet count within 24.
	return s.gridHash ^ mix(mix(pair(s.collected, s.razors))^pair(clock, s.wet<<4|status))
}

// layoutOf gives a cell's value in layoutHash: 0 for empty, earth and the robot.
var layoutOf = func() (layout [256]cell) {
	for c := range layout {
		layout[c] = cell(c)
	}
	layout[empty] = 0
	layout[earth] = 0
	layout[robot] = 0
	return layout
}()

func pair(high, low int32) uint64 { return uint64(uint32(high))<<32 | uint64(uint32(low)) }

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// placeKey is the multiplier of a place in gridHash, which is the sum of placeKey times
// cell over all places. Computing the key is faster than a table, which would be eight
// times the size of the grid and miss the processor's cache.
func placeKey(at place) uint64 { return mix(uint64(at)) }

// mix scatters the bits of x, by folding a 128-bit product as wyhash does.
func mix(x uint64) uint64 {
	x = (x + 0x2545F4914F6CDD1D) * 0x9E3779B97F4A7C15
	high, low := bits.Mul64(x, x^0xD6E8FEB86659FD93)
	return high ^ low
}

// fingerprint is a checksum of the parsed mine, so line ends and encoding do not affect
// it.
func (m *mine) fingerprint() uint32 {
	data := make([]byte, len(m.cells), len(m.cells)+128)
	for i, c := range m.cells {
		data[i] = byte(c)
	}
	for _, number := range []int{m.width, m.water, m.flooding, m.waterproof, m.growth, m.razors} {
		data = binary.AppendUvarint(data, uint64(number))
	}
	for name := firstTrampoline; name <= lastTrampoline; name++ {
		data = binary.AppendUvarint(data, uint64(m.jumps[name].target))
	}
	return crc32.ChecksumIEEE(data)
}
