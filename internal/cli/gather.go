package cli

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/web"
	"golang.org/x/text/cases"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// A problemFile is an input that is known to load.
type problemFile struct {
	input
	api.Upload
}

// gatherProblems reads the problems among and under paths. It reports the files
// that cannot be used, and returns an error only if that leaves none.
func (a *app) gatherProblems(ctx context.Context, config *configs.Config, paths []string) ([]problemFile, error) {
	if slices.Contains(paths, stdinPath) {
		return nil, errProblemOnStdin
	}
	var files []problemFile
	var skipped []input
	for in, err := range walk(paths, config.Data, config.Out) {
		var file problemFile
		if err == nil {
			file, err = a.examine(ctx, config, in)
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, errNoProblem):
			skipped = append(skipped, in)
		case err != nil:
			a.fail(in.blame(err))
		default:
			files = append(files, file)
		}
	}
	a.noteOtherFiles(skipped)
	files = withDistinctNames(files, a.fail)
	if len(files) == 0 {
		return nil, noUsableProblem(paths)
	}
	return files, nil
}

var (
	errProblemOnStdin = usagef("a problem is named after its file, so it cannot come from standard input; save it first")
	// errNoProblem marks a file that only lies beside the problems in a folder.
	errNoProblem = errors.New("not a problem")
)

func noUsableProblem(paths []string) error {
	return usagef("found no usable problem in %s", printable(strings.Join(paths, ", ")))
}

// examine reads an input, and checks that it is a problem which a farm can take.
func (a *app) examine(ctx context.Context, config *configs.Config, in input) (problemFile, error) {
	file, err := a.read(ctx, in)
	if seen := err == nil || len(file.Data) > 0; seen && in.inFolder && !a.meantAsProblem(file) {
		return problemFile{}, errNoProblem
	}
	if err != nil {
		return problemFile{}, err
	}
	sheet, err := a.loadProblem(ctx, config, file, a.gameOf(in, file))
	if err != nil {
		return problemFile{}, err
	}
	return problemFile{in, api.Upload{File: file, Game: sheet.Info.Name}}, problemfile.CheckName(file.Name, sheet.Info)
}

// noteOtherFiles tells of the files that are neither problems nor answers.
func (a *app) noteOtherFiles(skipped []input) {
	a.noteSkipped(slices.DeleteFunc(skipped, func(in input) bool { return a.games.NamedAsAnswer(in.name()) }), "that no game recognises")
}

// meantAsProblem tells the problems in a folder from what lies beside them.
func (a *app) meantAsProblem(file games.File) bool {
	if game, err := a.games.Game(a.gameName); err == nil && a.hasPatterns[a.gameName] {
		return game.Recognise(file)
	} else if err == nil {
		return !problemfile.Catalogue{game}.NamedAsAnswer(file.Name)
	}
	_, err := a.games.Identify(file, "")
	return !errors.Is(err, problemfile.ErrUnrecognised)
}

// readProblem is for a command that takes one problem, and gives it to no farm.
func (a *app) readProblem(ctx context.Context, config *configs.Config, in input) (*problemfile.Loaded, error) {
	file, err := a.read(ctx, in)
	if err != nil {
		return nil, in.blame(err)
	}
	sheet, err := a.loadProblem(ctx, config, file, a.gameOf(in, file))
	if err != nil {
		return nil, in.blame(err)
	}
	a.warnOf(in, sheet.Warnings)
	return sheet, nil
}

// gameOf returns the game that --game names or else, if it recognises the file, the
// game that the file's folder is named after. It is empty if there is neither.
func (a *app) gameOf(in input, file games.File) string {
	if a.gameName != "" {
		return a.gameName
	}
	game, err := a.games.Game(in.folderName())
	if err == nil {
		_, err = problemfile.Catalogue{game}.Identify(file, "")
	}
	if err != nil {
		return ""
	}
	return game.Info().Name
}

func (in input) folderName() string {
	path, err := filepath.Abs(in.path)
	if err != nil || in.path == stdinPath {
		return ""
	}
	return filepath.Base(filepath.Dir(path))
}

// loadProblem recognises the file's game if gameName is empty.
func (a *app) loadProblem(ctx context.Context, config *configs.Config, file games.File, gameName string) (*problemfile.Loaded, error) {
	game, err := a.games.Identify(file, gameName)
	if err != nil {
		return nil, err
	}
	return problemfile.Load(ctx, game, file, config.Tuning(game.Info().Name, problemfile.ProblemName(file.Name)).Options)
}

// withDistinctNames drops repeats, and refuses all of a game's different files that
// share a name. Letter case does not count, since on macOS and Windows their
// answers would be one file.
func withDistinctNames(files []problemFile, refuse func(error)) []problemFile {
	fold := cases.Fold()
	nameOf := func(file problemFile) string {
		return file.Game + "/" + fold.String(problemfile.ProblemName(file.File.Name))
	}
	first := map[string]problemFile{}
	refused := map[string]bool{}
	var distinct []problemFile
	for _, file := range files {
		name := nameOf(file)
		switch earlier, seen := first[name]; {
		case !seen:
			first[name], distinct = file, append(distinct, file)
		case !bytes.Equal(earlier.File.Data, file.File.Data):
			refused[name] = true
			refuse(usagef("%s and %s are different files with one problem name, %s; rename one of them",
				earlier.label(), file.label(), problemfile.ProblemName(earlier.File.Name)))
		}
	}
	return slices.DeleteFunc(distinct, func(file problemFile) bool { return refused[nameOf(file)] })
}

// addProblems gives files to a farm. It reports those that the farm finds
// unusable, and stops at any other error.
func (a *app) addProblems(ctx context.Context, service web.Service, files []problemFile) ([]api.Added, error) {
	all := []api.Added{}
	for _, file := range files {
		added, err := service.Add(ctx, file.Upload)
		if errors.Is(err, problemfile.ErrUnusable) {
			a.fail(file.blame(err))
			continue
		}
		if err != nil {
			return all, file.blame(err)
		}
		a.warnOf(file.input, added.Warnings)
		if added.Change == api.Revised {
			a.console.printf("%s has changed; its earlier answers were judged again", file.label())
		}
		all = append(all, added)
	}
	return all, nil
}

// inNaturalOrder puts contest2 before contest10, as status does.
func inNaturalOrder(files []problemFile) {
	natural := collate.New(language.Und, collate.Numeric)
	slices.SortStableFunc(files, func(a, b problemFile) int { return natural.CompareString(a.File.Name, b.File.Name) })
}
