package coordinator

import (
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

func TestTheLastJobFitsWhatIsLeftOfTheCPUTime(t *testing.T) {
	const ms = time.Millisecond
	r := newRig(t, toygame.Tour{}, "job.time=50ms", "job.max_time=50ms")
	r.add(street(0, 1, 2, 3), New)
	r.join("laptop", 1, 1)
	d := r.dispatcher(Plan{CPU: 140 * ms})
	var used time.Duration
	d.cpuUsed = func() time.Duration { return used }

	var lengths []time.Duration
	for leases, finished := d.fillSlots(); !finished; leases, finished = d.fillSlots() {
		job := leases[0].job
		// Judging and messages use some too.
		lengths, used = append(lengths, job.Time), used+job.Time+10*ms
		if _, finished := d.fillSlots(); finished {
			t.Fatal("the plan is done before its job")
		}
		r.finish(wire.Result{Job: job.ID})
	}
	if want := []time.Duration{50 * ms, 50 * ms, 20 * ms}; !slices.Equal(lengths, want) {
		t.Errorf("the jobs last %v, want %v", lengths, want)
	}
}
