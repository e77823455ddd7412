package catalogue

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// ErrNoAnswer marks a submission that is invalid only in being about other files.
var ErrNoAnswer = errors.New("it holds no answer")

// Judge scores an answer to this part. It returns when ctx ends even if the
// game's judge does not, so that no game can hold up an interrupt.
func (p Part) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	var verdict games.Verdict
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer Contain(&err)
		verdict, err = p.Problem.Judge(ctx, answer)
	}()
	select {
	case <-done:
		return verdict, inPart(p.Name, err)
	case <-ctx.Done():
		return games.Verdict{}, ctx.Err()
	}
}

// A Report is the judge's word on a whole submission.
type Report struct {
	// Score is nil if the submission lacks parts that a score needs.
	Score *int64
	// Outcome is given only for a file of one part.
	Outcome  string
	Warnings []string
	// Answers and Verdicts are by part.
	Answers  map[string][]byte
	Verdicts map[string]games.Verdict
}

// Judge scores a submission. An invalid part makes the error games.ErrInvalid,
// and the report then has the verdicts of the others.
func (s *Sheet) Judge(ctx context.Context, submission []byte) (Report, error) {
	report, err := s.judgeParts(ctx, submission)
	if cure := wrongForm(submission); cure != "" && len(report.Warnings) > 0 {
		report.Warnings = append(report.Warnings, cure)
	}
	return report, withForm(err, submission)
}

func (s *Sheet) judgeParts(ctx context.Context, submission []byte) (report Report, err error) {
	defer Contain(&err)
	if report.Answers, err = s.format.Split(s.File, submission); err != nil {
		if !errors.Is(err, games.ErrInvalid) {
			err = games.Invalid("%v", err)
		}
		return Report{}, err
	}
	report.Verdicts = map[string]games.Verdict{}
	scores := map[string]int64{}
	var faults []error
	var missing []string
	for _, part := range s.Parts {
		answer, present := report.Answers[part.Name]
		if !present {
			missing = append(missing, part.Name)
			continue
		}
		verdict, err := part.Judge(ctx, answer)
		if errors.Is(err, games.ErrInvalid) {
			faults = append(faults, err)
			continue
		}
		if err != nil {
			return Report{}, err
		}
		report.Verdicts[part.Name], scores[part.Name] = verdict, verdict.Score
		report.Warnings = append(report.Warnings, verdict.Warnings...)
		if len(s.Parts) == 1 {
			report.Outcome = verdict.Outcome
		}
	}
	if len(scores)+len(faults) == 0 {
		return Report{}, fmt.Errorf("%w: %w to %s", games.ErrInvalid, ErrNoAnswer, s.File.Name)
	}
	if len(missing) > 0 {
		report.Warnings = append(report.Warnings, fmt.Sprintf("these parts of %s have no answer: %s", s.File.Name, strings.Join(missing, ", ")))
	}
	report.Score = s.Combine(scores)
	return report, errors.Join(faults...)
}
