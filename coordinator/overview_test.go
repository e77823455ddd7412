package coordinator

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/known"
)

// scoring adds a problem of the game numbers, and imports each score in turn.
func (r rig) scoring(name string, scores ...int64) {
	r.t.Helper()
	r.add(games.File{Name: name + ".txt"}, api.New)
	for _, score := range scores {
		_, err := r.Import(r.t.Context(), name, fmt.Append(nil, score))
		check(r.t, err)
	}
}

func (r rig) overview(query api.OverviewQuery) api.Overview {
	r.t.Helper()
	overview, err := r.Overview(query)
	check(r.t, err)
	return overview
}

func (r rig) listed(query api.OverviewQuery) string {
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
		o := r.overview(api.OverviewQuery{})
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
	for query, want := range map[api.OverviewQuery]string{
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
	const rowsInAPage = 50
	for i := range rowsInAPage {
		r.scoring(fmt.Sprint("y", i))
	}
	if got := r.listed(api.OverviewQuery{Offset: math.MaxInt}); got != "y46 y47 y48 y49" || len(r.overview(api.OverviewQuery{}).Rows) != rowsInAPage {
		t.Errorf("the last page is %q", got)
	}
	for _, query := range []api.OverviewQuery{{Sort: "luck"}, {State: "happy"}, {Offset: -1}, {Span: -1}} {
		if _, err := r.Overview(query); !errors.Is(err, api.ErrQuery) {
			t.Errorf("%+v: got %v", query, err)
		}
	}
}

func TestATimelineOutlastsARestartAndARestore(t *testing.T) {
	r := newRig(t, numbers{})
	r.scoring("a", 1, 5, 3)
	r.scoring("b", 10)
	scores := func(r rig) (all []int64) {
		for _, f := range r.bests.Files() {
			all = append(all, scoresOf(f.Parts[0].Ledger.History)...)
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
