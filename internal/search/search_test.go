package search

import (
	"context"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/population"
)

func eachStrategy(t *testing.T, test func(t *testing.T, strategy string)) {
	for _, strategy := range For(lifterTask(t, busyMine, Auto, 0).Problem, Auto) {
		t.Run(strategy.Name, func(t *testing.T) { test(t, strategy.Name) })
	}
}

// checkMember replays a member's trace, which is the truth about it.
func checkMember(t *testing.T, task Task, member population.Member) {
	t.Helper()
	r := newRunner(task)
	replayed := r.member(r.rewind(&member, member.Trace.Len()))
	if replayed.Hash != member.Hash || !reflect.DeepEqual(replayed.Score, member.Score) || !slices.Equal(replayed.Trace, member.Trace) {
		t.Fatalf("the member %+v replays as %+v", member, replayed)
	}
}

func TestFindsAndSurvivorsAreWhatTheirTracesReplayTo(t *testing.T) {
	testenv.Slow(t)
	eachStrategy(t, func(t *testing.T, strategy string) {
		task := lifterTask(t, busyMine, strategy, 20_000)
		for generation := range 4 {
			task.Origin.Seed++
			outcome, best := runTask(t, task)
			verdict, err := task.Problem.Judge(t.Context(), best.Answer)
			if err != nil || verdict.Score != best.Score || best.Score <= 0 {
				t.Fatalf("generation %d claims %d; the judge says %d, %v", generation, best.Score, verdict.Score, err)
			}
			if len(outcome.Survivors) == 0 {
				t.Fatalf("generation %d has no survivors", generation)
			}
			for _, member := range outcome.Survivors {
				checkMember(t, task, member)
			}
			task.Parents = asParents(outcome.Survivors)
		}
	})
}

func TestARunInStepsIsRepeatable(t *testing.T) {
	eachStrategy(t, func(t *testing.T, strategy string) {
		task := lifterTask(t, busyMine, strategy, 20_000)
		first, firstBest := runTask(t, task)
		second, secondBest := runTask(t, task)
		if !reflect.DeepEqual(first, second) || !reflect.DeepEqual(firstBest, secondBest) {
			t.Error("two runs with one seed differ")
		}
	})
}

func TestABadSnapshotIsDroppedForTheTrace(t *testing.T) {
	task := lifterTask(t, busyMine, "evolve", 5000)
	outcome, _ := runTask(t, task)
	open := population.Population(outcome.Survivors).Open()
	parent, stranger := open[0], open[slices.IndexFunc(open, func(m population.Member) bool { return m.Hash != open[0].Hash })]
	for name, snapshot := range map[string][]byte{"good": parent.Snapshot, "absent": nil, "damaged": {99, 1, 2}, "another's": stranger.Snapshot} {
		parent.Snapshot = snapshot
		if p := newRunner(task).restore(&parent); p.state.Hash() != parent.Hash {
			t.Errorf("with its snapshot %s, the parent revives as another state", name)
		}
	}
}

func TestASurvivorNamesItsParentAndCountsEventsSinceIt(t *testing.T) {
	task := lifterTask(t, "R\\\\\\  L\n", "evolve", 1)
	parent, _ := Adopt(task, []byte("R"), 49)
	r := newRunner(task)
	p := r.restore(&parent)
	r.step(&p, parent.Trace.Moves()[0])
	child := r.member(p)
	if child.Origin.Parent != parent.ID() || child.Met[0] != 1 || child.Trace.Len() != 2 {
		t.Errorf("the child is %+v", child)
	}
}

func TestOnlyScoresAboveTheBestAreReported(t *testing.T) {
	task := lifterTask(t, busyMine, "evolve", 5000)
	_, best := runTask(t, task)
	task.Best = &best.Score
	if _, again := runTask(t, task); again.Answer != nil {
		t.Errorf("%d was reported when the best was %d", again.Score, best.Score)
	}
}

func TestAStartWithNoMovesEnds(t *testing.T) {
	eachStrategy(t, func(t *testing.T, strategy string) {
		if _, best := runTask(t, lifterTask(t, "#R#\n", strategy, 1000)); best.Answer == nil || best.Score != 0 {
			t.Errorf("found %+v, want the empty route", best)
		}
	})
}

func TestATimedRunReportsWhileItRunsAndStopsWhenTold(t *testing.T) {
	eachStrategy(t, func(t *testing.T, strategy string) {
		t.Parallel()
		ctx, stop := context.WithCancel(t.Context())
		task := lifterTask(t, busyMine, strategy, 0)
		task.Improved = func(Find) { stop() }
		if outcome, err := Run(ctx, task); err != nil || outcome.Steps == 0 {
			t.Errorf("%d steps, error %v", outcome.Steps, err)
		}
	})
}

func TestCompactingKeepsTheLiveTrails(t *testing.T) {
	tree := newTrails()
	random := rng(1)
	parent := population.Member{Trace: population.Pack([]games.Move{9, 8, 7})}
	ends := []trail{0, tree.addRoot(&parent, 2), 0, 0}
	want := [][]games.Move{{}, {9, 8}, {}, {}}
	for step := range 2000 {
		from := random.below(4)
		to := random.below(4)
		ends[to] = tree.extend(ends[from], games.Move(step), 0)
		want[to] = append(slices.Clone(want[from]), games.Move(step))
		if step%100 == 0 {
			tree.compact(func(yield func(*trail)) {
				for i := range ends {
					yield(&ends[i])
				}
			})
		}
	}
	for i, end := range ends {
		if got := tree.moves(end); !slices.Equal(got, want[i]) {
			t.Errorf("trail %d is %v, want %v", i, got, want[i])
		}
	}
}

func TestASlowJudgeGetsFewerReports(t *testing.T) {
	const ms = time.Millisecond
	for took, want := range map[time.Duration]time.Duration{0: 250 * ms, ms: 250 * ms, 100 * ms: 1200 * ms, time.Minute: 3 * time.Second} {
		r := runner{Task: Task{VerdictTime: took}}
		if got := r.reportInterval(0); got != want {
			t.Errorf("with verdicts of %v, reports are %v apart, want %v", took, got, want)
		}
	}
}
