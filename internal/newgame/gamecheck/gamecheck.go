// Package gamecheck tries everything that a farm would do with a game, briefly and
// with no farm: the contract, the judge, each strategy and each solver.
package gamecheck

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/conform"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// A Checkup runs the checks on one game.
type Checkup struct {
	Game games.Game
	// Package is nil if the game is compiled in and has no solvers.
	Package *plugin.Installed
	Config  *configs.Config
	// SearchTime is for each strategy, and SolverTime for each solver that can be told its time.
	SearchTime, SolverTime time.Duration
	// Report is given each finding as it is made.
	Report func(Finding)
}

// A Finding is how one check went.
type Finding struct {
	Part string
	// Check is contract, judge, picture, join, or the name of a strategy or solver.
	Check string
	// Fault is nil unless it failed.
	Fault   error
	Skipped bool
	Note    string
	// Score is the judge's, of what a strategy or solver found.
	Score *int64
	// Speed is a strategy's, in steps for each CPU-second.
	Speed float64
}

// File checks a problem file. Of many parts it takes the first, a middle one and
// the last. Its error is for a file that does not load, or for the end of ctx.
func (c Checkup) File(ctx context.Context, file games.File) error {
	tuning := c.Config.Tuning(c.Game.Info().Name, problemfile.ProblemName(file.Name))
	loaded, err := problemfile.Load(ctx, c.Game, file, tuning.Options)
	if err != nil {
		return err
	}
	answers := map[string][]byte{}
	for _, i := range slices.Compact([]int{0, len(loaded.Parts) / 2, len(loaded.Parts) - 1}) {
		p := problem{Checkup: c, loaded: loaded, part: loaded.Parts[i], tuning: tuning}
		p.check(ctx)
		if p.bestScore != nil {
			answers[p.part.Name] = p.best
		}
	}
	if _, hasParts := c.Game.(games.Multipart); hasParts {
		finding := Finding{Check: "join", Skipped: true, Note: "no answer was found, so there is nothing to join"}
		if len(answers) > 0 {
			finding = Finding{Check: "join", Fault: conform.CheckJoin(ctx, c.Game, file, answers), Note: "splitting a joined answer gives its parts back"}
		}
		c.reportFinding(ctx, finding)
	}
	return ctx.Err()
}

// reportFinding drops a finding after ctx has ended, since the interrupt may have caused its fault.
func (c Checkup) reportFinding(ctx context.Context, finding Finding) {
	if ctx.Err() == nil {
		c.Report(finding)
	}
}

// A problem is one part under examination, with the best answer to it so far.
type problem struct {
	Checkup
	loaded *problemfile.Loaded
	part   problemfile.Part
	tuning configs.Tuning

	best      []byte
	bestScore *int64
	// judgeFault is the judge's failure on a solver's answer.
	judgeFault error
}

func (p *problem) source() games.Source { return games.Source{File: p.loaded.File, Part: p.part.Name} }

func (p *problem) check(ctx context.Context) {
	try := func(name string, check func(*Finding) error) (passed bool) {
		finding := Finding{Part: p.part.Name, Check: name}
		if ctx.Err() == nil {
			finding.Fault = check(&finding)
		}
		p.reportFinding(ctx, finding)
		return finding.Fault == nil
	}
	// A broken contract would show again in every other check, and less clearly.
	if !try("contract", func(f *Finding) error { return p.checkContract(ctx, f) }) {
		return
	}
	for _, strategy := range search.For(p.part.Problem, "auto") {
		try(strategy.Name, func(f *Finding) error { return p.search(ctx, strategy.Name, f) })
	}
	if p.Package != nil {
		for _, solver := range p.Package.Manifest.Solvers {
			try(solver.Name, func(f *Finding) error { return p.solve(ctx, solver, f) })
		}
	}
	try("judge", func(f *Finding) error { return p.checkJudge(ctx, f) })
	if p.part.HasPictures() {
		try("picture", func(f *Finding) error { return p.checkPicture(ctx, f) })
	}
}

func (p *problem) checkContract(ctx context.Context, finding *Finding) error {
	finding.Note = "the problem loads, and the game works as evofarm expects"
	if search.HasMoves(p.part.Problem) {
		finding.Note = "the same moves give the same state; copies, snapshots and hashes work; the judge agrees with the state"
	}
	err := conform.CheckProblem(ctx, p.Game, p.source())
	if err != nil && p.Package != nil && p.Package.Manifest.Module != nil {
		return moduleFault{err}
	}
	return err
}

func (p *problem) keep(answer []byte, score int64) {
	if p.bestScore == nil || p.loaded.Info.Direction.Better(score, *p.bestScore) {
		p.best = answer
		p.bestScore = &score
	}
}

// search runs a strategy and judges its best answer. A search reaches positions that random play never does.
func (p *problem) search(ctx context.Context, strategy string, finding *Finding) error {
	var last *search.Find
	task := search.Task{
		Game: p.loaded.Info, Problem: p.part.Problem, Tuning: p.tuning, Time: p.SearchTime,
		Origin:   population.Origin{Strategy: strategy, Seed: 1},
		Improved: func(find search.Find) { last = &find },
	}
	var outcome search.Outcome
	var err error
	used := cputime.Of(func() {
		defer problemfile.Contain(&err)
		outcome, err = search.Run(ctx, task)
	})
	if err != nil {
		return err
	}
	finding.Speed = float64(outcome.Steps) / max(used+outcome.RemoteCPU, time.Microsecond).Seconds()
	if last == nil {
		finding.Note = fmt.Sprintf("no answer in %v", p.SearchTime)
		return nil
	}
	verdict, err := p.part.Judge(ctx, last.Answer)
	if err != nil {
		return fmt.Errorf("it found %.200q: %w", last.Answer, err)
	}
	if format := p.loaded.Info.FormatScore; !search.Agrees(strategy, last.Score, verdict.Score) {
		return fmt.Errorf("it claims %s, but the judge gives %s to %.200q", format(last.Score), format(verdict.Score), last.Answer)
	}
	finding.Score = &verdict.Score
	p.keep(last.Answer, verdict.Score)
	return nil
}

func (p *problem) checkJudge(ctx context.Context, finding *Finding) error {
	if p.judgeFault != nil {
		return p.judgeFault
	}
	if err := conform.CheckJudge(ctx, p.part.Problem, p.best); err != nil {
		return err
	}
	start := time.Now()
	if _, err := p.part.Judge(ctx, p.best); err != nil && !errors.Is(err, games.ErrInvalid) {
		return err
	}
	finding.Note = fmt.Sprintf("%.2f ms per answer; it gives the same score twice, and does not crash on nonsense", time.Since(start).Seconds()*1000)
	return nil
}
