package coordinator

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/population"
)

// importStrategy is the origin of answers from outside the farm.
const importStrategy = "import"

// A Submission is the best answer to one problem file, ready to hand in.
type Submission struct {
	// FileName is the name under which to save Data. It has no directory.
	FileName string `json:"file_name"`
	Data     []byte `json:"data"`
	// Problem describes the problem at the moment that Data was read.
	Problem ProblemStatus `json:"problem"`
}

// A Judgement is the judge's word on a submission from outside.
type Judgement struct {
	// Score is nil if the submission lacks parts that a score needs.
	Score   *json.Number `json:"score"`
	Outcome string       `json:"outcome,omitempty"`
	// Better reports whether any part of it beat the farm's best at the time.
	Better   bool     `json:"better"`
	Warnings []string `json:"warnings,omitempty"`
}

// Submission returns the named problem's best answer, or ErrUnsolved.
func (c *Coordinator) Submission(ctx context.Context, name string) (submission Submission, err error) {
	err = c.withFile(ctx, name, func(f *problemFile) (err error) {
		answers, err := c.readBests(ctx, f.problems)
		if err != nil {
			return err
		}
		if len(answers) == 0 {
			return fmt.Errorf("%s: %w", f.key.name, ErrUnsolved)
		}
		submission = Submission{FileName: f.key.name + f.sheet.Info.AnswerEnding, Problem: c.statusOf(f)}
		submission.Data, err = f.sheet.Join(answers)
		return err
	})
	return submission, err
}

// Judge scores a submission for the named problem, and keeps nothing of it.
func (c *Coordinator) Judge(ctx context.Context, name string, submission []byte) (judgement Judgement, err error) {
	err = c.withFile(ctx, name, func(f *problemFile) (err error) {
		judgement, _, err = c.judgeSubmission(ctx, f, submission)
		return err
	})
	return judgement, err
}

// Import judges a submission for the named problem. Its valid answers join the
// population, even if others are invalid, and any that beats a best replaces it.
func (c *Coordinator) Import(ctx context.Context, name string, submission []byte) (judgement Judgement, err error) {
	err = c.withFile(ctx, name, func(f *problemFile) (err error) {
		var report catalogue.Report
		var faults error
		if judgement, report, faults = c.judgeSubmission(ctx, f, submission); len(report.Verdicts) == 0 {
			return faults
		}
		for _, p := range f.problems {
			if verdict, present := report.Verdicts[p.ref.Part]; present {
				given := newJudged(report.Answers[p.ref.Part], verdict, population.Origin{Strategy: importStrategy})
				answer, err := c.inOwnForm(ctx, p, given)
				if err == nil {
					err = c.record(ctx, p, answer)
				}
				if err != nil {
					return err
				}
			}
		}
		if faults != nil {
			return fmt.Errorf("%w\nits other parts were imported", faults)
		}
		return nil
	})
	return judgement, err
}

// inOwnForm returns an answer as the game itself would write it, since the judge
// forgives what a contest may not, such as UTF-16. If the game cannot write one
// with the same score, the answer stays as it was given.
func (c *Coordinator) inOwnForm(ctx context.Context, p *problem, given judged) (judged, error) {
	rewritten, ok := p.part.Rewrite(given.answer, p.info.DefaultWeights())
	if !ok || bytes.Equal(rewritten, given.answer) {
		return given, nil
	}
	if own, err := c.judge(ctx, p, rewritten, given.Origin); err == nil && own.valid() && own.Score == given.Score {
		return own, nil
	}
	return given, ctx.Err()
}

func (c *Coordinator) judgeSubmission(ctx context.Context, f *problemFile, submission []byte) (Judgement, catalogue.Report, error) {
	if err := c.judges.Acquire(ctx, 1); err != nil {
		return Judgement{}, catalogue.Report{}, err
	}
	defer c.judges.Release(1)
	limited, cancel := c.judging(ctx, f.key.game, len(f.problems))
	defer cancel()
	report, err := f.sheet.Judge(limited, submission)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w: %w", errJudge, context.Cause(limited))
	}
	for _, p := range f.problems {
		if _, valid := report.Verdicts[p.ref.Part]; !valid {
			continue
		}
		switch withdrawn, storeErr := c.spellsWithdrawn(ctx, p, report.Answers[p.ref.Part]); {
		case storeErr != nil:
			return Judgement{}, catalogue.Report{}, storeErr
		case withdrawn:
			delete(report.Verdicts, p.ref.Part)
			err = errors.Join(err, games.Invalid("this answer to %s was revoked; revoke --undo lets it back in", p.ref))
		}
	}
	if err != nil {
		return Judgement{}, report, err
	}
	judgement := Judgement{Score: number(f.sheet.Info, report.Score), Outcome: report.Outcome, Warnings: report.Warnings}
	for part, verdict := range report.Verdicts {
		judgement.Better = judgement.Better || c.isNews(f.problem(part), verdict.Score)
	}
	return judgement, report, nil
}
