package coordinator

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/wire"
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
	// Note says why no worker can run it, if that is so.
	Note string `json:"note,omitempty"`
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
	// Lost ones went with their worker.
	Lost FailureKind = "lost"
)

// A solverTally is what is known of a build over all problems.
type solverTally struct {
	SolverStatus
	// begun is set at its first job.
	begun bool
	// needsItsTime is set once it has been cut short with nothing to show.
	needsItsTime bool
}

func (t *solverTally) count(kind FailureKind) {
	switch kind {
	case Crashed:
		t.Crashed++
	case TimedOut:
		t.TimedOut++
	case Invalid:
		t.Invalid++
	case Lost:
		t.Lost++
	}
}

// The caller of each of the following holds Coordinator.mu.

func (c *Coordinator) tally(game, name, build string) *solverTally {
	key := SolverStatus{Game: game, Name: name, Build: build}
	if c.tallies[key] == nil {
		c.tallies[key] = &solverTally{SolverStatus: key}
	}
	return c.tallies[key]
}

func (c *Coordinator) solverStatuses() []SolverStatus {
	var statuses []SolverStatus
	for _, game := range slices.Sorted(maps.Keys(c.gamesInUse)) {
		for _, s := range c.solversOf(game, autoStrategy) {
			status := c.tally(game, s.Name, s.build).SolverStatus
			for _, l := range c.jobs {
				if l.job.Problem.Game == game && s.made(l.job.Origin) {
					status.Running++
				}
			}
			status.Note = c.lackOfWorkers(s)
			statuses = append(statuses, status)
		}
	}
	return statuses
}

func (c *Coordinator) lackOfWorkers(s solverBuild) string {
	for _, worker := range c.workers {
		if barToCommand(worker.hello.Skills, &s.Command) == "" {
			return ""
		}
	}
	if len(c.workers) == 0 {
		return ""
	}
	return strings.Join(strings.Fields("it needs a "+s.Platform+" worker with --allow-commands"), " ")
}

// withheldSolvers says which solvers a worker cannot run, or not on all its slots, and why.
func (c *Coordinator) withheldSolvers(hello wire.Hello) string {
	var notes []string
	for _, game := range slices.Sorted(maps.Keys(c.gamesInUse)) {
		pushed := c.pushed(game)
		if pushed == nil || len(pushed.Manifest.Solvers) == 0 {
			continue
		}
		if !hello.Skills.Commands {
			return "solvers need --allow-commands"
		}
		for _, s := range pushed.Manifest.Solvers {
			if bar := barToCommand(hello.Skills, &s.Command); bar != "" {
				notes = append(notes, fmt.Sprintf("the solver %s needs %s", s.Name, bar))
			} else if fit := max(1, hello.Megabytes/max(1, s.Megabytes)); hello.Megabytes > 0 && fit < hello.Threads/s.Threads {
				notes = append(notes, fmt.Sprintf("its memory allows the solver %s only %d at once, at %d MB a run", s.Name, fit, s.Megabytes))
			}
		}
	}
	return strings.Join(notes, "; ")
}
