package coordinator

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

const nearest = "games.tour.replicate.nearest"

func (r rig) set(match string, settings ...string) api.Amended {
	r.t.Helper()
	change := api.SettingsChange{Match: match, By: "me"}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		change.Set = append(change.Set, api.KeyValue{Key: key, Value: value})
	}
	amended, err := r.Amend(r.t.Context(), change)
	check(r.t, err)
	return amended
}

func (r rig) reconfigure(settings ...string) {
	r.t.Helper()
	check(r.t, r.Reconfigure(r.t.Context(), r.options(r.registry.State().Games[0], settings...).Config))
}

func (r rig) expectNearest(want float64) {
	r.t.Helper()
	if got := r.registry.State().Config.Tuning("tour", "street").Replicate[0]; got != want {
		r.t.Errorf("the weight is %v, want %v", got, want)
	}
}

func TestTheLatestChangeWinsAndOutlastsARestart(t *testing.T) {
	r := newRig(t, toygame.Tour{}, nearest+"=2")
	r.set("", nearest+"=3")
	r.restart(toygame.Tour{}).expectNearest(1) // A visit without the config undoes nothing.
	r = r.restart(toygame.Tour{}, nearest+"=2")
	r.expectNearest(3)
	r.reconfigure(nearest+"=2", "priority=2")
	r.expectNearest(3)

	r.reconfigure(nearest + "=4")
	r.expectNearest(4)
	r = r.restart(toygame.Tour{}, nearest+"=2")
	r.expectNearest(2)

	r.set("", nearest+"=5")
	_, err := r.Amend(t.Context(), api.SettingsChange{Unset: []string{nearest}})
	check(t, err)
	r.expectNearest(2)
}

func TestAChangeWithAFaultChangesNothing(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	_, err := r.Amend(t.Context(), api.SettingsChange{Set: []api.KeyValue{{Key: nearest, Value: "3"}, {Key: "job.time", Value: "5"}}, Unset: []string{"priority"}})
	if !errors.Is(err, api.ErrSetting) || !strings.Contains(err.Error(), "job.time: 5 has no unit") || !strings.Contains(err.Error(), `"priority" has no value`) {
		t.Errorf("got %v", err)
	}
	r.expectNearest(1)
}

func TestAValueThatDoesLessThanItSeemsGetsAWarning(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1), api.New)
	warnings := slices.Concat(r.set("street", "priority=2").Warnings, r.set("stret", "paused=true").Warnings, r.set("", "priority=3").Warnings)
	want := []string{`"stret" matches none of the farm's problems so far`, `the problems that match "street" keep their own priority`}
	if !slices.Equal(warnings, want) {
		t.Errorf("got %q", warnings)
	}
}

func TestALiveScoringOptionMakesANewRevision(t *testing.T) {
	r := newRig(t, toygame.Regions{})
	r.claim(r.add(isle, api.New), inOrder, 6)
	before := r.status().Revision
	r.set("", "games.regions.options.tolls=0-1")
	if best := r.part().Best(); r.status().Revision == before || best.Score != 6+toygame.Toll {
		t.Errorf("the best is %+v", best)
	}
	r.reconfigure("games.regions.options.tolls=3-1")
	if best := r.part().Best(); best.Score != 6 {
		t.Errorf("the best is %+v", best)
	}
}

func TestAWatchedFileActsOnlyWhenItChanges(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	watched := func(file games.File, want api.Change) {
		t.Helper()
		r = r.restart(toygame.Tour{})
		if added, err := r.Add(t.Context(), api.Upload{File: file, Watched: true}); err != nil || added.Change != want {
			t.Fatalf("got %+v, %v; want it %s", added, err, want)
		}
	}
	watched(street(0, 1), api.New)
	fromTeammate := r.add(street(0, 2), api.Revised)
	check(t, r.Remove(t.Context(), "street"))
	watched(street(0, 1), api.Unchanged)
	if r.status().Rest != api.Removed || r.status().Revision != fromTeammate.Revision {
		t.Errorf("the status is %+v", r.status())
	}
	watched(street(0, 3), api.Revised)
	if r.status().Resting {
		t.Error("a changed file still rests")
	}
}

// fussy is a game that has a say on its options before it loads.
type fussy struct {
	toygame.Regions
	beforeLoad func(tolls []string) error
}

func (f fussy) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	if err := f.beforeLoad(source.Options["tolls"]); err != nil {
		return nil, err
	}
	return f.Regions.Load(ctx, source)
}

const tollsKey = "games.regions.options.tolls"

func TestAnOptionThatTheGameRefusesChangesNothing(t *testing.T) {
	game := fussy{beforeLoad: func(tolls []string) error {
		if slices.Contains(tolls, "bad") {
			return errors.New("no such road")
		}
		return nil
	}}
	r := newRig(t, game)
	r.add(isle, api.New)
	before := r.registry.State().Config.Revision()
	_, setErr := r.Amend(t.Context(), api.SettingsChange{Set: []api.KeyValue{{Key: tollsKey, Value: "bad"}}})
	for _, err := range []error{setErr, r.Reconfigure(t.Context(), r.options(game, tollsKey+"=bad").Config)} {
		if !errors.Is(err, api.ErrSetting) || !strings.Contains(err.Error(), "games.regions.options: isle.atlas") || r.registry.State().Config.Revision() != before {
			t.Errorf("got %v", err)
		}
	}
	check(t, r.restart(game).ApplyOptions(t.Context()))
}

func TestAnOptionThatChangesWhileAFileIsAddedAppliesToIt(t *testing.T) {
	var r rig
	r = newRig(t, fussy{beforeLoad: func(tolls []string) error {
		if len(tolls) == 0 {
			r.set("", tollsKey+"=0-1")
		}
		return nil
	}})
	r.add(isle, api.New)
	if tolls := r.bests.Files()[0].Loaded.Options["tolls"]; len(tolls) != 1 {
		t.Errorf("the tolls are %q", tolls)
	}
}

func TestTheKnownTargetIsRefusedWithoutKnownScores(t *testing.T) {
	change := api.SettingsChange{Match: "st*", Set: []api.KeyValue{{Key: "target", Value: "known"}}}
	if _, err := newRig(t, toygame.Tour{}).Amend(t.Context(), change); !errors.Is(err, api.ErrSetting) {
		t.Errorf("got %v", err)
	}
	_, err := newRig(t, toygame.Tour{}, "known=scores.tsv").Amend(t.Context(), change)
	check(t, err)
}
