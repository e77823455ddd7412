package api

import "time"

// An OverviewQuery picks the rows of an Overview. The zero one has the first by name.
type OverviewQuery struct {
	// Filter is a part of NAME, in any case, and State is active, resting, unsolved, behind or failing.
	Filter, Game, State string
	// Sort is name, score, gap, to_gain, improved, cpu or state.
	Sort       string
	Descending bool
	Offset     int
	// Span, unless it is zero, is how far back the timelines go.
	Span time.Duration
}

// An Overview is a farm at one moment, with one page of its problems. Its
// scores are text, since JavaScript would round a number.
type Overview struct {
	Farm  string      `json:"farm"`
	Now   time.Time   `json:"now"`
	Games []GameTotal `json:"games"`
	// Rows are those from Offset on, of the Matching that pass the query's filters.
	Rows     []Row `json:"rows"`
	Offset   int   `json:"offset"`
	PageSize int   `json:"page_size"`
	Matching int   `json:"matching"`
	// NewBests are the latest of all problems, newest first.
	NewBests []NewBest `json:"new_bests"`

	Steps      int64   `json:"steps"`
	CPUSeconds float64 `json:"cpu_seconds"`
	Workers    int     `json:"workers"`
	Threads    int     `json:"threads"`
	// WorkerList has some of the workers, and those that are not working first.
	WorkerList []WorkerStatus `json:"worker_list"`
	Jobs       JobCounts      `json:"jobs"`
	Solvers    []SolverStatus `json:"solvers,omitempty"`
	// Config leaves out the amendments, of which there may be thousands.
	Config ConfigStatus `json:"config"`
	StoreStatus
	// Stalled says why no job can run, if that is so.
	Stalled string `json:"stalled,omitempty"`
	// Failing counts the problems whose jobs fail, and Failures has some of them.
	Failing  int            `json:"failing"`
	Failures []NamedFailure `json:"failures"`
	// Mismatched counts the problems whose official score is not the farm's, and Mismatches has some of them.
	Mismatched int        `json:"mismatched,omitempty"`
	Mismatches []Mismatch `json:"mismatches,omitempty"`
}

// A NewBest is an entry of one part's history.
type NewBest struct {
	Game string `json:"game"`
	Name string `json:"name"`
	Part string `json:"part,omitempty"`
	Find
	// Before is the score of the entry before it. It is empty for the first.
	Before string `json:"before,omitempty"`
}

// A NamedFailure is a failure of the problem GAME/NAME.
type NamedFailure struct {
	Name string `json:"name"`
	Failure
}

// A GameTotal sums up one game's problem files.
type GameTotal struct {
	Game      string `json:"game"`
	Minimises bool   `json:"minimises"`
	Problems  int    `json:"problems"`
	Solved    int    `json:"solved"`
	// Total is empty until a file has a score.
	Total string `json:"total,omitempty"`
	// Behind counts the files that score worse than their known score, and Gap
	// sums by how much. It is empty if no file has both scores.
	Behind int    `json:"behind"`
	Gap    string `json:"gap,omitempty"`
	// ToGain sums that of the rows. It is nil if no file has a known score.
	ToGain *float64 `json:"to_gain,omitempty"`
	// Timeline ends with the total of this moment.
	Timeline []Milestone `json:"timeline"`
	// Changes are the latest of the settings that concern the game, oldest first.
	Changes []NamedChange `json:"changes"`
}

// A Milestone is a game's total from one moment on, over the files that were Solved by then.
type Milestone struct {
	At     time.Time `json:"at"`
	Total  string    `json:"total"`
	Solved int       `json:"solved"`
}

// A Row is one problem file as the dashboard lists it.
type Row struct {
	Name    string `json:"name"`
	Game    string `json:"game"`
	Score   string `json:"score,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Known   string `json:"known,omitempty"`
	// Gap is how much worse Score is than Known, whichever way the game counts.
	Gap string `json:"gap,omitempty"`
	// ToGain is the points that reaching Known would bring.
	ToGain *float64 `json:"to_gain,omitempty"`
	// Improved and Strategy tell when and how the latest best was found.
	Improved   time.Time `json:"improved,omitzero"`
	Strategy   string    `json:"strategy,omitempty"`
	CPUSeconds float64   `json:"cpu_seconds"`
	Parts      int       `json:"parts"`
	Solved     int       `json:"solved"`
	Rest       Rest      `json:"rest,omitempty"`
	Failing    bool      `json:"failing,omitempty"`
	Priority   float64   `json:"priority"`
	// Submitted and SubmitReason are the State and Reason of a SubmitStatus.
	Submitted    SubmitState `json:"submitted,omitempty"`
	SubmitReason string      `json:"submit_reason,omitempty"`
	Mismatch     *Mismatch   `json:"mismatch,omitempty"`
	// Replayable is set if the game can draw the problem.
	Replayable bool `json:"replayable"`
	// PictureVersion is set if the game can draw answers. It changes whenever an answer's picture may have.
	PictureVersion string `json:"picture_version,omitempty"`
}
