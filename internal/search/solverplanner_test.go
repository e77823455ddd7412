package search

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/parameter"
	"github.com/evofarm/evofarm/internal/search/tuner"
)

// A solverFarm plays a farm of equal slots for a planner. An answer is its own merit, as text.
type solverFarm struct {
	planner *SolverPlanner
	draw    SolverDraw
	// gain is what a run adds to its parent's merit.
	gain func(SolverRun) float64
	log  []SolverRun
	best float64
}

func newSolverFarm(traits SolverTraits, slots int, left time.Duration) *solverFarm {
	f := &solverFarm{planner: (*SolverPlanner)(nil).For("b"), best: math.Inf(-1)}
	f.draw = SolverDraw{
		SolverTraits: traits, FarmLeft: left, Exchange: true, BestIsOwn: true, Random: rand.New(rand.NewPCG(1, 1)),
		Budget: Budget{Shortest: 50 * time.Millisecond, Longest: time.Minute, Slots: slots, Left: left},
	}
	f.gain = func(run SolverRun) float64 { return f.draw.Random.NormFloat64() * math.Sqrt(run.To-run.From) }
	return f
}

var staged = SolverTraits{Parent: true, Staged: true, Unit: time.Millisecond}

// begin fills the slots, as far as the planner lets it.
func (f *solverFarm) begin(slots int) (runs []SolverRun) {
	for len(runs) < slots && !f.planner.Waits(f.draw.SolverTraits) {
		runs = append(runs, f.planner.Plan(f.draw, nil, 0))
	}
	f.log = append(f.log, runs...)
	return runs
}

func (f *solverFarm) end(runs ...SolverRun) {
	for _, run := range runs {
		merit, _ := strconv.ParseFloat(string(run.Parent.Answer), 64)
		merit += f.gain(run)
		if run.To == 1 {
			f.best = max(f.best, merit)
		}
		f.planner.Learn(run, SolverResult{State: fmt.Append(nil, merit), Merit: merit, Peak: merit, CPU: run.Length}, f.draw.SolverTraits)
	}
}

// wave fills the slots, ends those runs, and returns the first.
func (f *solverFarm) wave() SolverRun {
	runs := f.begin(f.draw.Budget.Slots)
	f.end(runs...)
	if f.draw.Budget.Left > 0 {
		f.draw.Budget.Left = max(1, f.draw.Budget.Left-runs[0].Length-f.planner.Overhead(1))
	}
	return runs[0]
}

func (f *solverFarm) useTheTime() {
	for f.draw.Budget.Left > 20*time.Millisecond {
		f.wave()
	}
}

func TestACoolingFitsTheTimeAndBeatsIndependentRuns(t *testing.T) {
	const left = 5 * time.Second
	together, apart := newSolverFarm(staged, 16, left), newSolverFarm(staged, 16, left)
	apart.draw.Exchange = false
	together.useTheTime()
	apart.useTheTime()
	if together.best < 2*apart.best {
		t.Errorf("with replication the best is %.1f, and without it %.1f", together.best, apart.best)
	}
	if len(apart.log) != 2+16 || apart.log[2].Length < left*9/10 {
		t.Errorf("without exchange there were %d runs, of %s", len(apart.log), apart.log[2].Length)
	}
	progress := 0.0
	for stage := range slices.Chunk(together.log[2:], 16) {
		if slices.ContainsFunc(stage, func(run SolverRun) bool { return run.From != progress || run.To != stage[0].To }) {
			t.Fatalf("after %v, a stage has the runs %+v", progress, stage)
		}
		progress = stage[0].To
	}
	if progress != 1 || len(together.log) != 2+16*stages {
		t.Errorf("%d runs reached %v", len(together.log), progress)
	}
}

func TestCoolingsGrowWithNoEndKnownAndRunsKeepToTheirLimit(t *testing.T) {
	f := newSolverFarm(staged, 1, 0)
	f.draw.Budget.Longest = time.Second
	var lengths []time.Duration
	for len(lengths) < 8 {
		run := f.wave()
		if run.From == 0 {
			lengths = append(lengths, 0)
		}
		if lengths[len(lengths)-1] += run.Length; run.Length > time.Second {
			t.Fatalf("a run has %s", run.Length)
		}
	}
	if done := lengths[:7]; !slices.IsSorted(done) || done[6] < 10*time.Second {
		t.Errorf("the coolings took %v", done)
	}
}

func TestASlowOrLostRunHoldsNobodyUpAndARestartGoesOn(t *testing.T) {
	f := newSolverFarm(staged, 8, time.Second)
	f.wave()
	f.wave()
	first := f.begin(8)
	f.end(first[:5]...)
	if early := f.begin(5); len(early) > 0 {
		t.Fatal("the next stage began with three runs of eight still going on")
	}
	f.end(first[5])
	second := f.begin(6)
	if len(second) != 6 || second[0].From != first[0].To {
		t.Fatalf("with two slow runs, the next are %+v", second)
	}
	f.end(first[6])
	f.planner.Learn(second[0], SolverResult{Lost: true}, staged)
	if again := f.begin(8); len(again) != 3 || again[2].From != second[0].From || again[2].Parent.Answer == nil {
		t.Fatalf("after a late run and a lost one, the next are %+v", again)
	}

	format := codec.Format{Name: "planner", Version: 1}
	stored, err := codec.Decode[*SolverPlanner](format, codec.Encode(format, f.planner.Stored()))
	if err != nil {
		t.Fatal(err)
	}
	f.planner = stored.For("b")
	if resumed := f.begin(9); len(resumed) != 8 || resumed[0].From != second[0].From || resumed[0].Parent.Answer == nil {
		t.Errorf("after a restart, the runs are %+v", resumed)
	}
}

func TestTrialsAreWholeRunsAndTheCoolingGetsTheirBest(t *testing.T) {
	f := newSolverFarm(staged, 2, time.Minute)
	f.draw.Study = tuner.NewStudy("b", []parameter.Parameter{{Name: "heat", Kind: parameter.Real, Default: 100, Min: 0.01, Max: 1e4, Log: true}}, nil)
	f.gain = func(run SolverRun) float64 { return -math.Abs(math.Log(run.Setting["heat"])) }
	f.useTheTime()
	spent := map[Purpose]time.Duration{}
	for _, run := range f.log {
		spent[run.Purpose] += run.Length
		if heat := run.Setting["heat"]; run.Purpose == Trial && (run.From != 0 || run.To != 1 || run.Parent.Answer != nil) || run.Purpose == Stage && (heat < 0.7 || heat > 1.4) {
			t.Fatalf("a run is %+v", run)
		}
	}
	if share := float64(spent[Trial]) / float64(spent[Trial]+spent[Stage]); share < 0.1 || share > 0.21 {
		t.Errorf("the trials had %.2f of the time", share)
	}
}

func TestParentsAndMatesComeFromSeveralFamilies(t *testing.T) {
	f := newSolverFarm(SolverTraits{Parent: true, Mate: true, Unit: time.Second}, 2, 0)
	for range 100 {
		f.wave()
	}
	parents := map[uint64]bool{}
	fresh := 0
	for _, run := range f.log[100:] {
		if run.Parent.Answer == nil {
			fresh++
			continue
		}
		parents[run.family] = true
		if run.Mate.Answer == nil || run.Mate.ID() == run.Parent.ID() || run.Length%time.Second != 0 {
			t.Fatalf("a run is %+v", run)
		}
	}
	if len(parents) < 6 || fresh < 5 || fresh > 30 || f.log[1].Length != time.Second || f.log[198].Length != time.Minute {
		t.Errorf("%d families were parents, %d runs were fresh, and lengths went from %s to %s", len(parents), fresh, f.log[1].Length, f.log[198].Length)
	}
}

func TestRunsGrowQuicklyUntilOneIsLongEnoughForAnAnswer(t *testing.T) {
	f := newSolverFarm(SolverTraits{Parent: true, Unit: time.Millisecond}, 16, 0)
	f.gain = func(run SolverRun) float64 { return math.Log(float64(run.Length / (5 * time.Second))) }
	for range 10 {
		f.wave()
	}
	if math.IsInf(f.best, -1) {
		t.Errorf("the last run had only %s", f.log[len(f.log)-1].Length)
	}
}
