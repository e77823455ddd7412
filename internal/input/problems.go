package input

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/printable"
	"golang.org/x/text/cases"
)

// A Problem is a file that is known to load.
type Problem struct {
	Source
	api.Upload
	// mayBeAnswer means that the game goes by a name which an answer may have, and that its path suggests one.
	// isAnswer means that it was pulled, or has the answers' ending too and is in a folder that is named for them.
	mayBeAnswer, isAnswer bool
}

// A Reporter is told of the files that are left out.
type Reporter struct {
	// Refuse is called for each file that cannot be used.
	Refuse func(error)
	// Note is called with a line that names the files that no game recognises.
	Note func(line string)
}

var (
	errProblemOnStdin = unusablef("a problem is named after its file, so it cannot come from standard input; save it first")
	// errNotProblem marks a file in a folder that no game takes for a problem.
	errNotProblem = errors.New("not a problem")
)

func noUsableProblem(paths []string) error {
	return unusablef("found no usable problem in %s", printable.Text(strings.Join(paths, ", ")))
}

// Gather reads the problems among and under paths. It reports the files that
// cannot be used, and returns an error only if no problem is left.
func (g *Games) Gather(ctx context.Context, config *configs.Config, paths []string, report Reporter) ([]Problem, error) {
	if slices.Contains(paths, Stdin) {
		return nil, errProblemOnStdin
	}
	var problems []Problem
	var skipped []Source
	pulled := export.Listing{}
	for _, entry := range Walk(paths, config.Data, config.Out) {
		switch problem, err := g.examine(ctx, config, entry, pulled); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, errNotProblem):
			skipped = append(skipped, entry.Source)
		case err != nil:
			report.Refuse(entry.Wrap(err))
		default:
			problems = append(problems, problem)
		}
	}
	g.noteSkipped(skipped, report)
	problems, answers := g.withoutAnswers(problems)
	noteAnswers(answers, report)
	problems = withDistinctNames(problems, report.Refuse)
	if len(problems) == 0 {
		return nil, noUsableProblem(paths)
	}
	return problems, nil
}

// examine reads a file, and checks that it is a problem which a farm can take.
func (g *Games) examine(ctx context.Context, config *configs.Config, entry Entry, pulled export.Listing) (Problem, error) {
	if entry.Err != nil {
		return Problem{}, entry.Err
	}
	file, err := entry.Read(ctx, nil)
	hasContent := err == nil || len(file.Data) > 0
	if hasContent && entry.InFolder && !g.looksLikeProblem(file) {
		return Problem{}, errNotProblem
	}
	if err != nil {
		return Problem{}, err
	}
	loaded, err := g.Load(ctx, config, file, g.GameOf(entry.Source, file))
	if err != nil {
		return Problem{}, err
	}
	game, err := g.All.Game(loaded.Info.Name)
	if err != nil {
		return Problem{}, err
	}
	problem := Problem{Source: entry.Source, Upload: api.Upload{File: file, Game: loaded.Info.Name}}
	if entry.InFolder && (problemfile.Catalogue{game}).MayBeEither(file.Name) {
		if pulled.Matches(entry.Path, file.Data) {
			return Problem{}, errNotProblem
		}
		// A pulled file that has changed may now be a problem, so it is not skipped in silence.
		changed := pulled.Has(entry.Path)
		problem.mayBeAnswer = changed || entry.amongAnswers || problemfile.NamedForAnswers(file.Name)
		problem.isAnswer = changed || entry.amongAnswers && problemfile.SharesEnding(file.Name, loaded.Info)
	}
	return problem, problemfile.CheckFile(file, game)
}

// noteSkipped reports the files that are neither problems nor answers.
func (g *Games) noteSkipped(skipped []Source, report Reporter) {
	skipped = slices.DeleteFunc(skipped, func(source Source) bool { return g.All.NamedAsAnswer(source.Name()) })
	if len(skipped) > 0 {
		report.Note(SkippedNote(skipped, "that no game recognises"))
	}
}

// withoutAnswers drops the files that are named as answers to the others, as 1_out.txt is beside 1.txt.
func (g *Games) withoutAnswers(problems []Problem) (kept []Problem, answers []Source) {
	if !slices.ContainsFunc(problems, func(problem Problem) bool { return problem.mayBeAnswer }) {
		return problems, nil
	}
	roster := problemfile.Roster{}
	for _, problem := range problems {
		if !problem.mayBeAnswer {
			roster[problem.Game] = append(roster[problem.Game], problemfile.ProblemName(problem.File.Name))
		}
	}
	matcher := g.All.Matcher(roster)
	for _, problem := range problems {
		if problem.isAnswer || problem.mayBeAnswer && matcher.Of(problem.Game).Resembles(problem.File.Name) {
			answers = append(answers, problem.Source)
		} else {
			kept = append(kept, problem)
		}
	}
	return kept, answers
}

func noteAnswers(answers []Source, report Reporter) {
	if len(answers) > 0 {
		report.Note(SkippedNote(answers, "named as answers") + "; to add one as a problem, name the file itself")
	}
}

// withDistinctNames drops repeats, and refuses all of a game's different files that
// share a name. Letter case does not count, since on macOS and Windows their
// answers would be one file.
func withDistinctNames(problems []Problem, refuse func(error)) []Problem {
	fold := cases.Fold()
	nameOf := func(problem Problem) string {
		return problem.Game + "/" + fold.String(problemfile.ProblemName(problem.File.Name))
	}
	first := map[string]Problem{}
	refused := map[string]bool{}
	var distinct []Problem
	for _, problem := range problems {
		name := nameOf(problem)
		switch earlier, seen := first[name]; {
		case !seen:
			first[name] = problem
			distinct = append(distinct, problem)
		case !bytes.Equal(earlier.File.Data, problem.File.Data):
			refused[name] = true
			refuse(unusablef("%s and %s are different files with one problem name, %s; rename one of them or, if it is an answer, leave its folder out",
				earlier.Label(), problem.Label(), problemfile.ProblemName(earlier.File.Name)))
		}
	}
	return slices.DeleteFunc(distinct, func(problem Problem) bool { return refused[nameOf(problem)] })
}
