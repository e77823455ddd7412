package farm

import (
	"maps"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestEachStrategySolvesTheGamesThatItSuits(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	// There are 362,880 tours, so luck alone would not do on this budget.
	city := toygame.Cities("city", 10, 3)
	for _, test := range []struct {
		game     games.Game
		strategy string
		used     []string
	}{
		{toygame.Circuit{}, "anneal", []string{"anneal"}},
		{toygame.Circuit{}, "auto", []string{"anneal"}},
		{toygame.Tour{}, "beam", []string{"beam"}},
		{toygame.Tour{}, "archive", []string{"archive"}},
		{toygame.Tour{}, "auto", []string{"archive", "beam", "evolve", "nrpa", "walk"}},
	} {
		t.Run(test.game.Info().Name+" "+test.strategy, func(t *testing.T) {
			f := openFarm(t, optionsFor(t, test.game, "strategy="+test.strategy))
			solve(t, f, 100_000, city)
			expectOptimum(t, f, city)
			if used := slices.Sorted(maps.Keys(status(t, f).Problems[0].Strategies)); !slices.Equal(used, test.used) {
				t.Errorf("the jobs went to %q, want %q", used, test.used)
			}
		})
	}
}

func TestUnderAutoAReplicationWeightChangesWhoBecomesAParent(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	share := func(weight string) float64 {
		f := openFarm(t, optionsFor(t, toygame.Tour{}, "strategy=auto", "job.steps=1000", "job.max_time=5ms", "games.tour.replicate.nearest="+weight))
		solve(t, f, 200_000, toygame.Cities("city", 30, 1))
		problem := status(t, f).Problems[0]
		return float64(problem.ParentsMet["nearest"]) / float64(problem.Parents)
	}
	// The share that did not meet the event is what a weight can squeeze.
	none, heavy := share("0"), share("100")
	t.Logf("%.3f of the parents had met the event at the weight 0, and %.3f at 100", none, heavy)
	if !(1-heavy < (1-none)/3) {
		t.Error("the weight makes too little difference")
	}
}

func TestARunInStepsIsRepeatableUnderAutoAndAcrossAResume(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	files := []games.File{toygame.Cities("a", 20, 1), toygame.Cities("b", 25, 2), toygame.Cities("c", 30, 3)}
	for _, game := range []games.Game{toygame.Tour{}, toygame.Circuit{}} {
		run := func() (answers []string) {
			options := optionsFor(t, game, "strategy=auto", "job.steps=1000")
			for range 2 {
				f := openFarm(t, options)
				solve(t, f, 20_000, files...)
				for _, problem := range status(t, f).Problems {
					answers = append(answers, string(best(t, f, problem.Name).Data))
				}
				check(t, f.Close())
			}
			return answers
		}
		if first, second := run(), run(); !slices.Equal(first, second) {
			t.Errorf("%s: one seed gave both %q and %q", game.Info().Name, first, second)
		}
	}
}
