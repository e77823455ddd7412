package coordinator

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/wire"
)

// brief gives a solver's job its problem and its stored answer, so that the worker needs no copy of the game.
func (c *Coordinator) brief(ctx context.Context, request wire.BriefRequest) (brief wire.Brief, err error) {
	c.mu.Lock()
	l := c.jobs[request.Job]
	var arm *solverArm
	if l != nil {
		arm = l.problem.account.solver(l.job.Origin)
	}
	if arm == nil || c.runIsOutdated(l) {
		c.mu.Unlock()
		c.withdrawRun(request.Job)
		return brief, errors.New("the job is withdrawn")
	}
	f := c.fileOf(l.job.Problem)
	loaded, starts, parts := f.revision, arm.starts, arm.parts
	brief = wire.Brief{Input: c.inputNames(l), Submission: arm.getsWholeFile()}
	c.mu.Unlock()

	source := games.Source{File: loaded.sheet.File, Part: l.job.Problem.Part, Options: loaded.sheet.Options}
	if brief.Input.Problem, err = plugin.ProblemFile(loaded.game, source); err != nil || !starts {
		return brief, err
	}
	var answers map[string][]byte
	err = c.inTurn(ctx, f, func() (err error) {
		c.mu.Lock()
		l.run.start = arm.start()
		c.mu.Unlock()
		answers, err = c.readBests(ctx, parts)
		return err
	})
	brief.Input.Start = answers[source.Part]
	if err == nil && brief.Submission && len(answers) > 0 {
		brief.Input.Start, err = loaded.sheet.Join(answers)
	}
	return brief, err
}

// withdrawRun frees the slots of a job that has not begun.
func (c *Coordinator) withdrawRun(job string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.jobs[job]; l != nil && l.run != nil {
		c.dropRun(l)
	}
}
