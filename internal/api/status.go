package api

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/evofarm/evofarm/population"
)

// Status is a farm at one moment.
type Status struct {
	// Farm is the farm's ID.
	Farm string `json:"farm"`
	// Problems has one entry for each problem file, in natural order of names.
	Problems []ProblemStatus `json:"problems"`
	// Steps is the sum of the problems' steps.
	Steps int64 `json:"steps"`
	// Workers is how many are connected, and Threads how many they have in all.
	Workers int `json:"workers"`
	Threads int `json:"threads"`
	// WorkerList has the connected workers, in order of ID.
	WorkerList []WorkerStatus `json:"worker_list"`
	Jobs       JobCounts      `json:"jobs"`
	Config     ConfigStatus   `json:"config"`
	// Solvers has the outside solvers of the games in use.
	Solvers []SolverStatus `json:"solvers,omitempty"`
	// Stalled says why no job can run, if that is so.
	Stalled string `json:"stalled,omitempty"`
	StoreStatus
}

// JobCounts are counted from the coordinator's start.
type JobCounts struct {
	// Running jobs are queued or in a worker's hands.
	Running int   `json:"running"`
	Done    int64 `json:"done"`
	Failed  int64 `json:"failed"`
	Lost    int64 `json:"lost"`
}

// StoreStatus tells what is wrong with the store, or has been.
type StoreStatus struct {
	// StoreFault says why nothing can be stored at the moment, if that is so.
	StoreFault string `json:"store_fault,omitempty"`
	// CopyFault says why the store's private copy lacks the latest changes, if it does.
	CopyFault string `json:"copy_fault,omitempty"`
	// Repairs are the times in the last day that the store had lost data.
	Repairs []Repair `json:"repairs,omitempty"`
}

// A Repair tells of one time that the store had lost data.
type Repair struct {
	At   time.Time `json:"at"`
	What string    `json:"what"`
}

// ProblemStatus is the state of one problem file. Its counts cover the current
// revision, over all runs.
type ProblemStatus struct {
	// Name is the file's name without its ending.
	Name string `json:"name"`
	Game string `json:"game"`
	// FileName and FileSHA256 are the problem file's. They tell it from an answer of the same name.
	FileName   string `json:"file_name"`
	FileSHA256 string `json:"file_sha256"`
	// Score is the judge's score of the best answer, with the game's decimal
	// point. It is nil until there is one.
	Score *json.Number `json:"score"`
	// Outcome is the judge's word on how the best answer ends.
	Outcome  string `json:"outcome,omitempty"`
	Revision string `json:"revision"`
	// Origin and Improved tell how and when the latest best was found.
	Origin   population.Origin `json:"origin,omitzero"`
	Improved time.Time         `json:"improved,omitzero"`
	// Parts is how many problems the file holds; Solved of them have an answer.
	Parts  int `json:"parts"`
	Solved int `json:"solved"`
	// UnsolvedParts names those that have none, in a file that has parts.
	UnsolvedParts []string `json:"unsolved_parts,omitempty"`
	// PartsSetAside get no jobs because too many have failed.
	PartsSetAside int `json:"parts_set_aside,omitempty"`
	// Known is the problem's score in the known-scores file.
	Known *json.Number `json:"known,omitempty"`
	// ToGain is the points that reaching Known would bring.
	ToGain *float64 `json:"to_gain,omitempty"`
	// Submitted is nil until the farm has submitted something.
	Submitted *SubmitStatus `json:"submitted,omitempty"`
	// Resting problems get no jobs, and Rest says why.
	Resting    bool    `json:"resting"`
	Rest       Rest    `json:"rest,omitempty"`
	Steps      int64   `json:"steps"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// Members is the size of the population.
	Members int `json:"members"`
	// Copies counts the extra copies that each replication event has earned.
	Copies map[string]int64 `json:"copies,omitempty"`
	// Parents counts the members that were drawn for jobs, and ParentsMet, for
	// each replication event, those of them that had met it.
	Parents    int64            `json:"parents"`
	ParentsMet map[string]int64 `json:"parents_met,omitempty"`
	// Strategies has the work of each strategy that has had a job.
	Strategies map[string]Work `json:"strategies,omitempty"`
	// Failures has the latest job of each strategy whose latest job failed.
	Failures []Failure `json:"failures,omitempty"`
}

// NoneKnown reports whether there are problems, and none has a known score.
func NoneKnown(problems []ProblemStatus) bool {
	return len(problems) > 0 && !slices.ContainsFunc(problems, func(problem ProblemStatus) bool { return problem.Known != nil })
}

// Rest is a reason for which a problem gets no jobs.
type Rest string

// The reasons.
const (
	Removed  Rest = "removed"
	Paused   Rest = "paused"
	OnTarget Rest = "target reached"
	// SetAside lasts until the file is added again, its settings change, its
	// judge recovers, or the coordinator restarts.
	SetAside Rest = "set aside after failures"
	Unsuited Rest = "no strategy suits it"
	// NotInRun is for a file that a running solve was not given.
	NotInRun Rest = "not in this run"
)

// The reasons for which a file of a pushed game cannot be loaded.
const (
	NeedsCommands Rest = "needs --allow-commands"
	// LeftBehind keeps the scores of the last rules that could take it.
	LeftBehind Rest = "not under the current rules"
)

// The reasons for which a problem that has only solvers gets no jobs.
const (
	Exhausted Rest = "its solvers have nothing new to try"
	NoWorker  Rest = "no worker can run its solvers"
	InSteps   Rest = "needs --time for its solvers"
)

// Text is the reason in plain words, for a terminal. The values themselves are part of the API, and cannot change.
func (r Rest) Text() string {
	switch r {
	case Unsuited:
		return "no strategy or solver can search it"
	case LeftBehind:
		return "the current rules cannot load it"
	case InSteps:
		return "its solvers need --time, not --steps"
	default:
		return string(r)
	}
}

// Work is what one strategy has used and found on one problem. It is stored under these names too.
type Work struct {
	Steps      int64   `json:"steps" cbor:"steps"`
	CPUSeconds float64 `json:"cpu_seconds" cbor:"cpu_seconds"`
	// Bests is how many times it raised the best.
	Bests int64 `json:"bests" cbor:"bests"`
}

// Plus adds up two pieces of work.
func (w Work) Plus(other Work) Work {
	return Work{w.Steps + other.Steps, w.CPUSeconds + other.CPUSeconds, w.Bests + other.Bests}
}

// FullName is GAME/NAME, which no other problem of a farm has.
func (s ProblemStatus) FullName() string { return s.Game + "/" + s.Name }
