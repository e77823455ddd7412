package coordinator

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/population"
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
	// PartScores has the score of each solved part, in a file that has several.
	PartScores map[string]json.Number `json:"part_scores,omitempty"`
	// Builds are the solver builds that found the answers in Data.
	Builds []string `json:"builds,omitempty"`
}

// A Judgement is the judge's word on a submission from outside.
type Judgement struct {
	// Score is nil if the submission lacks parts that a score needs.
	Score   *json.Number `json:"score"`
	Outcome string       `json:"outcome,omitempty"`
	// Better reports whether any answer in it beat the farm's best at the time.
	// After an import, that answer is stored.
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
		submission.describeBests(f)
		submission.Data, err = f.sheet.Join(answers)
		return err
	})
	return submission, err
}

// describeBests needs the file's turn.
func (s *Submission) describeBests(f *problemFile) {
	if len(f.problems) > 1 {
		s.PartScores = map[string]json.Number{}
	}
	for _, p := range f.problems {
		if p.best == nil {
			continue
		}
		if s.PartScores != nil {
			s.PartScores[p.ref.Part] = *number(p.info, &p.best.Score)
		}
		if build := p.best.Origin.Build; build != "" && !slices.Contains(s.Builds, build) {
			s.Builds = append(s.Builds, build)
		}
	}
}

// Judge scores a submission for the named problem by the game's rules, and keeps
// nothing of it. Better is set even if other parts are invalid.
func (c *Coordinator) Judge(ctx context.Context, name string, submission []byte) (judgement Judgement, err error) {
	err = c.withFile(ctx, name, func(f *problemFile) error {
		report, err := c.judgeSubmission(ctx, f, submission)
		if err == nil {
			judgement = Judgement{Score: number(f.sheet.Info, report.Submitted), Outcome: report.Outcome, Warnings: report.Warnings}
		}
		for part, verdict := range report.Verdicts {
			judgement.Better = judgement.Better || c.isNews(f.problem(part), verdict.Score)
		}
		return err
	})
	return judgement, err
}

// Import judges a submission for the named problem. The best valid answer to each
// part joins the population, even if others are invalid, and replaces a lesser best.
func (c *Coordinator) Import(ctx context.Context, name string, submission []byte) (judgement Judgement, err error) {
	err = c.withFile(ctx, name, func(f *problemFile) error {
		report, faults := c.judgeSubmission(ctx, f, submission)
		if len(report.Verdicts) == 0 {
			return faults
		}
		for _, p := range f.problems {
			verdict, valid := report.Verdicts[p.ref.Part]
			if !valid {
				continue
			}
			better, err := c.importAnswer(ctx, p, newJudged(report.Answers[p.ref.Part], verdict, population.Origin{Strategy: importStrategy}))
			if err != nil {
				return err
			}
			judgement.Better = judgement.Better || better
		}
		if faults != nil {
			return fmt.Errorf("%w\nits other parts were imported", faults)
		}
		judgement = Judgement{Score: number(f.sheet.Info, report.Score), Outcome: report.Outcome, Better: judgement.Better, Warnings: report.Warnings}
		return nil
	})
	return judgement, err
}

// importAnswer reports whether the answer is stored as the new best. The caller has the file's turn.
func (c *Coordinator) importAnswer(ctx context.Context, p *problem, given judged) (better bool, err error) {
	answer, err := c.inOwnForm(ctx, p, given)
	if err != nil {
		return false, err
	}
	beatsBest := c.isNews(p, answer.Score)
	if err := c.record(ctx, p, answer); err != nil {
		return false, err
	}
	return beatsBest && !c.isNews(p, answer.Score), nil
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

// judgeSubmission reports the best answer to each part that is neither invalid nor revoked.
func (c *Coordinator) judgeSubmission(ctx context.Context, f *problemFile, submission []byte) (problemfile.Report, error) {
	return f.sheet.JudgeAll(submission, func(part problemfile.Part, answer []byte) (games.Verdict, error) {
		p := f.problem(part.Name)
		verdict, err := c.judgeGiven(ctx, p, answer)
		if err != nil {
			return games.Verdict{}, err
		}
		revoked, err := c.spellsWithdrawn(ctx, p, answer)
		if err == nil && !revoked && c.isNews(p, verdict.Score) {
			revoked, err = c.isRevokedAsPulled(ctx, f, p, answer)
		}
		if err == nil && revoked {
			err = games.Invalid("this answer to %s was revoked; revoke --undo lets it back in", p.ref)
		}
		return verdict, err
	})
}

// judgeGiven is judge for a caller who wants the verdict's warnings, and an error for an invalid answer.
func (c *Coordinator) judgeGiven(ctx context.Context, p *problem, answer []byte) (games.Verdict, error) {
	if err := c.judges.Acquire(ctx, 1); err != nil {
		return games.Verdict{}, err
	}
	defer c.judges.Release(1)
	limited, cancel := c.judging(ctx, p.ref.Game, 1)
	defer cancel()
	verdict, err := p.part.Judge(limited, answer)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w: %w", errJudge, context.Cause(limited))
	}
	return verdict, err
}

// isRevokedAsPulled reports whether an answer is what a revoked one becomes in a
// pulled file: joined and split again, and perhaps saved with other line ends.
func (c *Coordinator) isRevokedAsPulled(ctx context.Context, f *problemFile, p *problem, answer []byte) (bool, error) {
	if !c.library.Load().records[p.ref.Game].hasRevocations() {
		return false, nil
	}
	kept, err := c.readLedger(ctx, p.ref)
	if err != nil {
		return false, err
	}
	sameText := func(other []byte) bool {
		return bytes.Equal(bytes.TrimRight(games.PlainText(answer), "\n"), bytes.TrimRight(games.PlainText(other), "\n"))
	}
	for _, e := range kept.entries() {
		if !e.withdrawn() {
			continue
		}
		revoked, err := c.readAnswer(ctx, p.ref, e)
		if err != nil {
			return false, err
		}
		// An answer that cannot be joined and split was never pulled.
		pulled, _ := f.sheet.Join(map[string][]byte{p.ref.Part: revoked})
		parts, _ := f.sheet.SplitAll(pulled)
		if sameText(revoked) || slices.ContainsFunc(parts[p.ref.Part], sameText) {
			return true, nil
		}
	}
	return false, nil
}
