package honeycomb

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/evofarm/evofarm/games"
)

// A snapshot is this version, some varints, and a checksum.
const snapshotVersion = 1

var errSnapshot = errors.New("the snapshot is damaged, or of another version or problem")

func (s *state) AppendSnapshot(buffer []byte) []byte {
	start := len(buffer)
	buffer = append(buffer, snapshotVersion)
	put := func(values ...uint64) {
		for _, value := range values {
			buffer = binary.AppendUvarint(buffer, value)
		}
	}
	put(uint64(s.sim.seed), uint64(s.score), uint64(s.used), uint64(s.stem), uint64(s.locked), uint64(s.lastCleared))
	for _, row := range s.rows {
		put(row.lo, row.hi)
	}
	if !s.over {
		put(uint64(placementOf(s.falling, s.shape(), 0)))
		for _, been := range s.been {
			put(been.lo, been.hi)
		}
	}
	return binary.LittleEndian.AppendUint32(buffer, crc32.ChecksumIEEE(buffer[start:]))
}

func (sim *simulator) Restore(snapshot []byte) (games.State, error) {
	end := len(snapshot) - crc32.Size
	if end < 1 || snapshot[0] != snapshotVersion || crc32.ChecksumIEEE(snapshot[:end]) != binary.LittleEndian.Uint32(snapshot[end:]) {
		return nil, errSnapshot
	}
	rest, sound := snapshot[1:end], true
	take := func(most uint64) uint64 {
		value, size := binary.Uvarint(rest)
		sound = sound && size > 0 && value <= most
		if !sound {
			return 0
		}
		rest = rest[size:]
		return value
	}
	const anything = 1<<64 - 1
	s := sim.newState()
	seed := take(anything)
	s.score, s.used, s.stem = int64(take(1<<62)), phraseSet(take(1<<len(sim.phrases)-1)), uint16(take(uint64(len(sim.speller.stems)-1)))
	s.locked, s.lastCleared = int(take(uint64(sim.length))), int(take(uint64(sim.height)))
	for y := range s.rows {
		s.rows[y] = mask{take(anything), take(anything)}.and(sim.inside)
	}
	s.spawnNext()
	if !s.over {
		s.falling, _ = readPlacement(max(firstPlacement, games.Move(take(1<<32-1))), s.shape())
		for turn := range s.been {
			s.been[turn] = mask{take(anything), take(anything)}
		}
		sound = sound && s.falling.turn < s.shape().period && s.fits(s.falling)
	}
	if !sound || len(rest) > 0 || seed != uint64(sim.seed) {
		return nil, errSnapshot
	}
	return s, nil
}
