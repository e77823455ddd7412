//go:build unix

package load

import (
	"flag"
	"testing"
	"time"
)

var soak = flag.Duration("soak", 10*time.Minute, "length of BenchmarkSoak")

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
		name    string
		slots   int
		jobTime time.Duration
	}{
		{"10-slots", 10, jobTime},
		{"1000-slots", 1000, jobTime},
		{"flat-out", 200, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			fleet := f.hire(c.slots, c.jobTime)
			defer fleet.dismiss()
			time.Sleep(c.jobTime + time.Second) // Every slot has now ended its first job.
			before := f.sample(fleet)
			time.Sleep(window)
			after := f.sample(fleet)

			jobs := float64(after.jobs - before.jobs)
			seconds := after.at.Sub(before.at).Seconds()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(jobs/seconds, "jobs/s")
			b.ReportMetric(1000*(after.cpuSeconds-before.cpuSeconds)/jobs, "cpu-ms/job")
			if c.jobTime > 0 {
				b.ReportMetric(100*(after.busy-before.busy).Seconds()/seconds/float64(c.slots), "%busy")
				b.ReportMetric(f.slowestStatus().Seconds(), "status-s")
			}
		})
	}
}

// BenchmarkSoak logs the memory of a new farm under 1,000 slots, ten times over its run.
func BenchmarkSoak(b *testing.B) {
	f := startFarm(b, problemCount)
	fleet := f.hire(1000, jobTime)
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
