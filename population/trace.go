package population

import (
	"encoding/binary"
	"math/bits"

	"github.com/evofarm/evofarm/games"
)

// A Trace is a list of moves, packed: their count, how many bits the largest
// needs, then that many bits for each. The empty trace has no bytes.
type Trace []byte

// Pack makes a trace of moves.
func Pack(moves []games.Move) Trace {
	if len(moves) == 0 {
		return nil
	}
	allBits := games.Move(1)
	for _, move := range moves {
		allBits |= move
	}
	width := bits.Len32(uint32(allBits))

	trace := make(Trace, 0, binary.MaxVarintLen32+2+len(moves)*width/8)
	trace = append(binary.AppendUvarint(trace, uint64(len(moves))), byte(width))
	pending := uint64(0)
	held := 0
	for _, move := range moves {
		pending |= uint64(move) << held
		for held += width; held >= 8; held -= 8 {
			trace = append(trace, byte(pending))
			pending >>= 8
		}
	}
	if held > 0 {
		trace = append(trace, byte(pending))
	}
	return trace
}

// Len is the number of moves.
func (t Trace) Len() int {
	count, _, _ := t.open()
	return count
}

// Moves unpacks the trace.
func (t Trace) Moves() []games.Move {
	count, width, body := t.open()
	moves := make([]games.Move, count)
	pending := uint64(0)
	held := 0
	for i := range moves {
		for ; held < width; held += 8 {
			pending |= uint64(body[0]) << held
			body = body[1:]
		}
		moves[i] = games.Move(pending & (1<<width - 1))
		pending >>= width
		held -= width
	}
	return moves
}

// open reads the header. A damaged trace reads as the empty one.
func (t Trace) open() (count, width int, body []byte) {
	declared, headerSize := binary.Uvarint(t)
	if headerSize <= 0 || headerSize >= len(t) {
		return 0, 0, nil
	}
	width = int(t[headerSize])
	body = t[headerSize+1:]
	if width == 0 || width > 32 || declared > uint64(len(body)*8/width) {
		return 0, 0, nil
	}
	return int(declared), width, body
}
