package cli

import (
	"context"
	"io"
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/natural"
)

var errBothOnStdin = usagef("only one of the problem and the answer can come from standard input")

// A fileReader reads the problems and answers that a command line names, and prints their warnings.
type fileReader struct {
	stdin io.Reader
	out   *output
	games *knownGames
}

func (r *fileReader) read(ctx context.Context, in input.Source) (games.File, error) {
	return in.Read(ctx, r.stdin)
}

// readAnswer warns of an empty answer. The rules may allow one, but it more
// often means that the program which should have written it failed.
func (r *fileReader) readAnswer(ctx context.Context, in input.Source) (games.File, error) {
	file, err := r.read(ctx, in)
	if err == nil && len(file.Data) == 0 {
		r.out.warnOf(in, []string{"it is empty"})
	}
	return file, err
}

// readProblem is for a command that takes one problem, and gives it to no farm.
func (r *fileReader) readProblem(ctx context.Context, config *configs.Config, in input.Source) (*problemfile.Loaded, error) {
	file, err := r.read(ctx, in)
	if err != nil {
		return nil, in.Wrap(err)
	}
	loaded, err := r.games.Load(ctx, config, file, r.games.GameOf(in, file))
	if err != nil {
		return nil, in.Wrap(err)
	}
	r.out.warnOf(in, loaded.Warnings)
	return loaded, nil
}

// gatherProblems reads the problems among and under paths. It returns an error only if none can be used.
func (r *fileReader) gatherProblems(ctx context.Context, config *configs.Config, paths []string) ([]input.Problem, error) {
	return r.games.Gather(ctx, config, paths, r.out.fileReporter())
}

// gatherUploads is gatherProblems, in order of name, for a temporary farm.
func (r *fileReader) gatherUploads(ctx context.Context, config *configs.Config, paths []string) (uploads []api.Upload, err error) {
	files, err := r.gatherProblems(ctx, config, paths)
	sortByName(files)
	for _, file := range files {
		uploads = append(uploads, file.Upload)
	}
	return uploads, err
}

// sortByName puts contest2 before contest10, as status does.
func sortByName(files []input.Problem) {
	slices.SortStableFunc(files, func(a, b input.Problem) int { return natural.Compare(a.File.Name, b.File.Name) })
}
