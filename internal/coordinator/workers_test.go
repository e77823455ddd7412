package coordinator

import (
	"testing"

	"github.com/evofarm/evofarm/internal/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

func TestJobsGoToTheLaneThatTheWorkerNames(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), New)
	d := r.dispatcher(Plan{})
	hello := wire.Hello{Worker: "older", Threads: 1, Skills: wire.Skills{Wire: wire.Format.Version, Rules: map[string]int{"tour": 1}}}
	if _, err := r.greet(t.Context(), hello); err == nil {
		t.Error("a worker with no lane was let in")
	}
	d.expectJobs(0)

	hello.Lane = "elsewhere"
	_, err := r.greet(t.Context(), hello)
	check(t, err)
	if lane := d.expectJobs(1)[0].lane; lane != hello.Lane {
		t.Errorf("the job is in lane %s, want %s", lane, hello.Lane)
	}
}
