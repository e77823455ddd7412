package coordinator

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// scoring adds a problem of the game numbers, and imports each score in turn.
func (r rig) scoring(name string, scores ...int64) {
	r.t.Helper()
	r.add(games.File{Name: name + ".txt"}, New)
	for _, score := range scores {
		_, err := r.Import(r.t.Context(), name, fmt.Append(nil, score))
		check(r.t, err)
	}
}

func (r rig) overview(query OverviewQuery) Overview {
	r.t.Helper()
	overview, err := r.Overview(query)
	check(r.t, err)
	return overview
}

func (r rig) listed(query OverviewQuery) string {
	r.t.Helper()
	var names []string
	for _, row := range r.overview(query).Rows {
		names = append(names, row.Name)
	}
	return strings.Join(names, " ")
}

func TestAnOverviewIsExact(t *testing.T) {
	for direction, want := range map[games.Direction]struct{ total, gap, gaps string }{
		games.Maximise: {"18446744073709551613", "1.5", "1 0.5 -18446744073709551615"},
		games.Minimise: {"18446744073709551613", "18446744073709551615", "-1 -0.5 18446744073709551615"},
	} {
		r := newRig(t, numbers{direction})
		r.scoring("a", math.MaxInt64-1)
		r.scoring("b", 0)
		r.scoring("c", math.MaxInt64)
		r.scoring("d")
		r.SetKnown(known.Scores{"a": json.Number(fmt.Sprint(math.MaxInt64)), "b": "0.5", "c": json.Number(fmt.Sprint(math.MinInt64)), "d": "7"})
		o := r.overview(OverviewQuery{})
		game := o.Games[0]
		gaps := strings.Join([]string{o.Rows[0].Gap, o.Rows[1].Gap, o.Rows[2].Gap}, " ")
		if game.Total != want.total || game.Gap != want.gap || gaps != want.gaps || o.Rows[3].Gap != "" || game.Solved != 3 || game.Problems != 4 {
			t.Errorf("got %+v with the gaps %s, want %+v", game, gaps, want)
		}
		if last := game.Timeline[len(game.Timeline)-2]; last.Total != want.total {
			t.Errorf("the history ends with %+v", last)
		}
	}
}

func TestRowsAreFilteredSortedAndPaged(t *testing.T) {
	r := newRig(t, numbers{})
	r.scoring("map10", 1<<53+1)
	r.scoring("map9", 1<<53)
	r.scoring("Café")
	r.scoring("x", -5)
	r.SetKnown(known.Scores{"x": "0", "map9": "1"})
	check(t, r.Remove(t.Context(), "map9"))
	for query, want := range map[OverviewQuery]string{
		{}:                                   "Café map9 map10 x",
		{Sort: "name", Descending: true}:     "x map10 map9 Café",
		{Sort: "score"}:                      "x map9 map10 Café",
		{Sort: "score", Descending: true}:    "map10 map9 x Café",
		{Sort: "gap", Descending: true}:      "x map9 Café map10",
		{Sort: "improved", Descending: true}: "x map9 map10 Café",
		{Sort: "state", Descending: true}:    "map9 Café map10 x",
		{Filter: " CAFE\u0301"}:              "Café",
		{Filter: "map", State: "active"}:     "map10",
		{State: "behind"}:                    "x",
		{State: "unsolved"}:                  "Café",
		{Game: "chess"}:                      "",
	} {
		if got := r.listed(query); got != want {
			t.Errorf("%+v: got %q, want %q", query, got, want)
		}
	}
	for i := range rowsInAPage {
		r.scoring(fmt.Sprint("y", i))
	}
	if got := r.listed(OverviewQuery{Offset: math.MaxInt}); got != "y46 y47 y48 y49" || len(r.overview(OverviewQuery{}).Rows) != rowsInAPage {
		t.Errorf("the last page is %q", got)
	}
	for _, query := range []OverviewQuery{{Sort: "luck"}, {State: "happy"}, {Offset: -1}, {Span: -1}} {
		if _, err := r.Overview(query); !errors.Is(err, ErrQuery) {
			t.Errorf("%+v: got %v", query, err)
		}
	}
}

func TestATimelineOutlastsARestartAndARestore(t *testing.T) {
	r := newRig(t, numbers{})
	r.scoring("a", 1, 5, 3)
	r.scoring("b", 10)
	scores := func(r rig) (all []int64) {
		for _, course := range r.courses()["numbers"] {
			for _, best := range course.histories[0] {
				all = append(all, best.Score)
			}
		}
		slices.Sort(all)
		return all
	}
	restored := newRig(t, numbers{})
	restored.restore(r.backup())
	for name, farm := range map[string]rig{"running": r, "restarted": r.restart(numbers{}), "restored": restored} {
		if got := scores(farm); !slices.Equal(got, []int64{1, 5, 10}) {
			t.Errorf("the histories of the %s farm hold %v", name, got)
		}
	}
}

func TestEachMilestoneIsTheTotalOfItsMoment(t *testing.T) {
	r := newRig(t, toygame.Regions{})
	random := rand.New(rand.NewPCG(1, 2))
	now := time.Now()
	r.add(isle, New)
	sheet := r.sortedFiles()[0].sheet
	courses := make([]course, 20)
	for i := range courses {
		courses[i] = course{sheet, make([][]entry, 2)}
		for part := range 2 {
			for age := random.Int64N(int64(48 * time.Hour)); random.IntN(30) > 0; age = random.Int64N(age + 1) {
				courses[i].histories[part] = append(courses[i].histories[part], entry{Score: random.Int64N(1 << 62), Judged: now.Add(-time.Duration(age))})
			}
		}
	}
	milestoneAt := func(at time.Time) Milestone {
		total := new(big.Int)
		solved := 0
		for _, course := range courses {
			scores := map[string]int64{}
			for part, history := range course.histories {
				for _, best := range history {
					if !best.Judged.After(at) {
						scores[sheet.Parts[part].Name] = best.Score
					}
				}
			}
			if score := sheet.Combine(scores); score != nil {
				total = total.Add(total, big.NewInt(*score))
				solved = solved + 1
			}
		}
		return Milestone{at, sumText(sheet.Info, total), solved}
	}
	for _, span := range []time.Duration{0, time.Hour, time.Second} {
		timeline := timelineOf(courses, now, span)
		if len(timeline) < 2 || len(timeline) > mostMilestones || timeline[len(timeline)-1].Total != milestoneAt(now).Total {
			t.Fatalf("span %v: the timeline is %v", span, timeline)
		}
		for i, got := range timeline {
			if want := milestoneAt(got.At); got != want || span > 0 && i > 0 && now.Sub(got.At) > span {
				t.Errorf("span %v: got %v, want %v", span, got, want)
			}
		}
	}
}
