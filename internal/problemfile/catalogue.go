// Package problemfile knows the games of this program: which of them a file
// belongs to, and how to load and judge a whole file of one or more parts.
//
//	catalogue.go         the games, and which of them claims a file
//	loaded.go, judge.go  a loaded file and its parts; the verdict on a submission
//	names.go, roles.go   the names of files; whether a file is a problem or an answer
//	match.go, bundle.go  which problem an answer is for, by its name or by its content
//	recording.go         recorded matches
//	errors.go, flaw.go   unusable files and panics; why no game can read a file
package problemfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/pattern"
)

// A Catalogue is a set of games.
type Catalogue []games.Game

// New checks the games' descriptions.
func New(all ...games.Game) (Catalogue, error) {
	var c Catalogue
	for _, game := range all {
		info := game.Info()
		switch {
		case !pattern.Word().MatchString(info.Name):
			return nil, fmt.Errorf("the game name %q must be lower-case letters, digits and underscores", info.Name)
		case slices.Contains(c.names(), info.Name):
			return nil, fmt.Errorf("two games are named %s", info.Name)
		case info.AnswerEnding == "" || strings.ContainsAny(info.AnswerEnding, `/\`):
			return nil, fmt.Errorf("the game %s needs an AnswerEnding such as .answer", info.Name)
		case len(info.Events) > games.MaxEvents:
			return nil, fmt.Errorf("the game %s has more than %d events", info.Name, games.MaxEvents)
		}
		c = append(c, game)
	}
	return c, nil
}

// With returns the catalogue with one more game, or with a new version of one.
func (c Catalogue) With(game games.Game) Catalogue {
	next := slices.Clone(c)
	if i := slices.Index(c.names(), game.Info().Name); i >= 0 {
		next[i] = game
		return next
	}
	return append(next, game)
}

// Infos describes the games.
func (c Catalogue) Infos() []games.Info {
	infos := make([]games.Info, len(c))
	for i, game := range c {
		infos[i] = game.Info()
	}
	return infos
}

func (c Catalogue) names() []string {
	names := make([]string, len(c))
	for i, game := range c {
		names[i] = game.Info().Name
	}
	return names
}

// Game finds a game by its name.
func (c Catalogue) Game(name string) (games.Game, error) {
	if i := slices.Index(c.names(), name); i >= 0 {
		return c[i], nil
	}
	return nil, fmt.Errorf("there is no game %q; the games are: %s", name, strings.Join(c.names(), ", "))
}

// Identify returns the named game or, if the name is empty, the file's game.
func (c Catalogue) Identify(file games.File, name string) (games.Game, error) {
	if name != "" {
		game, err := c.Game(name)
		if err != nil {
			return nil, Unusable(file.Name, err)
		}
		return game, nil
	}
	claimants := slices.DeleteFunc(slices.Clone(c), func(game games.Game) bool { return !recognises(game, file) })
	switch len(claimants) {
	case 0:
		return nil, Unusable(file.Name, fmt.Errorf("%w (%s); %s", ErrUnrecognised, strings.Join(c.names(), ", "), c.whyUnrecognised(file)))
	case 1:
		return claimants[0], nil
	}
	return nil, Unusable(file.Name, fmt.Errorf("could be a problem of %s; choose with --game", strings.Join(claimants.names(), " or ")))
}

// recognises returns false if the game panics, since every game is shown every file.
func recognises(game games.Game, file games.File) bool {
	defer Contain(new(error))
	return game.Recognise(file)
}
