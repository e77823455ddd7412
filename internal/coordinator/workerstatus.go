package coordinator

import "cmp"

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

func (w *workerInfo) status() WorkerStatus {
	status := w.counts
	status.ID = w.hello.Worker
	status.Threads = w.hello.Threads
	status.Busy = len(w.hello.Running)
	for _, run := range w.hello.Solving {
		status.Busy += run.Threads - 1
	}
	status.Platform = w.hello.Skills.Platform
	status.Commands = w.hello.Skills.Commands
	status.Note = w.withheld
	status.Reason = cmp.Or(w.sidelined, w.incompatible)
	switch {
	case w.sidelined != "":
		status.State = Sidelined
	case w.incompatible != "":
		status.State = Incompatible
	default:
		status.State = Working
	}
	return status
}
