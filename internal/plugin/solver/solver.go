// Package solver runs an outside solver once, and passes on the answers that it
// writes. It judges none of them.
package solver

import (
	"context"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/parameter"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/process"
)

// A Task is one run of a solver.
type Task struct {
	Installed *plugin.Installed
	// Solver has the time and the threads of this run.
	Solver plugin.Solver
	// TimeIsCPU means that the solver's time is processor time for each of its threads.
	TimeIsCPU bool
	// Folder is an empty one to run in. The caller removes it, or keeps it for Report.Reproduce.
	Folder string
	Input
	Arguments
	Seed uint64
	// Started, unless it is nil, is given a way to read the end of the running solver's standard error.
	Started func(stderr func() string)
	// Recall, when it is closed, ends the run as its deadline would.
	Recall <-chan struct{}
	// Wrote is called with one output at a time. It may take a while, but not beyond its context.
	Wrote func(context.Context, Output)
	// Ready, unless it is nil, says whether to read the files of the running solver now.
	Ready func() bool
}

// Input is what a solver is given to read.
type Input struct {
	Problem games.File
	Part    string
	// Start is the stored answer, and Parent and Mate are from the population. Each is empty if there is none.
	Start, Parent, Mate []byte
	AnswerEnding        string
}

// Arguments are what the farm has chosen for a run, beside its input and its seed.
type Arguments struct {
	// Length, unless it is 0, is the time that the solver is told, in place of its limit.
	Length time.Duration
	// From and To are the part of a cooling that the run stands for.
	From, To   float64
	Parameters map[string]string
}

// Plain has the arguments of a whole run with a solver's defaults.
func Plain(s plugin.Solver) Arguments {
	return Arguments{To: 1, Parameters: parameter.Defaults(s.Parameters).Texts(s.Parameters)}
}

// An Output is something that a solver wrote as an answer.
type Output struct {
	Data []byte
	// Final marks output of a solver that ended normally. Any other output may be half written.
	Final bool
	// Running tells that the solver has not ended yet.
	Running bool
}

// An End is a way in which a run ends.
type End string

// The ends.
const (
	Finished End = "finished"
	// Silent solvers end well, but with no answer.
	Silent End = "silent"
	// Interrupted ones end within their grace, and Killed ones do not.
	Interrupted End = "interrupted"
	Killed      End = "killed"
	// Crashed ones fail to start, fail, or take too much.
	Crashed End = "crashed"
	// Stopped ones were recalled, or their context ended.
	Stopped End = "stopped"
)

// A Report says how a run went.
type Report struct {
	End End
	// Cause puts any End but Finished into words.
	Cause string
	// Stderr is the end of its standard error.
	Stderr string
	// Reproduce is a line for a shell.
	Reproduce string
	CPU       time.Duration
}

const (
	// cancelGrace is the grace that a solver gets when its context ends, as by Ctrl-C.
	cancelGrace = 400 * time.Millisecond
	// startAllowance is extra time for a solver that is told its time and uses all of it, since the solver's clock
	// starts later than evofarm's.
	startAllowance = time.Second
)

// Timed reports whether a solver is told its time.
func Timed(s plugin.Solver) bool { return s.Uses(plugin.Seconds) || s.Uses(plugin.Milliseconds) }

// Run runs a solver to its end. It returns soon after ctx ends, with what was written by then passed on.
func Run(ctx context.Context, task Task) Report {
	r := newRun(task)
	p, err := r.start()
	if err != nil {
		return Report{End: Crashed, Cause: err.Error(), Reproduce: task.Line()}
	}
	if task.Started != nil {
		task.Started(p.Stderr)
	}
	defer context.AfterFunc(ctx, func() { p.Stop(min(cancelGrace, task.Solver.Grace)) })()

	watching, stopWatching := context.WithCancel(ctx)
	ended := make(chan Report, 1)
	go func() {
		defer stopWatching()
		ended <- r.await(ctx, p)
	}()
	r.watch(watching)
	report := <-ended
	r.collect(ctx, &report)
	report.Reproduce = task.Line()
	return report
}

// deadline fires when the solver has had its time.
func (r *run) deadline(p *process.Process) <-chan time.Time {
	allowed := r.Solver.Time
	if Timed(r.Solver) {
		allowed += min(startAllowance, r.Solver.Grace)
	}
	if r.TimeIsCPU {
		return p.AfterCPU(allowed * time.Duration(r.Solver.Threads))
	}
	return time.After(allowed)
}

// await waits for the solver, stops it at its deadline, and says how it ended.
func (r *run) await(ctx context.Context, p *process.Process) (report Report) {
	var exit process.Exit
	select {
	case <-p.Done():
		report.End = Finished
		exit = p.Stop(0)
	case <-r.flooded:
		report.End = Crashed
		exit = p.Stop(0)
	case <-r.stdout.Flooded():
		report.End = Crashed
		exit = p.Stop(0)
	case <-r.Recall:
		report.End = Stopped
		exit = p.Stop(r.Solver.Grace)
	case <-r.deadline(p):
		report.End = Interrupted
		exit = p.Stop(r.Solver.Grace)
	}
	report.Stderr = exit.Stderr
	report.CPU = exit.CPU
	switch {
	case ctx.Err() != nil || report.End == Stopped:
		report.End = Stopped
		report.Cause = "it was stopped"
	case exit.OutOfMemory:
		report.End = Crashed
		report.Cause = fmt.Sprintf("%v of %d MB", exit, r.Solver.Megabytes)
	case exit.TooManyProcesses || report.End == Finished && !exit.Success():
		report.End = Crashed
		report.Cause = exit.String()
	case report.End == Interrupted && exit.Forced:
		report.End = Killed
		report.Cause = fmt.Sprintf("it was killed after its %v and an extra %v", r.Solver.Time, r.Solver.Grace)
	case report.End == Interrupted:
		report.Cause = fmt.Sprintf("it gave no valid answer within its %v", r.Solver.Time)
		r.complete = exit.Success()
	case report.End == Finished:
		r.complete = true
	}
	return report
}
