package gamecheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
)

// quotedLines is how much of a solver's standard error is shown.
const quotedLines = 10

// solve runs a solver once. If it fails, its folder stays for the line that repeats the run.
func (p *problem) solve(ctx context.Context, s plugin.Solver, finding *Finding) error {
	if !s.RunsHere() {
		finding.Skipped = true
		finding.Note = "it is for " + s.Platform
		return nil
	}
	if solver.Timed(s) {
		s.Time = min(s.Time, p.SolverTime)
	}
	input, err := p.input()
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "evofarm-"+s.Name+"-")
	if err != nil {
		return err
	}
	var refusal, finalRefusal error
	report := solver.Run(ctx, solver.Task{
		Installed: p.Package, Solver: s, Folder: folder, Input: input, Arguments: solver.Plain(s), Seed: 1,
		Wrote: func(ctx context.Context, output solver.Output) {
			answer, score, err := p.judgeOutput(ctx, output.Data)
			switch {
			case err == nil:
				p.keep(answer, score)
				if finding.Score == nil || p.loaded.Info.Direction.Better(score, *finding.Score) {
					finding.Score = &score
				}
			case output.Final:
				finalRefusal = err
			default:
				refusal = err
			}
		},
	})
	finding.Note = fmt.Sprintf("%.2f CPU-seconds", report.CPU.Seconds())
	fault := finalRefusal
	if endedWell := report.End == solver.Finished || report.End == solver.Interrupted || report.End == solver.Silent; !endedWell {
		fault = errors.New(report.Cause)
	} else if finding.Score == nil {
		fault = cmp.Or(fault, refusal, errors.New(report.Cause))
	}
	if finalRefusal != nil && errors.Is(fault, finalRefusal) && !errors.Is(fault, games.ErrInvalid) {
		p.judgeFault = fmt.Errorf("on the answer of %s, %w", s.Name, fault)
		finding.Skipped, finding.Note, fault = true, "the judge failed on its answer", nil
	}
	if fault == nil || ctx.Err() != nil {
		return os.RemoveAll(folder)
	}
	lines := strings.FieldsFunc(report.Stderr, func(r rune) bool { return r == '\n' || r == '\r' })
	lines = lines[max(0, len(lines)-quotedLines):]
	if cure := plugin.CureFor(report.Stderr); cure != "" {
		lines = append(lines, cure)
	}
	lines = append(lines, "to repeat it: "+report.Reproduce)
	return fmt.Errorf("%w\n%s", fault, strings.Join(lines, "\n"))
}

// usesPieces reports whether solvers read and write one part, and not whole files.
func (p *problem) usesPieces() bool { return p.Package.Manifest.Split != nil }

func (p *problem) input() (input solver.Input, err error) {
	input = solver.Input{Part: p.part.Name, Start: p.best, AnswerEnding: p.loaded.Info.AnswerEnding}
	if input.Problem, err = plugin.ProblemFile(p.Game, p.source()); err == nil && p.bestScore != nil && !p.usesPieces() {
		input.Start, err = p.loaded.Join(map[string][]byte{p.part.Name: p.best})
	}
	return input, err
}

func (p *problem) judgeOutput(ctx context.Context, output []byte) (answer []byte, score int64, err error) {
	if p.usesPieces() {
		verdict, err := p.part.Judge(ctx, output)
		return output, verdict.Score, err
	}
	report, err := p.loaded.Judge(ctx, output)
	verdict, answered := report.Verdicts[p.part.Name]
	if err == nil && !answered {
		err = games.Invalid("it does not answer part %s", p.part.Name)
	}
	return report.Answers[p.part.Name], verdict.Score, err
}
