package catalogue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// A Sheet is a loaded problem file. It lets callers treat every file as a list
// of parts, whether or not its game is games.Multipart.
type Sheet struct {
	Info     games.Info
	File     games.File
	Options  games.Options
	Parts    []Part
	Warnings []string

	format games.Multipart
}

// A Part is one problem of a file.
type Part struct {
	Name    string
	Problem games.Problem
}

// Load reads all parts of a file. Unless ctx ends, its errors are ErrUnusable.
func Load(ctx context.Context, game games.Game, file games.File, options games.Options) (*Sheet, error) {
	if err := CheckSize(file.Name, int64(len(file.Data))); err != nil {
		return nil, err
	}
	sheet := &Sheet{Info: game.Info(), File: file, Options: options, format: singlePart{}}
	if format, ok := game.(games.Multipart); ok {
		sheet.format = format
	}
	if err := sheet.loadParts(ctx, game); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, Unusable(file.Name, withForm(err, file.Data))
	}
	return sheet, nil
}

func (s *Sheet) loadParts(ctx context.Context, game games.Game) (err error) {
	defer Contain(&err)
	names, err := s.format.Parts(s.File)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return errors.New("it holds no problem")
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			continue
		}
		problem, err := game.Load(ctx, games.Source{File: s.File, Part: name, Options: s.Options})
		if err != nil {
			return inPart(name, err)
		}
		s.Parts = append(s.Parts, Part{Name: name, Problem: problem})
		if warner, ok := problem.(games.Warner); ok {
			// Each part is apt to repeat what concerns the whole file.
			known := func(warning string) bool { return slices.Contains(s.Warnings, warning) }
			s.Warnings = append(s.Warnings, slices.DeleteFunc(slices.Clone(warner.Warnings()), known)...)
		}
	}
	return nil
}

func inPart(name string, err error) error {
	if err == nil || name == "" {
		return err
	}
	return fmt.Errorf("part %s: %w", name, err)
}

// Contain turns a game's panic into an error, so that one faulty game cannot
// stop a farm. It must be deferred.
func Contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v", ErrPanic, cause)
	}
}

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

// A rewriter is a problem whose moves are in another process.
type rewriter interface {
	Rewrite(answer []byte) (rewritten []byte, ok bool)
}

// Rewrite writes an answer's moves as a search would. It is not ok if the game
// has no moves, cannot read these, or panics.
func (p Part) Rewrite(answer []byte, weights games.Weights) (rewritten []byte, ok bool) {
	defer Contain(new(error))
	if remote, isRemote := p.Problem.(rewriter); isRemote {
		return remote.Rewrite(answer)
	}
	playable, hasMoves := p.Problem.(games.Playable)
	if !hasMoves {
		return nil, false
	}
	simulator := playable.NewSimulator(weights)
	trace, err := simulator.Trace(answer)
	if err != nil {
		return nil, false
	}
	return simulator.Answer(trace), true
}

// Join makes the file's submission from answers by part.
func (s *Sheet) Join(answers map[string][]byte) (submission []byte, err error) {
	defer Contain(&err)
	return s.format.Join(s.File, answers)
}

// Combine gives the file's score from scores by part, or nil if it has none
// or the game panics.
func (s *Sheet) Combine(scores map[string]int64) *int64 {
	defer Contain(new(error))
	if len(scores) > 0 {
		if score, ok := s.format.Combine(s.File, scores); ok {
			return &score
		}
	}
	return nil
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

// ErrNoAnswer marks a submission that is invalid only in being about other files.
var ErrNoAnswer = errors.New("it holds no answer")

// singlePart is the format of a game whose file is one problem.
type singlePart struct{}

func (singlePart) Parts(games.File) ([]string, error) { return []string{""}, nil }

func (singlePart) Join(_ games.File, answers map[string][]byte) ([]byte, error) {
	return answers[""], nil
}

func (singlePart) Split(_ games.File, submission []byte) (map[string][]byte, error) {
	return map[string][]byte{"": submission}, nil
}

func (singlePart) Combine(_ games.File, scores map[string]int64) (int64, bool) {
	score, ok := scores[""]
	return score, ok
}
