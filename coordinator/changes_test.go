package coordinator

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func expectChanges(t *testing.T, changes []api.NamedChange, want ...string) {
	t.Helper()
	var got []string
	for _, change := range changes {
		got = append(got, change.What+" by "+change.By)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the changes are %q, want %q", got, want)
	}
}

func TestChangesAreNamedLoggedAndKept(t *testing.T) {
	var log bytes.Buffer
	r := newRig(t, toygame.Tour{})
	options := r.options(toygame.Tour{}, nearest+"=2")
	options.Log = slog.New(slog.NewTextHandler(&log, nil))
	r = r.open(options)
	r.reconfigure(nearest + "=2")
	r.add(street(0, 1, 2), api.New)
	r.set("", nearest+"=3")
	r.set("", nearest+"=3.0")
	r.set("other", "paused=true")
	r.reconfigure(nearest + "=4")
	if want := `change="` + nearest + ` 2 → 3 (me)"`; !strings.Contains(log.String(), want) {
		t.Errorf("the log lacks %s:\n%s", want, &log)
	}

	r.restart(toygame.Tour{}) // A visit without the config changes nothing.
	r = r.restart(toygame.Tour{}, nearest+"=5")
	r.reconfigure(nearest + "=5")
	own := []string{nearest + " 2 → 3 by me", nearest + " 3 → 4 by config", nearest + " 4 → 5 by restart"}
	detail, err := r.Detail(t.Context(), "street", "")
	check(t, err)
	expectChanges(t, detail.Changes, own...)
	expectChanges(t, r.overview(api.OverviewQuery{}).Games[0].Changes, slices.Insert(own, 1, "paused false → true for other by me")...)
}

func TestTheLogOfChangesIsBoundedAndHasNoneThatFailed(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.disk.fill()
	if err := r.ChangeWeight(t.Context(), api.WeightChange{Key: nearest, Value: "3"}); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
	expectChanges(t, r.Weights().Changes)
	r.disk.free()
	for i := range 210 {
		r.set("", fmt.Sprint("priority=", i+2))
	}
	stored, err := r.store.ChangeLog(t.Context())
	check(t, err)
	if listed := r.Weights().Changes; len(stored.Changes) != 200 || len(listed) != 100 || listed[99].What != "priority 210 → 211" {
		t.Errorf("%d are stored, and these are listed: %v", len(stored.Changes), listed)
	}
}

func TestOnlyAWeightIsChangedAsAWeight(t *testing.T) {
	r := newRig(t, toygame.Tour{}, nearest+"=2")
	r.add(street(0, 1, 2), api.New)
	r.set("other", nearest+"=9")
	check(t, r.ChangeWeight(t.Context(), api.WeightChange{Key: nearest, Value: "2.5", By: "me"}))
	for _, bad := range []api.WeightChange{{Key: "paused", Value: "true"}, {Key: "paused", Reset: true}, {Key: nearest, Value: "-1"}, {Key: nearest, Value: "NaN"}, {Key: nearest}} {
		if err := r.ChangeWeight(t.Context(), bad); !errors.Is(err, api.ErrSetting) {
			t.Errorf("%+v: got %v", bad, err)
		}
	}
	want := api.ReplicationWeight{
		Event: "nearest", Key: nearest, Help: toygame.Tour{}.Info().Events[0].Help, Default: 1, Configured: 2, Value: 2.5, Amended: true, By: "me", Overrides: 1,
	}
	if got := r.Weights().Games[0].Weights[0]; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for range 2 {
		check(t, r.ChangeWeight(t.Context(), api.WeightChange{Key: nearest, Reset: true}))
		r.expectNearest(2)
	}
}

func TestAKeyThatWaitedForItsPushIsNoChangeAtTheNextStart(t *testing.T) {
	const waiting = "games.numbers.solvers.mine.time=5s"
	r := newRig(t, numbers{}, waiting)
	r.reconfigure(waiting)
	r.newBuild("1", api.New)
	r = r.restart(numbers{}, waiting)
	r.reconfigure(waiting)
	expectChanges(t, r.registry.State().Changes(10, func(configs.Difference) bool { return true }))
}
