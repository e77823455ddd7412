package solutions

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/coordinator"
)

// A Farm is where answers come from. A name is GAME/NAME.
type Farm interface {
	ID() string
	Submission(ctx context.Context, name string) (coordinator.Submission, error)
	Judge(ctx context.Context, name string, submission []byte) (coordinator.Judgement, error)
}

// An Action is what Pull did about one problem. A file is foreign unless the
// manifest says that this farm wrote it, and it has not changed since.
type Action string

// The actions.
const (
	// Created means that there was no file.
	Created Action = "created"
	// Updated means that the answer, or its record in the manifest, was out of date.
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
	// Replaced means that a foreign file was no better than the farm's answer.
	Replaced Action = "replaced"
	// Kept means that a foreign file is better than the farm's answer.
	Kept     Action = "kept"
	Unsolved Action = "unsolved"
	// Removed means that the problem is unsolved again, and that its file was taken away.
	Removed Action = "removed"
	Failed  Action = "failed"
)

// Changed reports whether what there is to hand in is not what it was.
func (a Action) Changed() bool { return a == Created || a == Updated || a == Replaced || a == Removed }

// A Result is the outcome for one problem.
type Result struct {
	// Problem is as it was when its answer was read.
	Problem coordinator.ProblemStatus
	Action  Action
	// Path is the answer's file. It is empty if Unsolved, Removed or Failed.
	Path string
	// Err says why it Failed.
	Err error
}

// Pull writes the problems' best answers, and logs what it does about foreign
// files. One problem's failure does not stop the others. If ctx ends, it
// returns the results so far.
func (f *Folder) Pull(ctx context.Context, farm Farm, problems []coordinator.ProblemStatus, log *slog.Logger) ([]Result, error) {
	manifestPath := f.pathOf(manifestFile)
	listed, err := f.readManifest()
	damaged := errors.Is(err, errDamaged)
	if damaged {
		log.Warn(manifestPath + " is damaged and is made anew; each file is judged before it is replaced")
	} else if err != nil {
		return nil, err
	}
	before := maps.Clone(listed.Answers)

	p := &pull{Folder: f, farm: farm, log: log, records: listed.Answers, taken: map[string]string{}}
	results := make([]Result, len(problems))
	for i, problem := range problems {
		plan, err := p.plan(ctx, problem)
		if err != nil && ctx.Err() != nil {
			results = results[:i]
			break
		}
		switch {
		case err != nil:
			results[i] = failed(problem, err)
		case plan.write == nil:
			results[i] = plan.Result
		default:
			p.enqueue(plan, &results[i])
		}
	}
	p.flush()
	p.clearStale(results)
	// The manifest comes last, so that it never claims a file that is not there.
	if damaged || !maps.Equal(before, listed.Answers) {
		if err := listed.write(manifestPath); err != nil {
			return results, err
		}
	}
	return results, ctx.Err()
}

// A pull is the state of one call of Pull.
type pull struct {
	*Folder
	farm    Farm
	log     *slog.Logger
	records map[string]record
	// taken has the paths used so far, by lower-case name.
	taken map[string]string
	batch batch
}

// A plan is what to do about one problem, and its result if that goes well.
type plan struct {
	Result
	// write is nil if the file is to stay as it is.
	write *coordinator.Submission
	// warning is logged once the file is written.
	warning string
}

func (p *pull) planToWrite(action Action, submission coordinator.Submission) plan {
	return plan{Result: Result{Problem: submission.Problem, Action: action, Path: p.pathOf(submission.FileName)}, write: &submission}
}

func failed(problem coordinator.ProblemStatus, err error) Result {
	return Result{Problem: problem, Action: Failed, Err: fmt.Errorf("saving the answer to %s: %w", problem.Name, err)}
}

func (p *pull) plan(ctx context.Context, problem coordinator.ProblemStatus) (plan, error) {
	if err := ctx.Err(); err != nil {
		return plan{}, err
	}
	submission, err := p.farm.Submission(ctx, problem.FullName())
	if errors.Is(err, coordinator.ErrUnsolved) {
		return plan{Result: Result{Problem: problem, Action: Unsolved}}, nil
	}
	if err != nil {
		return plan{}, err
	}
	name := submission.FileName
	if err := p.checkName(name, problem); err != nil {
		return plan{}, err
	}
	path := p.pathOf(name)
	if earlier, taken := p.taken[strings.ToLower(name)]; taken {
		// Only the folder can tell whether letter case counts, once the file is there.
		if p.flush(); sameFile(earlier, path) {
			return plan{}, fmt.Errorf("%s already holds another problem's answer; rename one of the problems", earlier)
		}
	}
	p.taken[strings.ToLower(name)] = path

	present, err := readRegular(path)
	listed := p.records[name]
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return p.planToWrite(Created, submission), nil
	case err != nil:
		return plan{}, err
	case bytes.Equal(present, submission.Data):
		action := Updated
		if p.records[name] = recordOf(p.farm.ID(), submission); p.records[name] == listed {
			action = Unchanged
		}
		return plan{Result: Result{Problem: submission.Problem, Action: action, Path: path}}, nil
	case listed.Farm == p.farm.ID() && listed.SHA256 == hashOf(present):
		return p.planToWrite(Updated, submission), nil
	}
	return p.weighForeign(ctx, submission.Problem, games.File{Name: name, Data: present})
}

// weighForeign keeps a foreign file if it is better, and otherwise replaces it.
func (p *pull) weighForeign(ctx context.Context, problem coordinator.ProblemStatus, foreign games.File) (plan, error) {
	path := p.pathOf(foreign.Name)
	if p.holdsProblem(foreign) {
		return plan{}, catalogue.Unusable(path, errors.New("it is a problem file; choose another folder with "+p.flag))
	}
	judgement, err := p.farm.Judge(ctx, problem.FullName(), foreign.Data)
	merit := "scores " + scoreText(judgement.Score)
	if errors.Is(err, games.ErrInvalid) {
		merit = "is invalid"
	} else if err != nil {
		return plan{}, fmt.Errorf("%s is left alone, as it could not be judged: %w", path, err)
	}
	if judgement.Better {
		p.log.Warn(fmt.Sprintf("kept %s: it %s, which beats the farm's %s; give it to the farm with: evofarm import %q",
			path, merit, scoreText(problem.Score), path))
		return plan{Result: Result{Problem: problem, Action: Kept, Path: path}}, nil
	}

	// The file was compared with the best of this moment, which may be newer.
	submission, err := p.farm.Submission(ctx, problem.FullName())
	if err != nil {
		return plan{}, err
	}
	submission.FileName = foreign.Name // That is the name that was checked.
	replacement := p.planToWrite(Replaced, submission)
	replacement.warning = fmt.Sprintf("replaced %s, which was not this farm's: it %s, against the farm's %s", path, merit, scoreText(submission.Problem.Score))
	// Another farm's lesser answer to the very same problem is not worth a copy.
	// Anything else may be someone's work, or answer another problem of this name.
	if listed := p.records[foreign.Name]; listed.SHA256 != hashOf(foreign.Data) || listed.Revision != submission.Problem.Revision {
		copyPath, err := p.keepCopy(foreign)
		if err != nil {
			return plan{}, err
		}
		replacement.warning += "; a copy is in " + copyPath
	}
	return replacement, nil
}

func scoreText(score *json.Number) string {
	if score == nil {
		return "nothing yet"
	}
	return score.String()
}
