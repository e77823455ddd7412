package problemfile

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/abandon"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// ErrNoAnswer marks a submission that is invalid only in being about other files.
var ErrNoAnswer = errors.New("it holds no answer")

// ErrSplitFailed marks an error of Split that says nothing about the submission.
var ErrSplitFailed = errors.New("the split command failed")

// Judge scores an answer to this part. It returns when ctx ends even if the
// game's judge does not, so that no game can hold up an interrupt.
func (p Part) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	return abandon.Call(ctx, func() (verdict games.Verdict, err error) {
		defer func() { err = inPart(p.Name, err) }()
		defer Contain(&err)
		err = p.Guard("judging", "", func() error {
			verdict, err = p.Problem.Judge(ctx, answer)
			return err
		})
		return verdict, err
	})
}

// A Report has the verdicts on a whole submission.
type Report struct {
	// Score is that of Answers. It is nil if they lack parts that a score needs.
	Score *int64
	// Submitted is the score by the game's rules, which count only a part's last answer.
	Submitted *int64
	// Outcome is given only for a file of one part.
	Outcome  string
	Warnings []string
	// Answers and Verdicts are by part, and only for those with a valid answer.
	Answers  map[string][]byte
	Verdicts map[string]games.Verdict
}

// Judge scores a submission by the game's rules. An invalid part makes the error
// games.ErrInvalid, and the report then has the verdicts of the others.
func (l *Loaded) Judge(ctx context.Context, submission []byte) (Report, error) {
	all, err := l.SplitAll(submission)
	if err != nil {
		return Report{}, withEncoding(err, submission)
	}
	repeated := 0
	for part, answers := range all {
		if len(answers) > 1 {
			all[part] = answers[len(answers)-1:]
			repeated++
		}
	}
	report, err := l.judgeParts(all, func(part Part, answer []byte) (games.Verdict, error) { return part.Judge(ctx, answer) })
	if repeated > 0 {
		report.Warnings = append(report.Warnings,
			"it has several answers to "+plural.Of(repeated, "part")+"; the rules count only the last, but import keeps the best")
	}
	return report, withEncoding(err, submission)
}

// A JudgeFunc scores one answer to one part.
type JudgeFunc func(part Part, answer []byte) (games.Verdict, error)

// JudgeAll is Judge for every answer in a submission, and reports each part's best.
// An invalid answer is only a warning if its part has a valid one too.
func (l *Loaded) JudgeAll(submission []byte, judge JudgeFunc) (Report, error) {
	all, err := l.SplitAll(submission)
	if err != nil {
		return Report{}, withEncoding(err, submission)
	}
	report, err := l.judgeParts(all, judge)
	return report, withEncoding(err, submission)
}

// SplitAll returns a submission's answers by part, with the one that counts last.
func (l *Loaded) SplitAll(submission []byte) (all map[string][][]byte, err error) {
	defer Contain(&err)
	if repeating, ok := l.format.(games.Repeating); ok {
		all, err = repeating.SplitAll(l.File, submission)
	} else {
		var answers map[string][]byte
		answers, err = l.format.Split(l.File, submission)
		all = map[string][][]byte{}
		for part, answer := range answers {
			all[part] = [][]byte{answer}
		}
	}
	if err != nil && !errors.Is(err, games.ErrInvalid) && !errors.Is(err, ErrSplitFailed) {
		err = games.Invalid("%v", err)
	}
	return all, err
}

func (l *Loaded) judgeParts(all map[string][][]byte, judge JudgeFunc) (Report, error) {
	report := Report{Answers: map[string][]byte{}, Verdicts: map[string]games.Verdict{}}
	bestScores := map[string]int64{}
	lastScores := map[string]int64{}
	var faults []error
	var missing []string
	for _, part := range l.Parts {
		if len(all[part.Name]) == 0 {
			missing = append(missing, part.Name)
			continue
		}
		judged, err := l.judgePart(part, all[part.Name], judge)
		if err != nil {
			return Report{}, err
		}
		if judged.best == nil {
			faults = append(faults, judged.fault)
			continue
		}
		report.Answers[part.Name] = judged.answer
		report.Verdicts[part.Name] = *judged.best
		bestScores[part.Name] = judged.best.Score
		if judged.last != nil {
			lastScores[part.Name] = judged.last.Score
		}
		report.Warnings = append(report.Warnings, judged.best.Warnings...)
		if judged.fault != nil {
			report.Warnings = append(report.Warnings, "one of several answers is left out: "+judged.fault.Error())
		}
		if len(l.Parts) == 1 {
			report.Outcome = judged.best.Outcome
		}
	}
	if len(missing) == len(l.Parts) {
		return Report{}, fmt.Errorf("%w: %w to %s", games.ErrInvalid, ErrNoAnswer, l.File.Name)
	}
	if len(missing) > 0 {
		report.Warnings = append(report.Warnings, fmt.Sprintf("these parts of %s have no answer: %s", l.File.Name, strings.Join(missing, ", ")))
	}
	report.Score = l.Combine(bestScores)
	report.Submitted = l.Combine(lastScores)
	return report, errors.Join(faults...)
}

// A judgedPart has the verdicts on all answers to one part.
type judgedPart struct {
	// best is the verdict on answer, or nil if none is valid.
	best   *games.Verdict
	answer []byte
	// last is nil if the last answer is invalid.
	last *games.Verdict
	// fault is the error of the last invalid answer.
	fault error
}

func (l *Loaded) judgePart(part Part, answers [][]byte, judge JudgeFunc) (judgedPart, error) {
	var judged judgedPart
	for _, answer := range answers {
		verdict, err := judge(part, answer)
		if errors.Is(err, games.ErrInvalid) {
			judged.fault = err
			judged.last = nil
			continue
		}
		if err != nil {
			return judgedPart{}, err
		}
		judged.last = &verdict
		if judged.best == nil || !l.Info.Direction.Better(judged.best.Score, verdict.Score) {
			judged.best = &verdict
			judged.answer = answer
		}
	}
	return judged, nil
}
