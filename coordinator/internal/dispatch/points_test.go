package dispatch

import (
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/wire"
)

func (g gym) weigh(name, weight string) {
	g.t.Helper()
	change := api.SettingsChange{Match: name, Set: []api.KeyValue{{Key: "problem_weight", Value: weight}}}
	check(g.t, g.amend(change))
}

func (g gym) expectToGain(name string, want float64) {
	g.t.Helper()
	if got := g.Activity(records.KeyOf(g.refs[name])).ToGain; got == nil || math.Abs(*got-want) > 1e-9 {
		g.t.Errorf("%s has %v points to gain, want %v", name, got, want)
	}
}

func TestPointsToGainFollowTheBestTheKnownScoreAndTheWeight(t *testing.T) {
	g := newRig(t, dial{}).gym(Plan{}, map[string]int64{"behind": 50, "ahead": 300, "new": unsolved, "unlisted": 1})
	g.registry.SetKnown(known.Scores{"behind": "200", "ahead": "200", "new": "200"})
	g.expectToGain("behind", 0.75)
	g.expectToGain("ahead", 0)
	g.expectToGain("new", 1)
	if got := g.Activity(records.KeyOf(g.refs["unlisted"])).ToGain; got != nil {
		t.Errorf("with no known score, there are %v points to gain", *got)
	}
	g.raise("behind", 100, searched)
	g.expectToGain("behind", 0.25)
	g.weigh("behind", "3")
	g.expectToGain("behind", 0.75)

	g = newRig(t, dial{numbers: numbers{games.Minimise}}).gym(Plan{}, map[string]int64{"behind": 250, "ahead": 100})
	g.registry.SetKnown(known.Scores{"behind": "200", "ahead": "200"})
	g.expectToGain("behind", 0.2)
	g.expectToGain("ahead", 0)
}

func TestTimeFollowsThePointsToGain(t *testing.T) {
	const even = 0.1 / 3
	g := newRig(t, dial{}, evenJobs...).gym(Plan{}, map[string]int64{"far": 40, "near": 80, "ahead": 200})
	g.registry.SetKnown(known.Scores{"far": "100", "near": "100", "ahead": "100"})
	expectShares(t, g.run(200, nil), map[string]float64{"far": even + 0.9*3/4, "near": even + 0.9/4, "ahead": even})
	g.weigh("near", "3")
	expectShares(t, g.run(200, nil), map[string]float64{"far": even + 0.9/2, "near": even + 0.9/2, "ahead": even})
	g.registry.SetKnown(nil)
	expectShares(t, g.run(200, nil), map[string]float64{"far": 1.0 / 3, "near": 1.0 / 3, "ahead": 1.0 / 3})
}

func TestAGapThatDoesNotCloseGivesWayToOneThatDoes(t *testing.T) {
	g := newRig(t, dial{}, "job.time=10s", "job.max_time=10s").gym(Plan{}, map[string]int64{"hopeless": 1e6, "closing": 9e6})
	g.registry.SetKnown(known.Scores{"hopeless": "10000000", "closing": "10000000"})
	if first := g.run(10, nil); first["hopeless"] < 0.7 {
		t.Errorf("at first the shares are %v", first)
	}
	for range 20 {
		g.run(100, nil)
		g.raise("closing", 1, searched)
	}
	if last := g.run(100, nil); last["closing"] < 0.7 {
		t.Errorf("at last the shares are %v", last)
	}
}

func TestSolversRunWhereThePointsAre(t *testing.T) {
	r := solverRig{newRig(t, dial{}, "strategy=mine")}
	r.pushSolvers(`[{name: mine, command: "mine {seed}", time: 1s}]`)
	g := gym{r.begin(Plan{}), map[string]wire.Ref{}, map[string]int64{}}
	for name, score := range map[string]int64{"behind": 40, "ahead": 200} {
		g.refs[name] = g.add(games.File{Name: name + ".dial"})
		g.raise(name, score, searched)
	}
	g.registry.SetKnown(known.Scores{"behind": "100", "ahead": "100"})
	r.host("a", 1, plugin.Platform)
	shares := map[string]float64{}
	for range 100 {
		run := r.expectRun("a")
		r.pass(time.Second)
		r.offer("a", outputOf(run, "1"))
		r.end(run, solver.Finished)
		shares[run.job.Problem.Name] += 0.01
	}
	expectShares(t, shares, map[string]float64{"behind": 7.0 / 8, "ahead": 1.0 / 8})
}

// partedDial has a part for each byte of a file, and adds up their scores.
type partedDial struct {
	dial
	games.Multipart
}

func (partedDial) Parts(file games.File) (parts []string, _ error) {
	for i := range file.Data {
		parts = append(parts, strconv.Itoa(i))
	}
	return parts, nil
}

func (partedDial) Combine(file games.File, scores map[string]int64) (sum int64, ok bool) {
	for _, score := range scores {
		sum += score
	}
	return sum, len(scores) == len(file.Data)
}

func TestAFileOfManyPartsHasTheShareOfOneFile(t *testing.T) {
	g := newRig(t, partedDial{}, evenJobs...).gym(Plan{}, nil)
	g.add(games.File{Name: "many.dial", Data: make([]byte, 50)})
	g.add(games.File{Name: "one.dial", Data: make([]byte, 1)})
	scores := map[wire.Ref]int64{}
	gain := func(job wire.Job) {
		scores[job.Problem]++
		score := 1e6 + scores[job.Problem]
		g.claim(job.Problem, strconv.FormatInt(score, 10), score)
	}
	for len(scores) < 51 {
		g.run(1, gain)
	}
	expectShares(t, g.run(1000, nil), map[string]float64{"many": 0.5, "one": 0.5})
	// Each job gains as much, but that is a fiftieth as large a part of the larger file's score.
	if shares := g.run(150, gain); shares["many"] > 0.5 {
		t.Errorf("while all gain, the shares are %v", shares)
	}
}

// meanDial counts 0 for a part with no answer, and takes the mean.
type meanDial struct{ partedDial }

func (meanDial) Combine(file games.File, scores map[string]int64) (sum int64, ok bool) {
	for _, score := range scores {
		sum += score
	}
	return sum / int64(len(file.Data)), true
}

func TestAnUnsolvedPartsPenaltyGivesNoTimeToTheOtherParts(t *testing.T) {
	g := newRig(t, meanDial{}, evenJobs...).gym(Plan{}, nil)
	g.claim(g.add(games.File{Name: "half.dial", Data: make([]byte, 2)}), "100", 100)
	g.claim(g.add(games.File{Name: "whole.dial", Data: make([]byte, 1)}), "99", 99)
	g.registry.SetKnown(known.Scores{"half": "100", "whole": "100"})
	// The unsolved part has 8, the solved one 0.5, and the other file 1 and all 18 that follow the points.
	expectShares(t, g.run(550, nil), map[string]float64{"half": 8.5 / 27.5, "whole": 19 / 27.5})
}

func TestAGainThatAMeanRoundsAwayStillEarnsTime(t *testing.T) {
	g := newRig(t, meanDial{}, evenJobs...).gym(Plan{}, nil)
	gaining := g.add(games.File{Name: "many.dial", Data: make([]byte, 50)})
	g.claim(gaining, "100", 100)
	before := g.bests.Files()[0]
	g.claim(gaining, "125", 125)
	points, err := g.bests.Files()[0].PointsByPart(g.registry.State(), before)
	if err != nil || math.Abs(points[0]-0.2/50) > 1e-9 {
		t.Errorf("the gain is worth %v (%v)", points, err)
	}
}
