package api

import "github.com/evofarm/evofarm/population"

// WorkerStatus is the state of one worker. Its counts begin when it joins.
type WorkerStatus struct {
	ID      string `json:"id"`
	Threads int    `json:"threads"`
	// Busy is how many of those its jobs take.
	Busy  int         `json:"busy"`
	State WorkerState `json:"state"`
	// Reason explains any state but Working.
	Reason string `json:"reason,omitempty"`
	// Note names the outside solvers that it cannot run, and why.
	Note string `json:"note,omitempty"`
	// Platform is GOOS/GOARCH, and Commands tells that it has --allow-commands.
	Platform   string  `json:"platform,omitempty"`
	Commands   bool    `json:"commands"`
	Jobs       int64   `json:"jobs"`
	Steps      int64   `json:"steps"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// SolverCPUSeconds are apart from those, as solvers count no steps.
	SolverCPUSeconds float64 `json:"solver_cpu_seconds,omitempty"`
	// FailedJobs panicked or overran.
	FailedJobs     int64 `json:"failed_jobs"`
	InvalidAnswers int64 `json:"invalid_answers"`
	// MisscoredAnswers were valid, but not worth what the worker claimed.
	MisscoredAnswers int64 `json:"misscored_answers"`
}

// A WorkerState says whether a worker gets jobs.
type WorkerState string

// The states.
const (
	Working WorkerState = "working"
	// Incompatible workers get no jobs of the games whose rules they do not
	// share, and none at all if their messages are of another version.
	Incompatible WorkerState = "incompatible"
	// Sidelined workers keep failing where the others do not.
	Sidelined WorkerState = "sidelined"
)

// SolverStatus is the state of an outside solver's build in force. Its runs are counted from the coordinator's start.
type SolverStatus struct {
	Game     string `json:"game"`
	Name     string `json:"name"`
	Build    string `json:"build"`
	Running  int    `json:"running"`
	Done     int64  `json:"done"`
	Crashed  int64  `json:"crashed"`
	TimedOut int64  `json:"timed_out"`
	Invalid  int64  `json:"invalid"`
	Lost     int64  `json:"lost"`
	// JudgeFailed counts the runs whose answer the judge could not score.
	JudgeFailed int64 `json:"judge_failed,omitempty"`
	// Note says why no worker can run it, if that is so.
	Note string `json:"note,omitempty"`
}

// A Failure is a job that panicked or overran, or an outside solver's run that went wrong.
type Failure struct {
	Part string `json:"part,omitempty"`
	// Origin has the job's strategy, seed and worker.
	Origin population.Origin `json:"origin"`
	Error  string            `json:"error"`
	// InARow counts the strategy's failures since its last success. After a few it is SetAside.
	InARow   int  `json:"in_a_row"`
	SetAside bool `json:"set_aside"`
	// The rest is only for a solver. Stderr is the end of its standard error, and
	// Reproduce a line for a shell on its worker.
	Kind      FailureKind `json:"kind,omitempty"`
	Stderr    string      `json:"stderr,omitempty"`
	Reproduce string      `json:"reproduce,omitempty"`
}

// A FailureKind is a way in which a solver's run goes wrong.
type FailureKind string

// The kinds.
const (
	// Crashed solvers cannot start, fail, or take too much memory, output or processes.
	Crashed FailureKind = "crashed"
	// TimedOut ones have no valid answer at their deadline, or outlast their grace.
	TimedOut FailureKind = "timed out"
	// Invalid ones end well, with no answer or one that the judge refuses.
	Invalid FailureKind = "invalid"
	// JudgeFailed ones wrote an answer on which the judge failed. It is kept, and judged again.
	JudgeFailed FailureKind = "judge failed"
	// Lost ones went with their worker.
	Lost FailureKind = "lost"
)
