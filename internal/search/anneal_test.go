package search

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/population"
)

func annealFarm(t *testing.T, problem games.Problem, slots int, steps int64) *testFarm {
	f := newTestFarm(t, oddTask(problem, annealName, 0), slots, steps)
	f.round = 50_000
	return f
}

func planOf(t *testing.T, task Task) annealPlan {
	t.Helper()
	plan, err := codec.Decode[annealPlan](annealFormat, task.Plan)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// reach runs one slot until a cooling is at least some way on, and returns the next round.
func (f *testFarm) reach(cooling int, progress float64) Task {
	f.t.Helper()
	for {
		task := f.plan()
		if g := planOf(f.t, task).Group; g.Cooling >= cooling && g.Progress >= progress {
			return task
		}
		f.finish(task)
	}
}

func TestTemperaturesFollowTheMeritAndNotTheHint(t *testing.T) {
	hot := func(unit, scale float64) float64 {
		g := newGlass(1000)
		g.unit, g.scale = unit, scale
		return planOf(t, annealFarm(t, g, 1, 4_000_000).reach(2, 0)).Group.Temperatures.Hot
	}
	plain := hot(1, 1)
	// The links' weights are about 100.
	if plain < 40 || plain > 400 {
		t.Errorf("the cooling begins at %g", plain)
	}
	for _, scale := range []float64{1e-4, 1e4} {
		if got := hot(1, scale); got < plain/2 || got > 2*plain {
			t.Errorf("with the scale %g the cooling begins at %g, and with 1 at %g", scale, got, plain)
		}
	}
	if got := hot(1024, 1) / 1024; got < plain/2 || got > 2*plain {
		t.Errorf("in other units the cooling begins at %g, not %g", got, plain)
	}
}

func TestTheLastCoolingTakesMostOfARunAndEndsWithIt(t *testing.T) {
	const steps = 4_000_000
	for _, slots := range []int{1, 4} {
		g := newGlass(1000)
		f := annealFarm(t, g, slots, steps)
		used, ended := map[int]int64{}, map[int]bool{}
		best := f.run(func(task Task) {
			plan := planOf(t, task)
			used[plan.Group.Cooling] += task.Steps
			ended[plan.Group.Cooling] = ended[plan.Group.Cooling] || plan.To == 1
		})
		long := slices.IndexFunc([]int{0, 1, 2, 3}, func(cooling int) bool { return used[cooling] > steps*3/4 })
		if long < 1 || !ended[long] {
			t.Errorf("%d slots: the coolings took %v, and these ended: %v", slots, used, ended)
		}
		if best.Score != g.score(best.Answer) {
			t.Errorf("%d slots: it claims %d for an answer of %d", slots, best.Score, g.score(best.Answer))
		}
	}
}

func TestCoolingsGrowInARunWithNoEnd(t *testing.T) {
	f := annealFarm(t, newGlass(1000), 1, 0)
	earlier := horizon{}
	for cooling := 1; cooling <= 3; cooling++ {
		task := f.reach(cooling, 0)
		f.finish(task)
		h := planOf(t, task).Group.Horizon
		if h.Length < earlier.Length*3/2 {
			t.Errorf("cooling %d lasts %d, after %d", cooling, h.Length, earlier.Length)
		}
		earlier = h
	}
}

func TestALiveCandidateIsNotMadeAgain(t *testing.T) {
	g := newGlass(1000)
	f := annealFarm(t, g, 1, 4_000_000)
	f.finish(f.reach(2, 0.01))
	before := len(*g.begun)
	f.reach(2, 0.6)
	if made := len(*g.begun) - before; made > 0 {
		t.Errorf("half a cooling made %d candidates", made)
	}
}

func TestARestartResumesTheCooling(t *testing.T) {
	f := annealFarm(t, newGlass(1000), 1, 4_000_000)
	running := planOf(t, f.reach(2, 0.3)).Group
	f.restart(f.planner.State())
	f.task.Live = NewLive(1)
	resumed := planOf(t, f.plan()).Group
	if resumed.Cooling != 2 || resumed.Progress != running.Progress || resumed.Temperatures != running.Temperatures ||
		!bytes.Equal(resumed.Replicas[0].Answer, running.Replicas[0].Answer) {
		t.Errorf("cooling 2 was at %g; cooling %d goes on from %g", running.Progress, resumed.Cooling, resumed.Progress)
	}
}

func TestALostOrSlowJobHoldsNobodyUp(t *testing.T) {
	f := annealFarm(t, newGlass(1000), 1, 4_000_000)
	slow := f.reach(2, 0.2)
	next := f.plan()
	if got, want := planOf(t, next).Group.Progress, planOf(t, slow).Group.Progress; got != want {
		t.Fatalf("without the job at %g, the cooling goes on from %g", want, got)
	}
	f.finish(next)
	f.finish(f.reach(2, 0.7))
	f.finish(slow)
	if got := planOf(t, f.plan()).Group.Progress; got < 0.7 {
		t.Errorf("a late report took the cooling back to %g", got)
	}
}

func TestSlotsTakeOverEachOthersBetterAnnealers(t *testing.T) {
	f := annealFarm(t, newGlass(1000), 8, 8_000_000)
	f.round = 10_000
	families := map[float64]map[uint64]bool{}
	f.run(func(task Task) {
		if g := planOf(t, task).Group; g.Horizon.Last && g.Horizon.Length > 100_000 && g.Progress > 0 {
			if families[g.Progress] == nil {
				families[g.Progress] = map[uint64]bool{}
			}
			families[g.Progress][g.Replicas[0].Family] = true
		}
	})
	if early, late := len(families[0.25]), len(families[0.875]); early < 3 || late < 1 || late >= early {
		t.Errorf("8 slots have %d families a quarter of the way on, and %d near the end", early, late)
	}
}

func fieldOf(size int) (field []replica) {
	for i := range size {
		field = append(field, replica{ID: uint64(1 + i), Answer: []byte{byte(i)}, Merit: float64(i), Family: uint64(1 + i)})
	}
	return field
}

func TestCopiesOfTheBestReplaceTheWorstQuarter(t *testing.T) {
	field := fieldOf(16)
	s := selection{width: 1, copies: true, random: rand.New(rand.NewPCG(1, 1))}
	for i, own := range field {
		next := s.next([]replica{own}, slices.Delete(slices.Clone(field), i, i+1))[0]
		if replaced := next.ID == 0; replaced != (i < 4) || replaced && next.Merit < 12 {
			t.Errorf("the replica with the merit %d is followed by %+v", i, next)
		}
	}
}

func TestNoFamilyFillsTheFieldWhileItIsHot(t *testing.T) {
	field := fieldOf(16)
	s := selection{width: 16, copies: true, random: rand.New(rand.NewPCG(1, 1))}
	sizes := map[uint64]int{}
	for range 50 {
		field = s.next(field, nil)
	}
	for _, r := range field {
		sizes[r.Family]++
	}
	if sizes[16] != 4 || len(sizes) < 4 {
		t.Errorf("the families have these sizes: %v", sizes)
	}
}

func TestAnnealersAreNotComparedIfTheirMeritsAreTheirOwn(t *testing.T) {
	for _, moody := range []bool{false, true} {
		g := newGlass(30)
		g.moody = moody
		f := annealFarm(t, g, 4, 2_000_000)
		f.round = 10_000
		var copies copyCount
		f.run(func(task Task) {
			if latest := planOf(t, task).Group.Copies; latest.Made > copies.Made {
				copies = latest
			}
		})
		if copies.Made == 0 || copies.faithful() == moody {
			t.Errorf("moody is %t, and the copies are %+v", moody, copies)
		}
	}
}

func TestOneSlotHoldsSeveralAnnealersOnlyOfASmallProblem(t *testing.T) {
	for spins, several := range map[int]bool{30: true, 3000: false} {
		if width := planOf(t, annealFarm(t, newGlass(spins), 1, 4_000_000).reach(2, 0)).Group.Width; width > 1 != several {
			t.Errorf("with %d spins, the width is %d", spins, width)
		}
	}
}

func TestAChildNamesBothParents(t *testing.T) {
	g := crossedGlass{newGlass(300)}
	best := annealFarm(t, g, 4, 4_000_000).run(nil)
	if best.Origin.Parent == 0 || best.Origin.Mate == 0 || best.Origin.Parent == best.Origin.Mate || best.Score != g.score(best.Answer) {
		t.Errorf("the best claims %d for %d, and its origin is %+v", best.Score, g.score(best.Answer), best.Origin)
	}
}

func TestAnImportedAnswerJoinsACoolingOnItsWay(t *testing.T) {
	g := newGlass(1000)
	good := annealFarm(t, g, 1, 8_000_000).run(nil)
	f := annealFarm(t, g, 1, 2_000_000)
	f.finish(f.reach(2, 0.1))
	imported := population.Member{Answer: good.Answer, Score: &good.Score, Done: true, Origin: population.Origin{Strategy: "import"}}
	f.add(imported)
	var joinedAt []float64
	f.run(func(task Task) {
		if g := planOf(t, task).Group; len(task.Parents) > 0 && g.Cooling == 2 {
			joinedAt = append(joinedAt, g.Progress)
		}
	})
	if len(joinedAt) != 1 || joinedAt[0] < cool || f.best.Origin.Ancestor != "import" {
		t.Errorf("members joined at %v, and the best is from %+v", joinedAt, f.best.Origin)
	}
}

func TestANewBestFromOutsideIsPolishedAtOnce(t *testing.T) {
	g := newGlass(1000)
	good := annealFarm(t, g, 1, 8_000_000).run(nil)
	good.Answer[0] ^= 1
	f := annealFarm(t, g, 1, 2_000_000)
	f.finish(f.reach(2, 0.1))
	imported := population.Member{Answer: good.Answer, Score: new(g.score(good.Answer)), Done: true, Origin: population.Origin{Strategy: "import"}}
	f.add(imported)
	f.finish(f.plan())
	if f.best.Origin.Parent != imported.ID() || f.best.Score < *imported.Score {
		t.Errorf("after %d was imported, the next round's best is %d, from %+v", *imported.Score, f.best.Score, f.best.Origin)
	}
	if next := planOf(t, f.plan()).Group; next.Cooling != 2 {
		t.Errorf("the round after it is for cooling %d", next.Cooling)
	}
}

func TestARoundThatDoesNoStageBringsNoSecondSelection(t *testing.T) {
	var s groups
	random := rand.New(rand.NewPCG(1, 1))
	g := group{Cooling: 1, Progress: 0.5, Width: 16, Replicas: fieldOf(16)}
	for _, selects := range []bool{true, false} {
		g.Selects = selects
		s.finish(g)
		next, _ := s.resume("", true, random)
		if mated := slices.ContainsFunc(next.Replicas, func(r replica) bool { return r.Mate != nil }); mated != selects {
			t.Errorf("selection is due: %t; it took place: %t", selects, mated)
		}
	}
}

func TestAStoredGroupWithNoAnnealersIsDropped(t *testing.T) {
	f := annealFarm(t, newGlass(30), 1, 200_000)
	broken := groups{Front: group{Cooling: 3, Progress: math.NaN()}, Waiting: []group{{Cooling: 1, Width: 1}}}
	f.restart(codec.Encode(annealFormat, coolingPlanner{Groups: broken}))
	if f.run(nil).Answer == nil {
		t.Error("it found nothing")
	}
}

func TestAPlannerTakesDamagedStatesAndResults(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, task := range []Task{oddTask(newGlass(30), annealName, 0), vaultTask("nrpa", vault{length: 8}, 1, 0)} {
		f := newTestFarm(t, task, 2, 200_000)
		f.run(nil)
		state := f.planner.State()
		for range 50 {
			f.restart(state[:random.IntN(len(state))])
			f.planner.Learn(state)
			f.planner.Learn(nil)
			f.finish(f.plan())
		}
		if f.best.Answer == nil {
			t.Errorf("%s found nothing", task.Origin.Strategy)
		}
	}
}

type closable struct {
	games.Candidate
	closed *int
}

func (c closable) Close() { *c.closed++ }

func TestLiveFreesTheOldestCandidatesToMakeRoom(t *testing.T) {
	live := NewLive(1)
	closed := 0
	for id := range uint64(6) {
		live.put(liveCandidate{liveKey{id: id}, closable{closed: &closed}, 0.25})
	}
	_, oldest := live.take(liveKey{id: 1})
	_, otherConfig := live.take(liveKey{id: 2, config: "other"})
	_, kept := live.take(liveKey{id: 2})
	_, twice := live.take(liveKey{id: 2})
	if closed != 2 || oldest || otherConfig || !kept || twice {
		t.Errorf("%d were closed; found the oldest %t, another config's %t, a kept one %t, and that again %t", closed, oldest, otherConfig, kept, twice)
	}
}
