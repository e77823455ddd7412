package coordinator

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

func (r rig) suggest(answer string) Suggested {
	r.t.Helper()
	suggested, err := r.Suggest(r.t.Context(), Suggestion{Name: "street", Answer: []byte(answer)})
	check(r.t, err)
	return suggested
}

// nextParents runs some jobs, and returns the traces of each one's parents.
func (r rig) nextParents(jobs int) (parents []string) {
	r.join("laptop", 1, 1)
	d := r.dispatcher(Plan{})
	for range jobs {
		job := d.expectJobs(1)[0].job
		traces := ""
		for _, parent := range job.Parents {
			traces += fmt.Sprint(parent.Member.Trace.Moves())
		}
		parents = append(parents, traces)
		r.finish(wire.Result{Job: job.ID})
	}
	return parents
}

func TestASuggestionIsTheParentOfTheNextJobsThoughThePopulationDropsIt(t *testing.T) {
	for _, shared := range []string{"population.shared=true", "population.shared=false"} {
		settings := []string{"population.size=1", shared}
		r := newRig(t, toygame.Tour{}, settings...)
		r.add(street(0, 1, 2, 3), New)
		r.suggest(inOrder)
		r.nextParents(20 * suggestedJobs)

		for _, answer := range []string{"3 1", "2", "2"} {
			if suggested := r.suggest(answer); suggested != (Suggested{Jobs: suggestedJobs}) {
				t.Errorf("an unfinished tour gets %+v", suggested)
			}
		}
		if members := r.status().Members; members != 1 {
			t.Fatalf("the population has %d members, want only the best", members)
		}
		check(t, r.Save(t.Context()))
		got := r.restart(toygame.Tour{}, settings...).nextParents(2*suggestedJobs + 1)
		want := slices.Concat(slices.Repeat([]string{"[3 1]"}, suggestedJobs), slices.Repeat([]string{"[2]"}, suggestedJobs))
		if last := got[len(want)]; !slices.Equal(got[:len(want)], want) || slices.Contains(want, last) {
			t.Errorf("%s: the jobs' parents are %q", shared, got)
		}
	}
}

func TestAValidSuggestionIsJudgedAndKept(t *testing.T) {
	r := newRig(t, toygame.Tour{}, "paused=true")
	r.add(street(0, 1, 2, 3), New)
	for _, step := range []struct {
		answer, score string
		better        bool
	}{{swapped, "8", true}, {inOrder, "6", true}, {swapped, "8", false}} {
		got := r.suggest(step.answer)
		if got.Score.String() != step.score || got.Better != step.better || got.Outcome != "home" || got.Rest != Paused {
			t.Errorf("%q gets %+v", step.answer, got)
		}
	}
	r.expectBest("street", inOrder, "6")
	if origin := r.status().Origin.Strategy; origin != suggestStrategy {
		t.Errorf("the best comes from %q", origin)
	}
	r.expectTidyStore()
}

func TestASuggestionThatDoesNotFitIsRefused(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	ref := r.add(street(0, 1, 2, 3), New)
	if got := RevisionOf(r.sortedFiles()[0].sheet); got != ref.Revision {
		t.Errorf("RevisionOf gives %s, and the farm %s", got, ref.Revision)
	}
	for _, c := range []struct {
		suggestion Suggestion
		want       error
	}{
		{Suggestion{Name: "avenue"}, ErrUnknownProblem},
		{Suggestion{Name: "street", Part: "north"}, ErrUnknownProblem},
		{Suggestion{Name: "street", Revision: "0123456789ab"}, ErrOtherRevision},
		{Suggestion{Name: "street", Answer: []byte("1 1")}, games.ErrInvalid},
		{Suggestion{Name: "street", Answer: []byte("1 0")}, games.ErrInvalid},
	} {
		if _, err := r.Suggest(t.Context(), c.suggestion); !errors.Is(err, c.want) {
			t.Errorf("%+v gets %v, want %v", c.suggestion, err, c.want)
		}
	}
	if parents := r.nextParents(1); parents[0] != "" {
		t.Errorf("a job has the parent %s", parents[0])
	}
}
