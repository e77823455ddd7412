package lifter

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

// randomMap mixes every extension, in proportions that differ from map to map.
func randomMap(rng *rand.Rand, width, height int) string {
	palette := "   "
	for _, c := range "  ..**@\\W!#" {
		palette += strings.Repeat(string(c), rng.IntN(4))
	}
	cells := make([]byte, width*height)
	for i := range cells {
		cells[i] = palette[rng.IntN(len(palette))]
	}
	if rng.IntN(3) == 0 {
		// Without lambdas the lift opens, so that some games are won.
		cells = []byte(strings.NewReplacer("\\", ".", "@", "*").Replace(string(cells)))
	}
	landmarks := []string{"R", "RL", "RLL\\", "RL12ABC", "RL12AABC"}[rng.IntN(5)]
	for i, at := range rng.Perm(len(cells))[:len(landmarks)] {
		cells[at] = landmarks[i]
	}
	var text strings.Builder
	for row := range slices.Chunk(cells, width) {
		fmt.Fprintf(&text, "%s\n", row)
	}
	fmt.Fprintf(&text, "\nGrowth %d\nRazors %d\n", rng.IntN(8), rng.IntN(6))
	if rng.IntN(2) == 0 {
		fmt.Fprintf(&text, "Water %d\nFlooding %d\nWaterproof %d\n", rng.IntN(3), rng.IntN(8), rng.IntN(12))
	}
	for _, name := range "ABC" {
		fmt.Fprintf(&text, "Trampoline %c targets %d\n", name, 1+rng.IntN(2))
	}
	return text.String()
}

// A trackedState is a state with the oracle and the route that it should match.
type trackedState struct {
	state  *state
	oracle *oracle
	route  string
}

func (w *trackedState) play(command byte) {
	w.state.Apply(moveOf(command))
	w.oracle.play(command)
	w.route += string(command)
}

func (w *trackedState) checkState() error {
	s, o := w.state, w.oracle
	score, _ := s.Score()
	got := fmt.Sprint(score, s.Done(), s.ending(), s.razors, s.wet)
	want := fmt.Sprint(o.score(), o.ending != "", cmp.Or(o.ending, "aborted"), o.razors, o.wet)
	if got != want || s.picture() != o.picture() || !s.Done() && s.rockMoved != o.rockMoved {
		return fmt.Errorf("after %q the simulator has %s\n%s\nand the oracle %s\n%s", w.route, got, s.picture(), want, o.picture())
	}
	return nil
}

func (w *trackedState) checkJudge(t *testing.T) error {
	j := judged(t, w.oracle.mine, w.route)
	o := w.oracle
	if j.score() != o.score() || j.outcome.String() != cmp.Or(o.ending, "aborted") || j.picture() != o.picture() {
		return fmt.Errorf("after %q the judge has %d %s\n%s\nand the oracle %d %s\n%s",
			w.route, j.score(), j.outcome, j.picture(), o.score(), o.ending, o.picture())
	}
	return nil
}

// restore swaps the state for one read from its snapshot.
func (w *trackedState) restore() error {
	snapshot := w.state.AppendSnapshot(nil)
	restored, err := w.state.sim.Restore(snapshot)
	if err != nil {
		return fmt.Errorf("after %q: %w", w.route, err)
	}
	if restored.(*state).progress != w.state.progress || !bytes.Equal(restored.AppendSnapshot(nil), snapshot) {
		return fmt.Errorf("after %q: restored %+v from %+v", w.route, restored.(*state).progress, w.state.progress)
	}
	w.state = restored.(*state)
	return nil
}

// playAtRandom moves, copies and restores a few states, as a search would.
func playAtRandom(t *testing.T, rng *rand.Rand, p *problem, actions int, endings map[string]int) error {
	sim := defaultSimulator(p)
	// The first trackedState stays at the start.
	tracked := make([]trackedState, 4)
	for i := range tracked {
		tracked[i] = trackedState{state: sim.newState(), oracle: newOracle(p.mine)}
	}
	for range actions {
		w := &tracked[1+rng.IntN(len(tracked)-1)]
		var err error
		switch action := rng.IntN(20); {
		case action == 0 || w.state.Done():
			endings[w.oracle.ending]++
			err = w.checkJudge(t)
			from := tracked[rng.IntN(len(tracked))]
			w.state.CopyFrom(from.state)
			w.oracle = from.oracle.clone()
			w.route = from.route
		case action == 1:
			err = w.restore()
		default:
			w.play(moveLetters[rng.IntN(len(moveLetters))])
		}
		if err = cmp.Or(err, w.checkState()); err != nil {
			return err
		}
	}
	return nil
}

func TestBothSimulatorsMatchTheOracle(t *testing.T) {
	testenv.Slow(t)
	endings := map[string]int{}
	for _, size := range []struct{ least, most, maps, actions int }{
		{least: 3, most: 12, maps: 800, actions: 150},
		{least: 65, most: 80, maps: 8, actions: 200},   // the grid is paged
		{least: 180, most: 200, maps: 4, actions: 120}, // in several groups, and the frontier too
	} {
		for seed := range uint64(size.maps) {
			rng := rand.New(rand.NewPCG(seed, uint64(size.least)))
			side := func() int { return size.least + rng.IntN(size.most-size.least+1) }
			text := randomMap(rng, side(), side())
			if err := playAtRandom(t, rng, load(t, text), size.actions, endings); err != nil {
				t.Fatalf("seed %d, on the map\n%s\n%v", seed, text, err)
			}
		}
	}
	for _, ending := range []string{"won", "aborted", "crushed", "drowned"} {
		if endings[ending] < 20 {
			t.Errorf("only %d games were %s: too few to test that ending", endings[ending], ending)
		}
	}
}
