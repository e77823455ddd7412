package search

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A wrappedGlass gives its candidates further abilities.
type wrappedGlass struct {
	glass
	wrap func(*spinCandidate) games.Candidate
}

func (g wrappedGlass) NewCandidate(answer []byte, weights games.Weights, random *rand.Rand) (games.Candidate, error) {
	c, err := g.glass.NewCandidate(answer, weights, random)
	return g.wrap(c.(*spinCandidate)), err
}

// Only kind 2 of a mixedCandidate changes anything.
type mixedCandidate struct {
	*spinCandidate
	kind  int
	costs [4]int
	steps *[4]int
}

func (c *mixedCandidate) Kinds() int       { return len(c.steps) }
func (c *mixedCandidate) SetKind(kind int) { c.kind = kind }

func (c *mixedCandidate) Change(floor float64) int {
	cost := c.costs[c.kind]
	c.steps[c.kind] += cost
	if c.kind == 2 {
		c.spinCandidate.Change(floor)
	}
	return cost
}

func (c *mixedCandidate) Undo() {
	if c.kind == 2 {
		c.spinCandidate.Undo()
	}
}

func mixedGlass(spins int, costs [4]int, steps *[4]int) games.Problem {
	return wrappedGlass{newGlass(spins), func(c *spinCandidate) games.Candidate {
		return &mixedCandidate{spinCandidate: c, costs: costs, steps: steps}
	}}
}

func TestTheKindOfChangeThatPaysGetsMostOfTheSteps(t *testing.T) {
	const total = 2_000_000
	var steps [4]int
	annealFarm(t, mixedGlass(1000, [4]int{20, 1, 1, 1}, &steps), 2, total).run(nil)
	if steps[2] < total*0.6 || slices.Min(steps[:]) < total/20 {
		t.Errorf("the kinds got %v steps", steps)
	}
}

func TestQuickKindsThatDoNothingDoNotHideTheHarmOfHeat(t *testing.T) {
	var hots []float64
	for seed := range uint64(15) {
		f := annealFarm(t, mixedGlass(40, [4]int{1, 1, 500, 1}, new([4]int)), 1, 0)
		f.random = rand.New(rand.NewPCG(seed, 0))
		hots = append(hots, planOf(t, f.reach(1, 0)).Group.Temperatures.Hot)
	}
	// The links' weights are about 100.
	if hot := median(hots); hot < 40 || hot > 250 {
		t.Errorf("the coolings begin at %.0f", hots)
	}
}

// A rationedCandidate is valid only with at most a tenth of its spins up, which costs it score.
type rationedCandidate struct {
	*spinCandidate
	unit, penalty float64
}

func (c *rationedCandidate) Violation() float64 {
	return c.unit * float64(max(0, bytes.Count(c.spins, []byte{1})-len(c.spins)/10))
}

func (c *rationedCandidate) SetPenalty(penalty float64) { c.penalty = penalty }
func (c *rationedCandidate) Merit() float64             { return float64(c.points) - c.penalty*c.Violation() }
func (c *rationedCandidate) Score() (int64, bool)       { return c.points, c.Violation() == 0 }

func TestThePenaltyLeadsToValidAnswersInAnyUnit(t *testing.T) {
	var scores []int64
	for _, unit := range []float64{1e-6, 1, 1e6} {
		g := newGlass(200)
		f := annealFarm(t, wrappedGlass{g, func(c *spinCandidate) games.Candidate { return &rationedCandidate{spinCandidate: c, unit: unit} }}, 2, 2_000_000)
		best := f.run(nil)
		if up := bytes.Count(best.Answer, []byte{1}); up != 20 || g.score(best.Answer) != best.Score {
			t.Errorf("in the unit %g, the best has %d spins up, and claims %d", unit, up, best.Score)
		}
		scores = append(scores, best.Score)
	}
	if low, high := slices.Min(scores), slices.Max(scores); float64(high-low) > 0.05*math.Abs(float64(high)) {
		t.Errorf("the unit matters: the scores are %v", scores)
	}
}

func TestAPenaltyFollowsTheShareOfValidCandidates(t *testing.T) {
	cooled := func(valid float64) penalty {
		p := newPenalty(1)
		for stage := range stages {
			p.follow(valid, float64(stage)/stages, float64(stage+1)/stages)
		}
		return p
	}
	if p := cooled(0); p.Now < 1000 || p.Next != 2 {
		t.Errorf("with none valid it becomes %+v", p)
	}
	if p := cooled(0.3); p != newPenalty(1) {
		t.Errorf("with some valid it becomes %+v", p)
	}
	if p := cooled(1); p.Next > 0.01 || p.Now > p.Next {
		t.Errorf("with all valid it becomes %+v", p)
	}
}

func TestReplicasAreComparedUnderOnePenalty(t *testing.T) {
	valid, broken := replica{Merit: 10}, replica{Merit: 15, Violation: 1}
	if newPenalty(1).bestFirst(broken, valid) >= 0 || newPenalty(10).bestFirst(valid, broken) >= 0 {
		t.Error("the penalty does not decide between them")
	}
}

// A fragileCandidate starts with all its parts whole. Heat breaks one now and then, for good.
type fragile struct{ games.Problem }

type fragileCandidate struct {
	random         *rand.Rand
	broken, before int64
}

func (fragile) NewCandidate(answer []byte, _ games.Weights, random *rand.Rand) (games.Candidate, error) {
	return &fragileCandidate{random: random, broken: int64(len(answer))}, nil
}

func (c *fragileCandidate) Change(float64) int {
	c.before = c.broken
	if c.random.IntN(100) == 0 {
		c.broken++
	}
	return 1
}

func (c *fragileCandidate) Undo()                { c.broken = c.before }
func (c *fragileCandidate) Merit() float64       { return -float64(c.broken) }
func (c *fragileCandidate) Scale() float64       { return 1 }
func (c *fragileCandidate) Score() (int64, bool) { return -c.broken, true }
func (c *fragileCandidate) Answer() []byte       { return make([]byte, c.broken) }

func TestACoolingThatMeltsItsStartBeginsAgainColder(t *testing.T) {
	f := annealFarm(t, fragile{}, 1, 40_000_000)
	p := f.planner.(*coolingPlanner)
	p.Measurements = measurements{Pooled: measurement{Hots: []float64{2}, TrialChanges: 10_000}, Spent: math.MaxInt32}
	task := f.reach(1, 0)
	first := planOf(t, task).Group
	f.finish(task)
	f.restart(p.State())
	second := f.reach(2, 0)
	if hot := planOf(t, second).Group.Temperatures.Hot; hot > first.Temperatures.Hot/3 || f.planner.(*coolingPlanner).Groups.Abandoned != 1 {
		t.Errorf("after a cooling from %g, the next is from %g", first.Temperatures.Hot, hot)
	}
	if len(second.Parents) != 1 || *second.Parents[0].Member.Score != f.best.Score {
		t.Errorf("it begins with %+v, not with the best", second.Parents)
	}
}

func TestAnOrdinaryCoolingNeitherMeltsNorTakesUpAProbe(t *testing.T) {
	f := annealFarm(t, newGlass(1000), 2, 20_000_000)
	probed := false
	f.run(func(task Task) { probed = probed || planOf(t, task).Group.IsProbe })
	if p := f.planner.(*coolingPlanner); !probed || p.Groups.Abandoned != 0 || p.Probes.Paid.Hot != 0 {
		t.Errorf("probed: %t, abandoned: %d, %+v", probed, p.Groups.Abandoned, p.Probes)
	}
}

func TestAProbeThatPaysSetsTheHeat(t *testing.T) {
	f := annealFarm(t, newGlass(1000), 1, 40_000_000)
	// Such a measurement is what a merit's smaller scale alone would give.
	f.planner.(*coolingPlanner).Measurements = measurements{Pooled: measurement{Hots: []float64{0.01}, TrialChanges: 10_000, LargeLoss: 300}, Spent: math.MaxInt32}
	var last group
	f.run(func(task Task) {
		if g := planOf(t, task).Group; g.Cooling > 0 {
			last = g
		}
	})
	if last.Temperatures.Hot < 100 {
		t.Errorf("the last cooling has %+v", last.Temperatures)
	}
}

func TestALongerMeasurementReplacesOneFromAPlateau(t *testing.T) {
	var all measurements
	all.add(measurement{Hots: []float64{16, 16, 16, 16}}, 1)
	all.add(measurement{Hots: []float64{5e5}}, 10)
	if hot := all.Pooled.hot(); hot < 4e5 {
		t.Errorf("the heat is %g", hot)
	}
}

// A scrambledGlass has a crossover that is only a large, random change.
type scrambledGlass struct{ glass }

func (scrambledGlass) Cross(answer, _ []byte, random *rand.Rand) ([]byte, error) {
	child := slices.Clone(answer)
	random.Shuffle(len(child)/4, func(i, j int) { child[i], child[j] = child[j], child[i] })
	return child, nil
}

func TestOnlyACrossoverThatPaysGetsMoreAnnealers(t *testing.T) {
	widthOf := func(problem games.Problem) (width int) {
		annealFarm(t, problem, 1, 20_000_000).run(func(task Task) {
			if g := planOf(t, task).Group; g.Horizon.Last && g.Progress > 0.5 {
				width = max(width, g.Width)
			}
		})
		return width
	}
	if good, bad := widthOf(crossedGlass{newGlass(1000)}), widthOf(scrambledGlass{newGlass(1000)}); good < 2*bad {
		t.Errorf("a good crossover has %d annealers, and a bad one %d", good, bad)
	}
}

func TestAnAnnealersOwnBestIsNotFromOutside(t *testing.T) {
	p := coolingPlanner{Record: new(int64(1_000_000))}
	judged := population.Member{Score: new(int64(1_000_050)), Origin: population.Origin{Strategy: annealName}}
	if p.isFromOutside(judged) {
		t.Error("its drift makes it a new best")
	}
	if judged.Origin.Strategy = "import"; !p.isFromOutside(judged) {
		t.Error("an import is not a new best")
	}
}

func TestMoreHeatFromALateMeasurementIsNoMelting(t *testing.T) {
	f := annealFarm(t, newGlass(3000), 1, 60_000_000)
	task := f.reach(2, 0)
	for g := planOf(t, task).Group; g.Horizon.Length < 20_000_000 || g.Progress < 1.0/stages; g = planOf(t, task).Group {
		f.finish(task)
		task = f.plan()
	}
	f.finish(task)
	p := f.planner.(*coolingPlanner)
	p.Measurements.Pooled.Hots = []float64{3 * p.Measurements.Pooled.hot()}
	f.reach(p.Groups.Front.Cooling, 0.2)
	if p.Groups.Abandoned != 0 {
		t.Errorf("cooling %d was abandoned", p.Groups.Abandoned)
	}
}
