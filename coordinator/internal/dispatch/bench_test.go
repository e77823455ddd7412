package dispatch

import (
	"context"
	"fmt"
	"testing"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

// unwritten is a store that drops every write, so that a farm of many problems is quick to make.
type unwritten struct{ store.Store }

func (unwritten) Write(context.Context, ...store.Change) error { return nil }

// BenchmarkChooseJob times one job from its choice to its report. The number of problems should not matter.
func BenchmarkChooseJob(b *testing.B) {
	for _, kind := range []string{"evolve", "mine"} {
		for _, problems := range []int{200, 20_000} {
			b.Run(fmt.Sprint(kind, "/", problems), func(b *testing.B) {
				r := newRig(b, toygame.Tour{})
				r.disk = unwritten{r.disk}
				r = r.restart(toygame.Tour{}, "strategy="+kind)
				r.pushSolvers(`[{name: mine, command: "mine {seed}"}]`)
				for i := range problems {
					r.add(toygame.Cities(fmt.Sprint("town", i), 4, 1))
				}
				solverRig{r.begin(Plan{})}.host("a", 1, plugin.Platform)
				report := wire.Report{Last: true, Steps: 1, Solver: &solver.Report{End: solver.Finished}}
				oneJob := func() {
					report.Job = r.makeJobs(r.random).jobs[0].job.JobHeader
					if _, err := r.report("a", report); err != nil {
						b.Fatal(err)
					}
				}
				for range problems {
					oneJob()
				}
				before := cputime.Process()
				for b.Loop() {
					oneJob()
				}
				b.ReportMetric(float64(cputime.Process()-before)/float64(b.N), "cpu-ns/op")
			})
		}
	}
}
