package coordinator

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/population"
)

func (r rig) detail(name, part string) Detail {
	r.t.Helper()
	detail, err := r.Detail(r.t.Context(), name, part)
	check(r.t, err)
	return detail
}

func TestADetailDescribesOnePart(t *testing.T) {
	r := newRig(t, toygame.Regions{})
	north := r.add(isle, New)
	_, err := r.Import(t.Context(), "isle", []byte("north: "+swapped))
	check(t, err)
	r.claim(north, inOrder, 6)

	// A judge that is at work on the file holds no page up.
	check(t, r.sortedFiles()[0].turn.Acquire(t.Context(), 1))
	d := r.detail("isle", "")
	if d.Part != "north" || !d.Minimises || d.Problem.Score != "" || !slices.Equal(d.Parts, []PartSummary{{"north", "0.06"}, {"south", ""}}) {
		t.Errorf("got %+v", d)
	}
	if len(d.History) != 2 || d.History[1].Origin != searched || len(d.RunnersUp) != 1 || d.RunnersUp[0].Score != "0.08" {
		t.Errorf("the history is %+v, and the runners-up %+v", d.History, d.RunnersUp)
	}
	if want := []StrategyYield{{"evolve", Work{Bests: 1}, "0.02"}, {"import", Work{Bests: 1}, "0.00"}}; !slices.Equal(d.Strategies, want) {
		t.Errorf("the strategies are %+v", d.Strategies)
	}
	if south := r.detail("regions/isle", "south"); len(south.History) != 0 || south.Spread.Members != 0 {
		t.Errorf("got %+v", south)
	}
	if _, err := r.Detail(t.Context(), "isle", "east"); !errors.Is(err, ErrUnknownProblem) {
		t.Errorf("got %v", err)
	}
}

func TestASpreadCoversAnyScores(t *testing.T) {
	for _, scores := range [][]int64{{7}, {-3, -3, 20}, {0, 24}, {math.MinInt64, 0, math.MaxInt64}} {
		members := population.Population{{Niche: 1}}
		for _, score := range scores {
			members = append(members, population.Member{Score: &score})
		}
		spread := spreadOf(games.Info{}, members)
		counted := 0
		for _, bin := range spread.Bins {
			counted += bin.Members
		}
		first := spread.Bins[0]
		last := spread.Bins[len(spread.Bins)-1]
		if first.From != fmt.Sprint(scores[0]) || last.To != fmt.Sprint(scores[len(scores)-1]) || last.Members != 1 ||
			counted != len(scores) || len(spread.Bins) > mostBins || spread.Unscored != 1 || spread.Niches != 2 {
			t.Errorf("%v: got %+v", scores, spread)
		}
	}
}

func TestRecentCountsMoveOnAndStartAgainWithANewWeight(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), New)
	f := r.sortedFiles()[0]
	job := func(at time.Time, copies int64) {
		p := f.problems[0]
		p.moveMarks(at, f.retuned)
		p.learnt.Copies["nearest"] += copies
		p.count("evolve", Work{CPUSeconds: 1})
	}
	expect := func(weight float64, overall, recent int64, seconds float64) {
		t.Helper()
		d := r.detail("street", "")
		if e := d.Events[0]; e.Weight != weight || e.Overall.Copies != overall || e.Recent.Copies != recent || d.Recent.CPUSeconds != seconds {
			t.Errorf("got %+v over %+v", e, d.Recent)
		}
	}
	began := time.Now().Add(-time.Hour)
	job(began, 1)
	job(began.Add(markInterval), 10)
	expect(1, 11, 11, 2)
	job(began.Add(2*markInterval), 100)
	expect(1, 111, 110, 2)

	_, err := r.Amend(t.Context(), SettingsChange{Set: []KeyValue{{"games.tour.replicate.nearest", "3"}}})
	check(t, err)
	expect(3, 111, 0, 0)
	job(time.Now(), 1000)
	expect(3, 1111, 1000, 1)
}
