package dispatch

import (
	"maps"
	"slices"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/search"
)

// maxSolverFailures bounds the list while workers come and go.
const maxSolverFailures = 64

// expectedPerFailure expected failures count as one other.
const expectedPerFailure = 10

// expects reports whether a run's failure may be due to the farm's own choice: a setting on trial, or a short time.
func (v *solverState) expects(run search.SolverRun, kind api.FailureKind) bool {
	short := v.build.traits.Flexible() && run.Purpose != "" && run.Length < v.time()
	return run.Purpose == search.Trial && v.proved || short && kind == api.Invalid
}

func (v *solverState) fail(f failure) {
	v.build.countFailure(f.shown.Kind)
	if f.answered {
		v.succeedOn(f.shown.Origin.Worker)
	}
	v.failures = append(v.failures[max(0, len(v.failures)+1-maxSolverFailures):], f)
}

// succeedOn forgets all failures but those that keep the solver from some other worker.
func (v *solverState) succeedOn(worker string) {
	v.proved = true
	barred := map[string]bool{}
	for _, f := range v.failures {
		other := f.shown.Origin.Worker
		barred[other] = other != worker && f.shown.Kind == api.Crashed && v.barredFrom(other)
	}
	v.failures = slices.DeleteFunc(v.failures, func(f failure) bool { return !barred[f.shown.Origin.Worker] })
}

// barredFrom reports whether another run on a worker would be apt to fail too. A crash may be
// the machine's fault, as when it lacks a library, so it bars only that machine until a few have seen it.
func (v *solverState) barredFrom(worker string) bool {
	if len(v.failures) == 0 {
		return false
	}
	const limit = failureLimit * expectedPerFailure
	crashes := map[string]int{}
	others := 0
	for _, f := range v.failures {
		// The run may have failed only for lack of a stored answer.
		if f.shown.Kind == api.Lost || f.start == 0 && v.start != 0 {
			continue
		}
		weight := expectedPerFailure
		if f.expected {
			weight = 1
		} else if !v.varies() && f.start == v.start {
			weight = limit
		}
		if f.shown.Kind == api.Crashed {
			crashes[f.shown.Origin.Worker] += weight
		} else {
			others += weight
		}
	}
	if crashes[worker]+others >= limit {
		return true
	}
	maps.DeleteFunc(crashes, func(_ string, count int) bool { return count < limit })
	return !v.proved && len(crashes) >= failedJobs.minWorkers
}

// isRetrying reports whether the solver's latest runs failed, and not for a worker that is now avoided.
func (v *solverState) isRetrying() bool {
	return slices.ContainsFunc(v.failures, func(f failure) bool {
		return f.shown.Kind != api.Lost && !f.answered && !f.expected && (!v.proved || !v.barredFrom(f.shown.Origin.Worker))
	})
}
