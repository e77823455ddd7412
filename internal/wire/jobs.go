package wire

import (
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/population"
)

// A Job asks a worker to run a strategy or an outside solver. It runs in rounds,
// and sends a Report after each. The reply may give it another round.
type Job struct {
	JobHeader
	// Package is the hash of the pushed package that the job needs, if any.
	Package string
	// Steps, unless it is zero, is the budget in place of Time.
	Steps int64
	// Best is the score to beat, or nil if there is none.
	Best *int64
	// TimeIsCPU means that Time is processor time, for each of the job's threads.
	TimeIsCPU bool `cbor:",omitempty"`

	// Arguments are only for a solver.
	Arguments solver.Arguments `cbor:",omitzero"`

	// The rest is only for a strategy.
	Tuning  configs.Tuning
	Parents []population.Parent
	// Plan is from the strategy's planner.
	Plan []byte
	// VerdictTime is about what a verdict on the problem takes, or 0.
	VerdictTime time.Duration `cbor:",omitempty"`
}

// A JobHeader is all that a coordinator needs to take over a job that it does not know.
type JobHeader struct {
	ID string
	// Farm is the ID of the only farm that may have what the job finds.
	Farm    string
	Problem Ref
	// Origin has the strategy or solver, the round's seed and the config revision.
	Origin population.Origin
	// Threads is how many of the worker's slots the job takes.
	Threads int
	// Round counts from 0, and Time is its length.
	Round int `cbor:",omitempty"`
	Time  time.Duration
}

// ForSolver reports whether the job is for an outside solver.
func (h JobHeader) ForSolver() bool { return h.Origin.Build != "" }

// A Report tells what a round of a job did. Answers travel apart from it, as claims.
type Report struct {
	Job JobHeader
	// Last means that the job takes no more rounds.
	Last bool
	CPU  time.Duration
	// Failure says why the round could not be done.
	Failure string `cbor:",omitempty"`

	Members []population.Member `cbor:",omitempty"`
	Steps   int64
	// Copies counts, for each of the game's events, the extra copies that it earned.
	Copies []int64 `cbor:",omitempty"`
	// Results are for the strategy's planner.
	Results []byte `cbor:",omitempty"`
	// Midway means that the round was part of a search whose result is still to come.
	Midway bool `cbor:",omitempty"`
	// SetUp is the share of its length that the round needed before it could search. It may be above 1.
	SetUp float64 `cbor:",omitempty"`

	// Solver is nil unless an outside solver ran.
	Solver *solver.Report `cbor:",omitempty"`
	// Unjudged tells that some of the solver's outputs have no verdict yet.
	Unjudged bool `cbor:",omitempty"`
}

// An Order tells a job what to do after a report.
type Order uint8

// The orders.
const (
	// Stop ends the job. It sends no further report.
	Stop Order = iota
	// GoOn gives the job another round, with the same parents.
	GoOn
	// TakeMembers gives the job another round, with other parents.
	TakeMembers
)

// A ReportReply answers a Report.
type ReportReply struct {
	Order Order
	// Failure says what went wrong with the round, if anything did.
	Failure string `cbor:",omitempty"`

	// The rest is for the next round, and is as in Job. Only TakeMembers has Parents.
	Seed        uint64              `cbor:",omitempty"`
	Time        time.Duration       `cbor:",omitempty"`
	Best        *int64              `cbor:",omitempty"`
	Parents     []population.Parent `cbor:",omitempty"`
	Plan        []byte              `cbor:",omitempty"`
	VerdictTime time.Duration       `cbor:",omitempty"`
}

// Next returns the job's next round, after a reply that is not Stop.
func (j Job) Next(reply ReportReply) Job {
	j.Round++
	j.Origin.Seed = reply.Seed
	j.Time = reply.Time
	j.Best = reply.Best
	j.Plan = reply.Plan
	j.VerdictTime = reply.VerdictTime
	if reply.Order == TakeMembers {
		j.Parents = reply.Parents
	}
	return j
}
