//go:build unix

package load

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/wire"
)

var (
	soak       = flag.Duration("soak", 10*time.Minute, "length of BenchmarkSoak")
	fleetSlots = flag.Int("slots", 10_000, "slots in BenchmarkFleet")
	minutes    = flag.Int("minutes", 3, "length of BenchmarkFleet")
)

const (
	problemCount = 2000
	jobTime      = 5 * time.Second
	window       = 20 * time.Second
)

// BenchmarkLoad compares small and large fleets on one farm whose populations are full.
func BenchmarkLoad(b *testing.B) {
	f := startFarm(b, problemCount)
	f.fill()
	for _, c := range []struct {
		name   string
		slots  int
		length func(wire.Job) time.Duration
	}{
		{"10-slots", 10, lasting(jobTime)},
		{"1000-slots", 1000, lasting(jobTime)},
		{"flat-out", 200, noTime},
	} {
		b.Run(c.name, func(b *testing.B) {
			fleet := f.hire(c.slots, c.length)
			defer fleet.dismiss()
			time.Sleep(c.length(wire.Job{}) + 2*time.Second) // Every slot has now ended its first job.
			before := f.sample(fleet)
			time.Sleep(window)
			after := f.sample(fleet)

			jobs := float64(after.jobs - before.jobs)
			seconds := after.at.Sub(before.at).Seconds()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(jobs/seconds, "jobs/s")
			b.ReportMetric(1000*(after.cpuSeconds-before.cpuSeconds)/jobs, "cpu-ms/job")
			if c.length(wire.Job{}) > 0 {
				b.ReportMetric(100*(after.busy-before.busy).Seconds()/seconds/float64(c.slots), "%busy")
				b.ReportMetric(f.slowestStatus().Seconds(), "status-s")
			}
		})
	}
}

// BenchmarkFleet gives a new farm with the default settings a large fleet, whose jobs last as long as
// the coordinator says. It measures each minute from when the first worker joins, and then a change of settings.
func BenchmarkFleet(b *testing.B) {
	f := startFarm(b, problemCount)
	fleet := f.hire(*fleetSlots, asTold)
	defer fleet.dismiss()
	before := f.sample(fleet)
	b.ReportMetric(0, "ns/op")
	for minute := 1; minute <= *minutes; minute++ {
		b.Logf("%% busy in each 5 s: %.0f", fleet.watch(*fleetSlots, 12, 5*time.Second))
		after := f.sample(fleet)
		seconds := after.at.Sub(before.at).Seconds()
		b.ReportMetric(100*(after.busy-before.busy).Seconds()/seconds/float64(*fleetSlots), fmt.Sprintf("%%busy-minute-%d", minute))
		b.Logf("minute %d: %.0f jobs/s, %.0f%% of a core, %.0f MB", minute,
			float64(after.jobs-before.jobs)/seconds, 100*(after.cpuSeconds-before.cpuSeconds)/seconds, after.residentBytes/(1<<20))
		before = after
	}
	stopped, resumed := f.reconfigure(fleet, *fleetSlots)
	b.ReportMetric(stopped.Seconds(), "config-stop-s")
	b.ReportMetric(resumed.Seconds(), "config-resume-s")
	b.ReportMetric(float64(f.status().Jobs.Lost), "lost-jobs")
}

// BenchmarkSoak logs the memory of a new farm under 1,000 slots, ten times over its run.
func BenchmarkSoak(b *testing.B) {
	f := startFarm(b, problemCount)
	fleet := f.hire(1000, lasting(jobTime))
	defer fleet.dismiss()
	var report string
	for began := time.Now(); time.Since(began) < *soak; {
		time.Sleep(*soak / 10)
		report += f.sample(fleet).describe(began)
	}
	b.Log(report)
}

// The simulated workers must go on speaking the real protocol.
func TestSimulatedWorkersFeedARealCoordinator(t *testing.T) {
	f := startFarm(t, 3)
	f.fill()
	for _, problem := range f.status().Problems {
		if problem.Score == nil || problem.Steps == 0 {
			t.Errorf("%s has the score %v after %d steps", problem.Name, problem.Score, problem.Steps)
		}
	}
	if s := f.sample(&fleet{}); s.cpuSeconds == 0 || s.residentBytes == 0 || s.redisBytes == 0 {
		t.Errorf("the sample is %+v", s)
	}
}
