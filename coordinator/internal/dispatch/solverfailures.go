package dispatch

import (
	"maps"
	"slices"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/search"
)

// maxSolverFailures bounds the list while workers come and go.
const maxSolverFailures = 64

// fullWeight is that of a failure which is the solver's own.
const fullWeight = 10

// weightOf is less for a failure that may be due to the farm's choice of a setting or of a short time.
func (v *solverState) weightOf(run search.SolverRun, kind api.FailureKind) int {
	// A judge may also crash on an unfinished answer.
	unscored := kind == api.Invalid || kind == api.JudgeFailed
	short := unscored && v.build.traits.Flexible() && run.Purpose != "" && run.Length < v.time()
	switch {
	case short && !v.proved:
		return 0 // Its runs double until they have their whole time.
	case short || run.Purpose == search.Trial && v.proved:
		return 1
	}
	return fullWeight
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
	const limit = failureLimit * fullWeight
	crashes := map[string]int{}
	others := 0
	for _, f := range v.failures {
		// The run may have failed only for lack of a stored answer.
		if f.shown.Kind == api.Lost || f.start == 0 && v.start != 0 {
			continue
		}
		weight := f.weight
		if !v.varies() && f.start == v.start {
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
		return f.shown.Kind != api.Lost && !f.answered && f.weight == fullWeight && (!v.proved || !v.barredFrom(f.shown.Origin.Worker))
	})
}
