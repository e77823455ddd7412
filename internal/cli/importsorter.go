package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
)

var errProblemFile = errors.New("it is a problem, not an answer; give it to the farm with add")

// An answerSorter tells which of import's files are answers, and to which problems.
type answerSorter struct {
	games    problemfile.Catalogue
	roster   problemfile.Roster
	matcher  *problemfile.Matcher
	problems *export.ProblemFiles
	listing  export.Listing
	// as is the name that --as gave, or empty.
	as string
}

func newAnswerSorter(all problemfile.Catalogue, problems []api.ProblemStatus, as string) *answerSorter {
	roster := problemfile.Roster{}
	for _, problem := range problems {
		roster[problem.Game] = append(roster[problem.Game], problem.Name)
	}
	return &answerSorter{
		games: all, roster: roster, matcher: all.Matcher(roster), problems: export.NewProblemFiles(problems), listing: export.Listing{}, as: as,
	}
}

// checkNotProblem takes the user's word for a file that is named along with --as, unless it is one of the farm's problems.
func (s *answerSorter) checkNotProblem(in input.Source, file games.File) error {
	switch {
	case s.problems.Include(file) && !s.listing.Matches(in.Path, file.Data):
		return usageError{errProblemFile}
	case s.listing.Has(in.Path), s.as != "" && !in.InFolder:
		return nil
	case s.games.IsProblem(file) && !s.games.MayBeEither(file.Name):
		return usageError{errProblemFile}
	case !s.games.MayBeEither(file.Name):
		return nil
	case s.problems.InFolderOf(in.Path) && !problemfile.NamedForAnswers(file.Name):
		return usagef("%w, or use --as if it is an answer", errProblemFile)
	case s.as != "" || problemfile.NamedForAnswers(file.Name) || problemfile.NamedForAnswers(in.FolderName()):
		return nil
	}
	if _, err := s.namedProblem(in); err != nil && !errors.Is(err, problemfile.ErrSeveralFit) {
		return usagef("%w, or use --as if it is an answer", errProblemFile)
	}
	return nil
}

// problemAnswered goes by the file's name, which standard input lacks.
func (s *answerSorter) problemAnswered(in input.Source) (string, error) {
	if in.Path != input.Stdin {
		name, err := s.namedProblem(in)
		if err != nil {
			return "", fmt.Errorf("%w; --as names the problem", err)
		}
		return name, nil
	}
	if all := slices.Concat(slices.Collect(maps.Values(s.roster))...); len(all) == 1 {
		return all[0], nil
	}
	return "", usagef("say which problem it answers, with --as NAME")
}

// isGuess reports whether neither a file nor its folder has the name of the problem that was found for it.
func (s *answerSorter) isGuess(in input.Source, fullName string) bool {
	return in.Path != input.Stdin && !s.matcher.Resembles(in.Name()) && in.FolderName() != path.Base(fullName)
}

// namedProblem prefers the game that a pull's manifest gives for the file, or else
// the game that the file's folder is named after. A pulled file has its problem's exact name.
func (s *answerSorter) namedProblem(in input.Source) (string, error) {
	listed, shared := s.listing.Game(in.Path)
	game := cmp.Or(listed, in.FolderName())
	name, err := s.matcher.Of(game).Exactly(in.Name())
	switch {
	case err == nil:
		return name, nil
	case shared:
		return "", fmt.Errorf("%w: it answers a problem of %s that the farm does not have; add that problem first", problemfile.ErrUnknownProblem, game)
	case listed != "":
		return s.matcher.Exactly(in.Name())
	}
	name, err = s.matcher.Match(in.FolderName(), in.Name())
	if errors.Is(err, problemfile.ErrSeveralFit) {
		if name, err := s.matcher.Of(game).Match("", in.Name()); err == nil {
			return name, nil
		}
	}
	return name, err
}
