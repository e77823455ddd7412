package lifter

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A snapshot is, in order:
//
//	the version, in one byte
//	the fields of progress that the grid does not imply, as varints
//	runs of equal cells that differ from the start, each as two varints: the
//	    distance from the end of the last run, and (length-1)*8 + kind of cell
//	a CRC-32 of all that, seeded by the mine, in four bytes
const (
	snapshotVersion = 1
	kindBits        = 3
)

// runKinds are the cells that a game can write. A kind is an index into runKinds.
var runKinds = []cell{empty, rock, horock, lambda, beard, robot}

var errDamagedSnapshot = errors.New("the snapshot is damaged, or of another mine")

func (s *state) AppendSnapshot(buffer []byte) []byte {
	begin := len(buffer)
	buffer = append(buffer, snapshotVersion)
	for _, field := range [...]uint64{
		uint64(s.robot), uint64(s.turn), uint64(s.collected), uint64(s.razors), uint64(s.wet),
		uint64(s.previous), uint64(bit(s.tookLambda)), uint64(bit(s.rockMoved)), uint64(s.outcome),
	} {
		buffer = binary.AppendUvarint(buffer, field)
	}
	buffer = s.appendRuns(buffer)
	return binary.LittleEndian.AppendUint32(buffer, s.sim.checksum(buffer[begin:]))
}

func (sim *simulator) checksum(body []byte) uint32 {
	return crc32.Update(uint32(sim.start.gridHash), crc32.IEEETable, body)
}

func (s *state) appendRuns(buffer []byte) []byte {
	cells := s.grid.data
	start := s.sim.cells
	end := 0 // of the last run
	for from, to := range s.grid.written() {
		for at := max(from, end); at < to; {
			switch {
			case at+8 <= to && [8]cell(cells[at:]) == [8]cell(start[at:]):
				at += 8
			case cells[at] == start[at]:
				at++
			default:
				// The border never changes, so this loop stops at the border at the latest.
				length := 1
				for cells[at+length] == cells[at] && start[at+length] != cells[at] {
					length++
				}
				buffer = binary.AppendUvarint(buffer, uint64(at-end))
				buffer = binary.AppendUvarint(buffer, uint64((length-1)<<kindBits|slices.Index(runKinds, cells[at])))
				at += length
				end = at
			}
		}
	}
	return buffer
}

// Restore checks more than the checksum. An accepted state has an intact border, one
// robot and numbers in range, so it is safe to play on.
func (sim *simulator) Restore(snapshot []byte) (games.State, error) {
	if len(snapshot) > 0 && snapshot[0] != snapshotVersion {
		return nil, fmt.Errorf("the snapshot has version %d; this build reads version %d", snapshot[0], snapshotVersion)
	}
	end := len(snapshot) - crc32.Size
	if end < 1 || binary.LittleEndian.Uint32(snapshot[end:]) != sim.checksum(snapshot[:end]) {
		return nil, errDamagedSnapshot
	}
	sim.now++
	s := sim.newState()
	in := numberReader{rest: snapshot[1:end]}
	s.readProgress(&in)
	changed := s.readRuns(&in)
	if in.failed || !s.isConsistent() {
		return nil, errDamagedSnapshot
	}
	s.refreshAround(changed)
	return s, nil
}

func (s *state) readProgress(in *numberReader) {
	m := &s.sim.mine
	s.robot = place(in.next(len(m.cells) - 1))
	s.turn = int32(in.next(m.maxTurns()))
	s.collected = int32(in.next(m.lambdas))
	s.razors = int32(in.next(m.razors + int(s.turn)))
	s.wet = int32(in.next(int(s.turn)))
	s.previous = games.Move(in.next(int(moveShave)))
	s.tookLambda = in.next(1) == 1
	s.rockMoved = in.next(1) == 1
	s.outcome = outcome(in.next(int(drowned)))
}

// readRuns writes the runs into the grid and returns the places that changed.
func (s *state) readRuns(in *numberReader) (changed []place) {
	size := len(s.grid.data)
	for end := 0; len(in.rest) > 0 && !in.failed; {
		from := end + in.next(size)
		run := in.next(size << kindBits)
		kind := run % (1 << kindBits)
		end = from + run>>kindBits + 1
		if end > size || kind >= len(runKinds) {
			in.failed = true
		}
		for at := place(from); int(at) < end && !in.failed; at++ {
			in.failed = !s.restoreCell(at, runKinds[kind])
			changed = append(changed, at)
		}
	}
	return changed
}

// restoreCell writes c to a place and returns true, unless no game could have put c
// there.
func (s *state) restoreCell(at place, c cell) bool {
	before := s.cell(at)
	if before == wall || before == lift && s.outcome != won || c == robot && at != s.robot {
		return false
	}
	if s.sim.growth > 0 {
		s.beards += int32(bit(c == beard)) - int32(bit(before == beard))
	}
	s.set(at, c)
	return true
}

func (s *state) isConsistent() bool {
	oneRobot := s.cell(s.robot) == robot && (s.robot == s.sim.robot || s.cell(s.sim.robot) != robot)
	beardsPossible := s.beards == 0 || s.sim.start.beards > 0
	return oneRobot && beardsPossible && (s.Done() || int(s.turn) < s.sim.maxTurns())
}

// refreshAround updates the initial state's loose rocks and frontier after a restore.
// Any other rock that can move, or beard that can grow, is next to a changed cell.
func (s *state) refreshAround(changed []place) {
	s.loose = s.loose[:0]
	for _, at := range s.sim.start.loose {
		s.loosenIfUnstable(at)
	}
	up := s.sim.up
	for _, at := range changed {
		for _, offset := range [...]place{-1, 0, 1, up - 1, up, up + 1} {
			s.loosenIfUnstable(at + offset)
		}
		switch c := s.cell(at); {
		case s.beards == 0:
		case c == beard:
			s.extendFrontier(at)
		case c == empty && s.nextToBeard(at):
			s.frontier.add(at, s.sim.now)
		}
	}
}

// A numberReader reads varints, and sets failed if one was missing or too large.
type numberReader struct {
	rest   []byte
	failed bool
}

// next returns a number from 0 to limit.
func (r *numberReader) next(limit int) int {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 || value > uint64(limit) {
		r.failed = true
		return 0
	}
	r.rest = r.rest[size:]
	return int(value)
}
