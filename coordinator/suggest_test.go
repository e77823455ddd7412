package coordinator

import (
	"errors"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func (r rig) suggest(answer string) api.Suggested {
	r.t.Helper()
	suggested, err := r.Suggest(r.t.Context(), api.Suggestion{Name: "street", Answer: []byte(answer)})
	check(r.t, err)
	return suggested
}

func TestAValidSuggestionIsJudgedAndKept(t *testing.T) {
	r := newRig(t, toygame.Tour{}, "paused=true")
	r.add(street(0, 1, 2, 3), api.New)
	for _, step := range []struct {
		answer, score string
		better        bool
	}{{swapped, "8", true}, {inOrder, "6", true}, {swapped, "8", false}} {
		got := r.suggest(step.answer)
		if got.Score.String() != step.score || got.Better != step.better || got.Outcome != "home" || got.Rest != api.Paused {
			t.Errorf("%q gets %+v", step.answer, got)
		}
	}
	r.expectBest("street", inOrder, "6")
	if origin := r.status().Origin.Strategy; origin != api.PlayStrategy {
		t.Errorf("the best comes from %q", origin)
	}
	r.expectTidyStore()
}

func TestASuggestionThatDoesNotFitIsRefused(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	ref := r.add(street(0, 1, 2, 3), api.New)
	if got := api.RevisionOf(r.bests.Files()[0].Loaded); got != ref.Revision {
		t.Errorf("RevisionOf gives %s, and the farm %s", got, ref.Revision)
	}
	for _, c := range []struct {
		suggestion api.Suggestion
		want       error
	}{
		{api.Suggestion{Name: "avenue"}, api.ErrUnknownProblem},
		{api.Suggestion{Name: "street", Part: "north"}, api.ErrUnknownProblem},
		{api.Suggestion{Name: "street", Revision: "0123456789ab"}, api.ErrOtherRevision},
		{api.Suggestion{Name: "street", Answer: []byte("1 1")}, games.ErrInvalid},
		{api.Suggestion{Name: "street", Answer: []byte("1 0")}, games.ErrInvalid},
	} {
		if _, err := r.Suggest(t.Context(), c.suggestion); !errors.Is(err, c.want) {
			t.Errorf("%+v gets %v, want %v", c.suggestion, err, c.want)
		}
	}
	if members := r.members(); len(members) > 0 {
		t.Errorf("the population is %+v", members)
	}
}
