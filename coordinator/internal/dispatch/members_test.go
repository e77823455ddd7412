package dispatch

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// Of the six strategies, the two with planners take no parents until a round has had results.
func TestOnlyASharedPopulationMixesTheStrategies(t *testing.T) {
	for shared, want := range map[string]struct{ mixed, members int }{"true": {4, 4}, "false": {0, 6 * 4}} {
		g := autoGym(t, "population.shared="+shared, "population.size=4")
		mixed := map[string]bool{}
		fed := map[string]bool{}
		for i := range 1000 {
			next := g.nextJob()
			job := next.job
			for _, parent := range job.Parents {
				fed[job.Origin.Strategy] = true
				if parent.Member.Origin.Strategy != job.Origin.Strategy {
					mixed[job.Origin.Strategy] = true
				}
			}
			g.finish(next, wire.Report{Members: []population.Member{{Hash: uint64(i), Score: new(int64(i)), Guide: float64(i), Origin: job.Origin}}})
		}
		if members := g.activity().Members; len(mixed) != want.mixed || len(fed) != 4 || members != want.members {
			t.Errorf("shared %s: %v had parents, %v had another's, and there are %d members", shared, fed, mixed, members)
		}
	}
}

func TestAJobWithNoMembersLeavesSeparatePopulationsAlone(t *testing.T) {
	r := newRig(t, toygame.Tour{}, "population.shared=false", "population.size=1").begin(Plan{})
	r.add(street(0, 1, 2, 3))
	r.join("laptop", 1)
	for hash, strategy := range []string{"beam", "walk"} {
		r.finish(r.nextJob(), wire.Report{Members: []population.Member{{Hash: uint64(hash), Origin: population.Origin{Strategy: strategy}}}})
	}
	r.finish(r.nextJob(), wire.Report{})
	if members := r.activity().Members; members != 2 {
		t.Errorf("there are %d members, want one for each strategy", members)
	}
}

func TestADamagedPopulationCostsNoBestAndANewerOneIsKept(t *testing.T) {
	r := newRig(t, numbers{})
	r.claim(r.add(games.File{Name: "a.txt"}), "7", 7)
	spoil := func(value ...byte) {
		check(t, r.disk.Write(t.Context(), store.Change{Table: records.PopulationsTable, Key: "numbers/a/", Value: value}))
	}

	spoil(1, 0xFF)
	restarted := r.restart(numbers{})
	check(t, restarted.LoadError())
	if best := restarted.part().Best(); best.Score != 7 || restarted.activity().Members != 1 {
		t.Errorf("the best is %+v, with the activity %+v", best, restarted.activity())
	}

	spoil(200)
	restarted = r.restart(numbers{})
	if loadErr, saveErr := restarted.LoadError(), restarted.Save(t.Context()); !errors.Is(loadErr, codec.ErrNewer) || !errors.Is(saveErr, codec.ErrNewer) {
		t.Errorf("loading gives %v, and saving %v", loadErr, saveErr)
	}
	if value, err := r.disk.Get(t.Context(), records.PopulationsTable, "numbers/a/"); !slices.Equal(value, []byte{200}) {
		t.Errorf("the store has %v, %v", value, err)
	}
}

func TestANewRevisionStartsFromTheOldAnswersAlone(t *testing.T) {
	r, ref := crew(t, "laptop")
	r.claim(ref, inOrder, 6)
	r.finish(r.nextJob(), wire.Report{Steps: 5, Members: []population.Member{{Hash: 1}}})
	check(t, r.Save(t.Context()))
	r.add(street(0, 2, 1, 3))
	if _, found, err := r.store.Population(t.Context(), ref); found || err != nil {
		t.Errorf("the old population is still stored: %v", err)
	}
	learnt, _ := r.Population(r.part().Ref)
	if len(learnt.Members) != 1 || *learnt.Members[0].Score != 8 || r.work().Steps != 0 {
		t.Errorf("the population is %+v", learnt)
	}
}

func TestMembersFromBeforeARevocationAreDropped(t *testing.T) {
	r, ref := crew(t, "laptop")
	r.claim(ref, swapped, 8)
	r.claim(ref, inOrder, 6)
	job := r.nextJob()
	r.revokeBest()
	r.finish(job, wire.Report{Members: []population.Member{{Hash: 1}}})
	if learnt, _ := r.Population(ref); len(learnt.Members) != 1 || *learnt.Members[0].Score != 8 {
		t.Errorf("the members are %+v", learnt.Members)
	}
}

func (r rig) revokeBest() {
	r.t.Helper()
	id, err := r.bests.Files()[0].FindAnswer("", "")
	check(r.t, err)
	check(r.t, r.registry.RevokeAnswer(r.t.Context(), "tour", id))
	_, err = r.bests.FollowRevocations(r.t.Context(), "tour")
	check(r.t, err)
}

func (r rig) suggest(answer string) (jobs int, err error) {
	r.t.Helper()
	offer := bests.Offer{Sender: bests.FromUser, Problem: r.part().Ref, Data: []byte(answer), Origin: population.Origin{Strategy: api.PlayStrategy}}
	result, err := r.bests.Offer(r.t.Context(), offer)
	check(r.t, err)
	return r.Suggest(r.part(), offer.Data, result.Verdicts[0])
}

// nextParents runs some jobs, and returns the traces of each one's parents.
func (r rig) nextParents(jobs int) (parents []string) {
	r.begin(Plan{}).join("laptop", 1)
	for range jobs {
		next := r.nextJob()
		traces := ""
		for _, parent := range next.job.Parents {
			traces += fmt.Sprint(parent.Member.Trace.Moves())
		}
		parents = append(parents, traces)
		r.finish(next, wire.Report{})
	}
	return parents
}

func TestASuggestionIsTheParentOfTheNextJobsThoughThePopulationDropsIt(t *testing.T) {
	for _, shared := range []string{"population.shared=true", "population.shared=false"} {
		settings := []string{"population.size=1", shared}
		r := newRig(t, toygame.Tour{}, settings...)
		r.add(street(0, 1, 2, 3))
		_, err := r.suggest(inOrder)
		check(t, err)
		r.nextParents(20 * suggestedJobs)

		for _, answer := range []string{"3 1", "2", "2"} {
			if jobs, err := r.suggest(answer); jobs != suggestedJobs {
				t.Errorf("an unfinished tour gets %d jobs, %v", jobs, err)
			}
		}
		if members := r.activity().Members; members != 1 {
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

func TestASuggestionThatBreaksARuleIsRefused(t *testing.T) {
	r, _ := crew(t)
	for _, answer := range []string{"1 1", "1 0"} {
		if _, err := r.suggest(answer); !errors.Is(err, games.ErrInvalid) {
			t.Errorf("%q gets %v", answer, err)
		}
	}
	if parents := r.nextParents(1); parents[0] != "" {
		t.Errorf("a job has the parent %s", parents[0])
	}
}
