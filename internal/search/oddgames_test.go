package search

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A staircase has whole answers only: a byte for each rung climbed. Its candidate
// slips every other time, and its merit is NaN below the ground.
type staircase struct {
	games.Problem
	top     int
	scale   float64
	slipTo  int
	refusal error

	random       *rand.Rand
	rung, before int
}

func (l staircase) NewCandidate(_ []byte, _ games.Weights, random *rand.Rand) (games.Candidate, error) {
	l.random = random
	return &l, l.refusal
}

func (l *staircase) Change(float64) int {
	l.before = l.rung
	l.rung = min(l.top, l.rung+1)
	if l.random.IntN(2) == 0 {
		l.rung = l.slipTo
	}
	return 1000
}

func (l *staircase) Merit() float64 {
	if l.rung < 0 {
		return math.NaN()
	}
	return float64(l.rung)
}

func (l *staircase) Undo()                { l.rung = l.before }
func (l *staircase) Scale() float64       { return l.scale }
func (l *staircase) Score() (int64, bool) { return int64(l.rung), l.rung >= 0 }
func (l *staircase) Answer() []byte       { return append([]byte(nil), make([]byte, l.rung)...) }

func oddTask(problem games.Problem, strategy string, steps int64) Task {
	return Task{
		Game: games.Info{Direction: games.Maximise}, Problem: problem, Steps: steps,
		Origin: population.Origin{Strategy: strategy, Seed: 1}, Improved: func(Find) {},
	}
}

func TestAnnealClimbsDespiteNumbersThatAreNotFinite(t *testing.T) {
	for name, l := range map[string]staircase{
		"NaN merit":      {top: 100, scale: 0.01, slipTo: -1},
		"NaN scale":      {top: 100, scale: math.NaN()},
		"infinite scale": {top: 100, scale: math.Inf(1)},
	} {
		if _, best := runTask(t, oddTask(l, "anneal", 400_000)); best.Score != 100 {
			t.Errorf("%s: reached rung %d of 100", name, best.Score)
		}
	}
}

func TestAWholeAnswerMayBeEmpty(t *testing.T) {
	if _, best := runTask(t, oddTask(staircase{scale: 1}, "anneal", 5000)); best.Origin.Strategy != "anneal" || len(best.Answer) != 0 {
		t.Errorf("found %+v, want the empty answer", best)
	}
}

func TestAGameThatCannotBeginACandidateFailsTheJob(t *testing.T) {
	refusal := errors.New("no staircase")
	if _, err := Run(t.Context(), oddTask(staircase{refusal: refusal}, "anneal", 5000)); !errors.Is(err, refusal) {
		t.Errorf("got %v, want the game's error", err)
	}
}

func TestARunInStepsReportsOnce(t *testing.T) {
	// There is room for several coolings, and each may beat the last.
	for seed := range uint64(8) {
		task := oddTask(staircase{top: 100, scale: 1000}, "anneal", 20_000_000)
		reports := 0
		task.Origin.Seed, task.Improved = seed, func(Find) { reports++ }
		if _, err := Run(t.Context(), task); err != nil || reports != 1 {
			t.Errorf("seed %d: %d reports, error %v", seed, reports, err)
		}
	}
}

// A fan is a game of some moves, each one of many. It is its own simulator and state.
type fan struct {
	games.Problem
	games.Simulator
	games.State
	choices, left int
	hash          uint64
	guide         float64
}

func (f *fan) NewSimulator(games.Weights) games.Simulator { return f }
func (f *fan) Start() games.State                         { return new(*f) }
func (f *fan) Done() bool                                 { return f.left == 0 }
func (f *fan) Score() (int64, bool)                       { return 0, false }
func (f *fan) Hash() uint64                               { return f.hash }
func (f *fan) CopyFrom(other games.State)                 { *f = *other.(*fan) }
func (f *fan) AppendSnapshot(buffer []byte) []byte        { return buffer }
func (f *fan) Guide() float64                             { return f.guide }
func (f *fan) Niche() uint64                              { return 0 }

func (f *fan) Choices(buffer []games.Choice) []games.Choice {
	for move := range f.choices {
		buffer = append(buffer, games.Choice{Move: games.Move(move), Weight: 1})
	}
	return buffer
}

func (f *fan) Apply(move games.Move) games.Events {
	f.left--
	f.hash = f.hash*uint64(f.choices) + uint64(move) + 1
	return 0
}

func TestANaNGuideDoesNotOustAnElite(t *testing.T) {
	r := newRunner(oddTask(&fan{left: 1}, "archive", 1))
	a := &archiveSearch{runner: r, places: map[uint64]int{}, room: 4}
	a.offer(position{state: &fan{guide: 5}}, 0)
	a.offer(position{state: &fan{guide: math.NaN()}}, 0)
	if guide := a.elites[0].guide; guide != 5 {
		t.Errorf("the elite's guide is %v, want 5", guide)
	}
}

func TestManyShortSweepsTakeLittleMemory(t *testing.T) {
	task := oddTask(&fan{choices: 2, left: 1}, "beam", 8*minTrailLimit)
	task.Parents = asParents([]population.Member{{Trace: population.Pack([]games.Move{1})}})
	r := newRunner(task)
	beam.search(r)
	if nodes, roots := len(r.trails.nodes), len(r.trails.roots); nodes > 2*minTrailLimit || roots > 2 {
		t.Errorf("%d steps left %d nodes and %d roots", r.steps, nodes, roots)
	}
}

func TestALayerOfAGameWithManyMovesIsBounded(t *testing.T) {
	const choices = 4096
	r := newRunner(oddTask(&fan{choices: choices, left: 1}, "beam", 4*maxTried))
	b := &beamSearch{runner: r, scratch: r.start()}
	for range 2 * maxTried / choices {
		b.layer = b.grow(b.layer)
	}
	if lasted := b.expand(shape{}); !lasted || r.steps > maxTried+choices {
		t.Errorf("the layer took %d steps; the budget lasted: %t", r.steps, lasted)
	}
}
