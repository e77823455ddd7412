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
	put(uint64(s.sim.seed), uint64(s.score), uint64(s.used), uint64(s.prefix), uint64(s.locked), uint64(s.lastCleared))
	for _, row := range s.rows {
		put(row.lo, row.hi)
	}
	if !s.over {
		put(uint64(encodePlacement(s.falling, s.shape(), 0)))
		for _, visited := range s.visited {
			put(visited.lo, visited.hi)
		}
	}
	return binary.LittleEndian.AppendUint32(buffer, crc32.ChecksumIEEE(buffer[start:]))
}

func (sim *simulator) Restore(snapshot []byte) (games.State, error) {
	end := len(snapshot) - crc32.Size
	if end < 1 || snapshot[0] != snapshotVersion || crc32.ChecksumIEEE(snapshot[:end]) != binary.LittleEndian.Uint32(snapshot[end:]) {
		return nil, errSnapshot
	}
	rest := snapshot[1:end]
	valid := true
	take := func(limit uint64) uint64 {
		value, size := binary.Uvarint(rest)
		valid = valid && size > 0 && value <= limit
		if !valid {
			return 0
		}
		rest = rest[size:]
		return value
	}
	const noLimit = 1<<64 - 1
	s := sim.newState()
	seed := take(noLimit)
	s.score = int64(take(1 << 62))
	s.used = phraseSet(take(1<<len(sim.phrases) - 1))
	s.prefix = uint16(take(uint64(len(sim.matcher.prefixes) - 1)))
	s.locked = int(take(uint64(sim.length)))
	s.lastCleared = int(take(uint64(sim.height)))
	for y := range s.rows {
		s.rows[y] = mask{take(noLimit), take(noLimit)}.and(sim.inside)
	}
	s.spawnNext()
	if !s.over {
		s.falling, _ = decodePlacement(max(firstPlacement, games.Move(take(1<<32-1))), s.shape())
		for rotation := range s.visited {
			s.visited[rotation] = mask{take(noLimit), take(noLimit)}
		}
		valid = valid && s.falling.rotation < s.shape().period && s.fits(s.falling)
	}
	if !valid || len(rest) > 0 || seed != uint64(sim.seed) {
		return nil, errSnapshot
	}
	return s, nil
}
