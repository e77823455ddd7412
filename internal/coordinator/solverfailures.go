package coordinator

import (
	"maps"
	"slices"
)

// A failedRun is a solver's run that went wrong.
type failedRun struct {
	Failure
	start uint64
	// fruitful runs gave a valid answer all the same.
	fruitful bool
}

// The caller of each of the following holds Coordinator.mu.

// mostFailedRuns bounds the list while workers come and go.
const mostFailedRuns = 64

func (a *solverArm) fail(run failedRun) {
	if run.fruitful {
		a.succeed(run.Origin.Worker)
	}
	a.failed = append(a.failed[max(0, len(a.failed)+1-mostFailedRuns):], run)
}

// succeed forgets all failures but those that keep the solver from some other worker.
func (a *solverArm) succeed(worker string) {
	a.proved = true
	barred := map[string]bool{}
	for _, run := range a.failed {
		barred[run.Origin.Worker] = run.Origin.Worker != worker && run.Kind == Crashed && a.barredFrom(run.Origin.Worker)
	}
	a.failed = slices.DeleteFunc(a.failed, func(run failedRun) bool { return !barred[run.Origin.Worker] })
}

// barredFrom reports whether another run on a worker would be apt to fail too.
// A crash may be the machine's fault, as when it lacks a library, so it bars
// only that machine until a few have seen it.
func (a *solverArm) barredFrom(worker string) bool {
	if len(a.failed) == 0 {
		return false
	}
	start := a.start()
	crashes := map[string]int{}
	others := 0
	for _, run := range a.failed {
		// It may only have failed for lack of a stored answer.
		if run.Kind == Lost || run.start == 0 && start != 0 {
			continue
		}
		weight := 1
		if !a.seeded && run.start == start {
			weight = failureLimit
		}
		if run.Kind == Crashed {
			crashes[run.Origin.Worker] += weight
		} else {
			others += weight
		}
	}
	if crashes[worker]+others >= failureLimit {
		return true
	}
	maps.DeleteFunc(crashes, func(_ string, count int) bool { return count < failureLimit })
	return !a.proved && len(crashes) >= failedJobs.witnesses
}

// isRetrying reports whether the solver's latest runs failed, and not for a worker that is now avoided.
func (a *solverArm) isRetrying() bool {
	return slices.ContainsFunc(a.failed, func(run failedRun) bool {
		return run.Kind != Lost && !run.fruitful && (!a.proved || !a.barredFrom(run.Origin.Worker))
	})
}

func (p *problem) solverFailures() []Failure {
	var failures []Failure
	for _, arm := range p.account.solvers {
		if count := len(arm.failed); count > 0 && arm.home() == p {
			latest := arm.failed[count-1].Failure
			latest.InARow = count
			latest.SetAside = arm.idle == SetAside
			failures = append(failures, latest)
		}
	}
	return failures
}

// solversRest says why none of a problem's solvers can take a job, if that is so.
func (p *problem) solversRest() (reason Rest) {
	for _, arm := range p.account.solvers {
		switch {
		case arm.idle == "":
			return ""
		case reason == "" || reason == SetAside || arm.idle == NoWorker:
			reason = arm.idle
		}
	}
	return reason
}
