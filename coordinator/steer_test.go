package coordinator

import (
	"errors"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
)

func (r rig) steer(name string, steer api.Steer) api.Row {
	r.t.Helper()
	steered, err := r.Steer(r.t.Context(), name, steer)
	check(r.t, err)
	return steered.Problem
}

func TestSteeringTouchesOneName(t *testing.T) {
	r := newRig(t, numbers{})
	names := []string{"a*", "a?", "a[b]", "a[", "a]", "ab", " ab", "true", "1e3"}
	for _, name := range names {
		r.scoring(name)
	}
	for _, name := range names {
		r.steer(name, api.Steer{Paused: "true"})
		if got := r.listed(api.OverviewQuery{State: "resting"}); got != name {
			t.Errorf("pausing %q paused %q", name, got)
		}
		r.steer(name, api.Steer{Paused: "false"})
	}
	if left := r.registry.State().ConfigStatus().Amendments; len(left) > 0 {
		t.Errorf("resuming left %+v", left)
	}
}

func TestResumingOvercomesAnyPause(t *testing.T) {
	for _, setting := range []string{"paused=true", "priority=0"} {
		r := newRig(t, numbers{}, setting)
		r.scoring("a")
		r.steer("a", api.Steer{Paused: "true"})
		if row := r.steer("a", api.Steer{Paused: "false"}); row.Rest != "" || row.Priority != 1 {
			t.Errorf("%s: got %+v", setting, row)
		}
	}
}

func TestAWrongSteerChangesNothing(t *testing.T) {
	r := newRig(t, numbers{})
	r.scoring("a")
	r.steer("a", api.Steer{Priority: "2.5"})
	for _, steer := range []api.Steer{{}, {Paused: "maybe"}, {Paused: "true", Priority: "-1"}} {
		if _, err := r.Steer(t.Context(), "a", steer); !errors.Is(err, api.ErrSetting) {
			t.Errorf("%+v: got %v", steer, err)
		}
	}
	if row := r.overview(api.OverviewQuery{}).Rows[0]; row.Priority != 2.5 || row.Rest != "" {
		t.Errorf("got %+v", row)
	}
}
