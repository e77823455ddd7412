package lifter

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

// withChecksum gives a body the checksum that Restore expects.
func withChecksum(sim *simulator, body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), sim.checksum(body))
}

func TestSnapshotOfAHugeMineIsSmall(t *testing.T) {
	sim := defaultSimulator(load(t, "R"+strings.Repeat(strings.Repeat(".", 999)+"\n", 1000)))
	s := after(t, sim, "DD"+strings.Repeat("R", 900))
	snapshot := s.AppendSnapshot(nil)
	restored, err := sim.Restore(snapshot)
	if err != nil {
		t.Fatal(err)
	}
	if len(snapshot) > 40 || restored.(*state).picture() != s.picture() {
		t.Errorf("the snapshot has %d bytes, or restores another grid", len(snapshot))
	}
}

func TestDamagedSnapshotsAreRefused(t *testing.T) {
	sim := defaultSimulator(load(t, fullMap))
	snapshot := after(t, sim, "RRR").AppendSnapshot(nil)
	for i := range snapshot {
		flipped := slices.Clone(snapshot)
		flipped[i] ^= 1
		if _, err := sim.Restore(flipped); err == nil {
			t.Errorf("a change to byte %d was accepted", i)
		}
		if _, err := sim.Restore(snapshot[:i]); err == nil {
			t.Errorf("the first %d bytes were accepted", i)
		}
	}
	other := defaultSimulator(load(t, fullMap+"Water 2"))
	if _, err := other.Restore(snapshot); err == nil {
		t.Error("a snapshot of another mine was accepted")
	}
	snapshot[0]++
	if _, err := sim.Restore(snapshot); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v, want the newer version named", err)
	}
}

func TestImpossibleSnapshotsAreRefused(t *testing.T) {
	sim := defaultSimulator(load(t, "R..\\L\n\nGrowth 2"))
	for name, spoil := range map[string]func(s *state){
		"a hole in the border":    func(s *state) { s.set(s.robot-1, empty) },
		"a buried lift":           func(s *state) { s.set(s.robot+4, rock) },
		"a second robot":          func(s *state) { s.set(s.robot+1, robot) },
		"a robot left behind":     func(s *state) { s.robot++; s.set(s.robot, robot) },
		"no robot":                func(s *state) { s.set(s.robot, empty) },
		"a robot off the grid":    func(s *state) { s.robot = 1000 },
		"a beard from nowhere":    func(s *state) { s.set(s.robot+1, beard) },
		"too many lambdas":        func(s *state) { s.collected = 2 },
		"playing on past the cap": func(s *state) { s.turn = 5 },
		"an unknown outcome":      func(s *state) { s.outcome = drowned + 1 },
	} {
		s := sim.newState()
		spoil(s)
		if _, err := sim.Restore(s.AppendSnapshot(nil)); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
