package api

import (
	"encoding/json"
	"time"
)

// A Run is one run of an outside solver. It is stored under these names too.
type Run struct {
	// ID counts the farm's runs from 1.
	ID      int64  `json:"id"`
	Game    string `json:"game"`
	Problem string `json:"problem"`
	Part    string `json:"part,omitempty"`
	Solver  string `json:"solver"`
	Build   string `json:"build"`
	// Purpose is empty, as are Parameters, Parent, Mate and Stage, if the run began under another coordinator.
	Purpose    string            `json:"purpose,omitempty"`
	Parameters map[string]string `json:"parameters,omitempty"`
	Seed       uint64            `json:"seed"`
	// Parent and Mate are the hashes of the answers that it started from.
	Parent string    `json:"parent,omitempty"`
	Mate   string    `json:"mate,omitempty"`
	Stage  *Stage    `json:"stage,omitempty"`
	Worker string    `json:"worker"`
	Began  time.Time `json:"began"`
	// AllowedSeconds is the time that it was given, and Seconds what it has taken by the clock.
	AllowedSeconds float64 `json:"allowed_seconds"`
	Seconds        float64 `json:"seconds"`
	CPUSeconds     float64 `json:"cpu_seconds"`
	// Score is the judge's for its best output so far, and Answer is that output's hash.
	Score *json.Number `json:"score"`
	// ScoreText is Score for a browser, whose numbers have too few digits.
	ScoreText string     `json:"score_text,omitempty"`
	Answer    string     `json:"answer,omitempty"`
	Outcome   RunOutcome `json:"outcome"`
	Error     string     `json:"error,omitempty"`
	// Stderr is the end of its standard error.
	Stderr string `json:"stderr,omitempty"`
}

// A Stage is a part of a cooling, which goes from 0 to 1.
type Stage struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// A RunOutcome is one of these, or a FailureKind.
type RunOutcome string

// The outcomes of runs that have not failed.
const (
	Running RunOutcome = "running"
	Done    RunOutcome = "done"
	// Stopped runs were ended by the farm.
	Stopped RunOutcome = "stopped"
)

// A RunQuery picks runs from the log. Its zero value picks all.
type RunQuery struct {
	ID int64
	// Name is a problem's, and Solver is a solver's name or the start of a build.
	Name, Solver string
	// Limit keeps only the latest so many.
	Limit int
}

// A RunRequest asks for a solver's run, ahead of those that the farm would choose.
type RunRequest struct {
	// Solver is a solver's name, or the start of a build that the farm still has.
	Solver string `json:"solver"`
	Name   string `json:"name"`
	// With no Part, a solver that answers one part at a time is run on each, or on each that the start answers.
	Part string `json:"part,omitempty"`
	// The run starts from Answer, which is a submission, or from the kept answer whose hash begins with Hash, or from nothing.
	Answer []byte `json:"answer,omitempty"`
	Hash   string `json:"hash,omitempty"`
	// From is where its cooling begins. By default that is 0, or halfway if it starts from an answer.
	From *float64 `json:"from,omitempty"`
	// Time and Seed are the solver's own and a fresh one, if they are 0. TimeIsCPU means processor time.
	Time      time.Duration `json:"time_ns,omitempty"`
	TimeIsCPU bool          `json:"time_is_cpu,omitempty"`
	Seed      uint64        `json:"seed,omitempty"`
	// Parameters take the place of the pinned ones, which take that of the tuned ones. With Untuned, the last are the defaults.
	Parameters map[string]string `json:"parameters,omitempty"`
	Untuned    bool              `json:"untuned,omitempty"`
	// Detach returns as soon as the run is queued.
	Detach bool `json:"detach,omitempty"`
}

// Ran is the result of a RunRequest.
type Ran struct {
	Runs []Run `json:"runs"`
	// Score is the run's or, for several, the file's score from theirs.
	Score *json.Number `json:"score"`
	// Better reports whether a run has raised a best.
	Better bool `json:"better"`
}

// BestHash stands for the hash of a problem's best answer, in a RunRequest.
const BestHash = "best"
