package coordinator

import (
	"testing"

	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

func autoGym(t *testing.T, settings ...string) gym {
	return newRig(t, dial{}, append(append(settings, "strategy=auto"), evenJobs...)...).gym(Plan{}, map[string]int64{"a": 1e9})
}

// ownShares are the strategies' shares, scaled to add up to total.
func (g gym) ownShares(total float64) map[string]float64 {
	strategies := search.For(g.sortedFiles()[0].problems[0].part.Problem, "auto")
	sum := 0.0
	for _, strategy := range strategies {
		sum += strategy.Share
	}
	shares := map[string]float64{}
	for _, strategy := range strategies {
		shares[strategy.Name] = total * strategy.Share / sum
	}
	return shares
}

// finding makes each job of one strategy gain.
func (g gym) finding(strategy, ancestor string) func(wire.Job) {
	return func(job wire.Job) {
		if job.Origin.Strategy == strategy {
			g.raise("a", 100, population.Origin{Strategy: strategy, Ancestor: ancestor})
		}
	}
}

func TestTimeFollowsTheStrategyThatGainsAndThenReturns(t *testing.T) {
	g := autoGym(t)
	expectShares(t, g.run(1000, nil), g.ownShares(1))

	g = autoGym(t)
	want := g.ownShares(1 - mostEarned)
	want["walk"] += mostEarned
	expectShares(t, g.run(300, g.finding("walk", "")), want)

	g.run(10_000, nil)
	expectShares(t, g.run(1000, nil), g.ownShares(1))
}

func TestTheAncestorSharesInTheCredit(t *testing.T) {
	alone := autoGym(t)
	builtOn := autoGym(t)
	without := alone.run(200, alone.finding("evolve", ""))
	with := builtOn.run(200, builtOn.finding("evolve", "archive"))
	if with["archive"] < without["archive"]+0.15 || with["evolve"] < with["archive"]-builtOn.ownShares(1 - mostEarned)["archive"] {
		t.Errorf("the shares are %v with an ancestor, and %v without", with, without)
	}
	if work := builtOn.status().Strategies; work["archive"].Bests != 0 || work["evolve"].Bests == 0 {
		t.Errorf("the bests are counted as %+v", work)
	}
}

func TestOnlyASharedPopulationMixesTheStrategies(t *testing.T) {
	for shared, want := range map[string]struct{ mixed, members int }{"true": {5, 4}, "false": {0, 5 * 4}} {
		g := autoGym(t, "population.shared="+shared, "population.size=4")
		mixed := map[string]bool{}
		fed := map[string]bool{}
		for i := range 1000 {
			job := g.d.expectJobs(1)[0].job
			for _, parent := range job.Parents {
				fed[job.Origin.Strategy] = true
				if parent.Member.Origin.Strategy != job.Origin.Strategy {
					mixed[job.Origin.Strategy] = true
				}
			}
			g.finish(wire.Result{Job: job.ID, Survivors: []population.Member{{Hash: uint64(i), Score: new(int64(i)), Guide: float64(i), Origin: job.Origin}}})
		}
		if members := g.status().Members; len(mixed) != want.mixed || len(fed) != 5 || members != want.members {
			t.Errorf("shared %s: %v had parents, %v had another's, and there are %d members", shared, fed, mixed, members)
		}
	}
}

func TestAJobWithNoSurvivorsLeavesSeparatePopulationsAlone(t *testing.T) {
	r := newRig(t, toygame.Tour{}, "population.shared=false", "population.size=1")
	p := r.file(fileKeyOf(r.add(street(0, 1, 2, 3), New))).problems[0]
	for hash, strategy := range []string{"beam", "walk"} {
		r.merge(p, []population.Member{{Hash: uint64(hash), Origin: population.Origin{Strategy: strategy}}})
	}
	r.merge(p, nil)
	if len(p.learnt.Members) != 2 {
		t.Errorf("the members are %+v, want one for each strategy", p.learnt.Members)
	}
}
