package problemfile

import (
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/games"
)

// ErrUnknownProblem means that a farm lacks the problem that is asked for.
var ErrUnknownProblem = errors.New("unknown problem")

// A Bundle is a submission that names its own problems.
type Bundle struct {
	Game     games.Info
	fileName string
	// files is how many problem files it answers.
	files int
}

// Bundle returns nil for a file that no games.Bundled game takes for its own.
func (c Catalogue) Bundle(file games.File) (_ *Bundle, err error) {
	defer Contain(&err)
	for _, game := range c {
		if bundled, ok := game.(games.Bundled); ok {
			switch files, err := bundled.Bundle(file.Data); {
			case err != nil:
				return nil, err
			case files > 0:
				return &Bundle{game.Info(), file.Name, files}, nil
			}
		}
	}
	return nil, nil
}

// Offer calls take for each of the named problems of the bundle's game, and gathers the
// faults. A submission cannot always tell two problems apart, so a bundle for one problem is
// first offered to the problem that it is named after.
func (b *Bundle) Offer(names []string, take func(fullName string) error) error {
	stem, _ := answerStem(b.fileName, b.Game)
	if alike := namedAlike(names, stem); b.files == 1 && len(alike) == 1 {
		if err := take(b.Game.Name + "/" + alike[0]); !errors.Is(err, ErrNoAnswer) {
			return err
		}
	}
	var faults []error
	lacking := b.files
	for _, name := range names {
		switch err := take(b.Game.Name + "/" + name); {
		case errors.Is(err, ErrNoAnswer):
			continue
		case errors.Is(err, games.ErrInvalid):
			faults = append(faults, fmt.Errorf("%s: %w", name, err))
		case err != nil:
			return err
		}
		lacking--
	}
	switch {
	case lacking <= 0:
	case b.files == 1:
		faults = append(faults, fmt.Errorf("%w: the farm does not have the problem, or the parts of it, that this answers; add it first", ErrUnknownProblem))
	default:
		faults = append(faults, fmt.Errorf("%w: the farm does not have %d of the %d problems that it answers; add them first", ErrUnknownProblem, lacking, b.files))
	}
	return errors.Join(faults...)
}
