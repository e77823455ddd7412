package coordinator

import (
	"errors"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func (r rig) detail(name, part string) api.Detail {
	r.t.Helper()
	detail, err := r.Detail(r.t.Context(), name, part)
	check(r.t, err)
	return detail
}

func TestADetailDescribesOnePart(t *testing.T) {
	r := newRig(t, toygame.Regions{})
	north := r.add(isle, api.New)
	_, err := r.Import(t.Context(), "isle", []byte("north: "+swapped))
	check(t, err)
	r.claim(north, inOrder, 6)

	d := r.detail("isle", "")
	if d.Part != "north" || !d.Minimises || d.Problem.Score != "" || !slices.Equal(d.Parts, []api.PartSummary{{Name: "north", Score: "0.06"}, {Name: "south"}}) {
		t.Errorf("got %+v", d)
	}
	if len(d.History) != 2 || d.History[1].Origin != searched || len(d.RunnersUp) != 1 || d.RunnersUp[0].Score != "0.08" {
		t.Errorf("the history is %+v, and the runners-up %+v", d.History, d.RunnersUp)
	}
	if want := []api.StrategyGain{{Name: "evolve", Work: api.Work{Bests: 1}, Gain: "0.02"}, {Name: "import", Work: api.Work{Bests: 1}, Gain: "0.00"}}; !slices.Equal(d.Strategies, want) {
		t.Errorf("the strategies are %+v", d.Strategies)
	}
	if south := r.detail("regions/isle", "south"); len(south.History) != 0 || south.Spread.Members != 0 {
		t.Errorf("got %+v", south)
	}
	if _, err := r.Detail(t.Context(), "isle", "east"); !errors.Is(err, api.ErrUnknownProblem) {
		t.Errorf("got %v", err)
	}
}
