package coordinator

import (
	"cmp"
	"encoding/json"
	"math/big"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/known"
)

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
	// unplanned is for a file that a running solve was not given.
	unplanned Rest = "not in this run"
)

// The reasons for which a file of a pushed game is shelved.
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

// SetKnown replaces the best known scores.
func (c *Coordinator) SetKnown(scores known.Scores) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.known = scores
	for _, f := range c.files {
		c.review(f)
	}
}

// The caller of each of the following holds Coordinator.mu.

func (c *Coordinator) knownScore(f *problemFile) (score json.Number, listed bool) {
	return c.known.Of(f.key.game, f.sheet.File.Name)
}

// review decides whether a file rests.
func (c *Coordinator) review(f *problemFile) {
	switch tuning := c.config().Tuning(f.key.game, f.key.name); {
	case f.record.Removed:
		f.rest = Removed
	case f.shelved != "":
		f.rest = f.shelved
	case c.behind(f):
		f.rest = LeftBehind
	case tuning.Paused || tuning.Priority == 0:
		f.rest = Paused
	case c.reached(f, tuning.Target):
		f.rest = OnTarget
	default:
		f.rest = ""
	}
	c.wake()
}

// obstacle says why none of a file's problems can take a job, if that is so.
func (f *problemFile) obstacle() (reason Rest) {
	for _, p := range f.problems {
		switch {
		case p.setAside():
			reason = SetAside
		case p.account.open && len(p.account.arms)+len(p.account.solvers) == 0:
			reason = cmp.Or(reason, Unsuited)
		case len(p.account.arms) == 0 && p.solversRest() != "":
			reason = cmp.Or(reason, p.solversRest())
		default:
			return ""
		}
	}
	return reason
}

func (c *Coordinator) reached(f *problemFile, target string) bool {
	if target == configs.TargetKnown {
		record, _ := c.knownScore(f)
		target = record.String()
	}
	goal, set := scaled(f.sheet.Info, target)
	if !set {
		return false
	}
	score := f.score()
	return score != nil && !f.sheet.Info.Direction.Better(int64(goal.Cmp(big.NewRat(*score, 1))), 0)
}
