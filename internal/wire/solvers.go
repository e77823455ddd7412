package wire

import (
	"time"

	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/population"
)

// A Run is a job for an outside solver. It may outlast a coordinator, and this
// is all that the next one needs to take it over.
type Run struct {
	Job     string
	Problem Ref
	Origin  population.Origin
	Threads int
	Time    time.Duration
}

// ForSolver reports whether a job is for an outside solver.
func (j Job) ForSolver() bool { return j.Origin.Build != "" }

// Run returns the part of a solver's job that outlasts a coordinator.
func (j Job) Run() Run { return Run{j.ID, j.Problem, j.Origin, j.Threads, j.Time} }

// A BriefRequest asks what the solver of a job is to read.
type BriefRequest struct{ Job string }

// A Brief answers a BriefRequest.
type Brief struct {
	Input solver.Input
	// Submission tells that the solver gets the whole file, and so writes a submission.
	Submission bool
}

// A Draft marks a claim whose answer is a solver's output as it was written.
// Only the coordinator judges those, so the claim has no score.
type Draft struct {
	Job string
	// Final is false for what may be half written.
	Final bool
	// Submission is as in the Brief.
	Submission bool
}

// Solved ends a Run, as a Result does any other job.
type Solved struct {
	Run    Run
	Report solver.Report
	// Unheard tells that some of its drafts are not judged yet.
	Unheard bool
}

// An Outcome answers Solved.
type Outcome struct {
	// Failure says what went wrong, if anything did.
	Failure string
}
