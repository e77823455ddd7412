package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
)

// A Farm is where answers come from. A name is GAME/NAME.
type Farm interface {
	ID() string
	Status(ctx context.Context) (api.Status, error)
	Games(ctx context.Context) ([]api.GameStatus, error)
	Submission(ctx context.Context, name string) (api.Submission, error)
	Judge(ctx context.Context, name string, submission []byte) (api.Judgement, error)
	Import(ctx context.Context, name string, submission []byte) (api.Judgement, error)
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
	// Replaced means that the farm's answer replaced a foreign file.
	Replaced Action = "replaced"
	// Kept means that the file was better than the farm's answer, and stays as it is.
	Kept     Action = "kept"
	Unsolved Action = "unsolved"
	// Removed means that the problem is unsolved again, and that its file was moved aside.
	Removed Action = "removed"
	Failed  Action = "failed"
)

// Changed reports whether the action changed what there is to hand in.
func (a Action) Changed() bool { return a == Created || a == Updated || a == Replaced || a == Removed }

// A Result is the outcome for one problem.
type Result struct {
	// Problem is as it was when its answer was read.
	Problem api.ProblemStatus
	Action  Action
	// Path is the answer's file. It is empty if Unsolved, Removed or Failed.
	Path string
	// Err says why it Failed.
	Err error
	// OfferErr says why the farm could not take a file that was Kept.
	OfferErr error
}

// Pull writes the problems' best answers. A file that beats the farm's answer in
// any part is given to the farm first. One problem's failure does not stop the
// others. If ctx ends, Pull returns the results so far.
func (f *Folder) Pull(ctx context.Context, farm Farm, problems []api.ProblemStatus, log *slog.Logger) ([]Result, error) {
	return (&pull{Folder: f, farm: farm, log: log, offers: true}).run(ctx, problems)
}

// Save is Pull for a farm that must take nothing from the folder.
func (f *Folder) Save(ctx context.Context, farm Farm, problems []api.ProblemStatus, log *slog.Logger) ([]Result, error) {
	return (&pull{Folder: f, farm: farm, log: log}).run(ctx, problems)
}

// A pull is the state of one call of Pull, Save or Offer.
type pull struct {
	*Folder
	farm Farm
	log  *slog.Logger
	// offers means that the farm is given the better files.
	offers bool

	records   map[string]record
	farmGames map[string]api.GameStatus
	names     fileNames
	// problemFiles is nil until it is needed.
	problemFiles *ProblemFiles
	// taken has the paths used so far, by lower-case name.
	taken map[string]string
	batch batch
}

func (p *pull) run(ctx context.Context, problems []api.ProblemStatus) ([]Result, error) {
	unlock, err := p.lock(ctx, p.log)
	if err != nil {
		return nil, err
	}
	defer unlock()
	manifestPath := p.pathOf(manifestFile)
	listed, err := p.readManifest()
	damaged := errors.Is(err, errDamaged)
	if damaged {
		p.log.Warn(manifestPath + " is damaged and is written again; each file is judged before it is replaced")
	} else if err != nil {
		return nil, err
	}
	before := maps.Clone(listed.Answers)
	if err := p.prepare(ctx, listed, problems); err != nil {
		return nil, err
	}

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
	// The manifest comes last, so that it never lists a file that is not there.
	if damaged || !reflect.DeepEqual(before, listed.Answers) {
		if err := listed.write(manifestPath); err != nil {
			return results, err
		}
	}
	return results, ctx.Err()
}

// prepare reads the farm's games, and what is needed to name the problems' files.
func (p *pull) prepare(ctx context.Context, listed manifest, problems []api.ProblemStatus) error {
	all, err := p.farm.Games(ctx)
	if err != nil {
		return err
	}
	p.farmGames = map[string]api.GameStatus{}
	for _, game := range all {
		p.farmGames[game.Name] = game
	}
	p.records = listed.Answers
	p.taken = map[string]string{}
	p.names = fileNames{records: listed.Answers}
	needsName := func(problem api.ProblemStatus) bool {
		return p.names.listed(problem, problem.Name+p.farmGames[problem.Game].AnswerEnding) == ""
	}
	if !slices.ContainsFunc(problems, needsName) {
		return nil
	}
	// Status is costly on a large farm, and only a new file's name depends on the other problems.
	status, err := p.farm.Status(ctx)
	if err != nil {
		return err
	}
	p.names = newFileNames(listed.Answers, status.Problems, p.farmGames)
	return nil
}

// A plan is what to do about one problem, and its result if that goes well.
type plan struct {
	Result
	// write is nil if the file is to stay as it is.
	write *answerFile
	// warning is logged once the file is written.
	warning string
}

func (file *answerFile) leave(action Action) plan {
	result := Result{Problem: file.problem, Action: action}
	if action != Unsolved && action != Removed {
		result.Path = file.path
	}
	return plan{Result: result}
}

func (file *answerFile) overwrite(action Action) plan {
	next := file.leave(action)
	next.write = file
	return next
}

func failed(problem api.ProblemStatus, err error) Result {
	return Result{Problem: problem, Action: Failed, Err: fmt.Errorf("saving the answer to %s: %w", problem.Name, err)}
}

func (p *pull) plan(ctx context.Context, problem api.ProblemStatus) (plan, error) {
	file, err := p.locate(ctx, problem)
	if err != nil {
		return plan{}, err
	}
	if earlier, taken := p.taken[strings.ToLower(file.name)]; taken {
		// Write the earlier file first: only the file system knows whether it ignores letter case.
		p.flush()
		if sameFile(earlier, file.path) {
			return plan{}, fmt.Errorf("%s already holds another problem's answer; rename one of the problems", earlier)
		}
	}
	p.taken[strings.ToLower(file.name)] = file.path
	if err := file.read(); err != nil {
		return plan{}, err
	}

	switch err := p.checkNotProblem(ctx, file); {
	case (errors.Is(err, errProblemFile) || errors.Is(err, errMayBeProblemFile)) && file.best == nil:
		return file.leave(Unsolved), nil
	case err != nil:
		return plan{}, err
	case !file.exists && file.best == nil:
		return file.leave(Unsolved), nil
	case !file.exists:
		return file.overwrite(Created), nil
	case file.matchesFarm():
		return file.leave(p.confirm(file)), nil
	case file.isSuperseded():
		return p.replace(file, verdict{score: file.listed.score()})
	}
	return p.compare(ctx, file)
}

// confirm records a file that holds the farm's answer already.
func (p *pull) confirm(file *answerFile) Action {
	next := recordOf(p.farm.ID(), *file.best)
	next.EarlierBest = file.answersOtherRevision() || file.matchesManifest && file.listed.EarlierBest
	p.records[file.name] = next
	if next.sameAnswer(file.listed) {
		return Unchanged
	}
	return Updated
}

func (file *answerFile) matchesFarm() bool {
	return file.best != nil && bytes.Equal(file.data, file.best.Data)
}
