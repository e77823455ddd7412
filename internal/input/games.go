package input

import (
	"context"
	"errors"
	"maps"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// Games tells which game a file belongs to. A copy is independent of the original.
type Games struct {
	// Compiled has the games of this program, and All has those and the added ones.
	Compiled, All problemfile.Catalogue
	// Chosen is the name that --game gave, or empty.
	Chosen string
	// hasPatterns has the games that know their problems by file name. It is replaced, never changed.
	hasPatterns map[string]bool
}

// Add adds a game that is not compiled in, or replaces the game of that name.
func (g *Games) Add(game games.Game, hasPatterns bool) {
	next := map[string]bool{}
	maps.Copy(next, g.hasPatterns)
	next[game.Info().Name] = hasPatterns
	g.hasPatterns = next
	g.All = g.All.With(game)
}

// AddFromFarm adds a stub for each game that only a farm has.
func (g *Games) AddFromFarm(farmGames []api.GameStatus) {
	for _, game := range farmGames {
		_, err := g.Compiled.Game(game.Name)
		if err != nil || game.Kind != api.CompiledIn {
			g.Add(game.Outline(), len(game.Patterns) > 0)
		}
	}
}

// CheckChosen returns an error if --game names none of the games.
func (g *Games) CheckChosen() error {
	if g.Chosen == "" {
		return nil
	}
	if _, err := g.All.Game(g.Chosen); err != nil {
		return unusablef("--game: %v", err)
	}
	return nil
}

// GameOf returns the chosen game, or else the game that the file's folder is named
// after, if that game recognises the file. It returns "" if there is neither.
func (g *Games) GameOf(source Source, file games.File) string {
	if g.Chosen != "" {
		return g.Chosen
	}
	game, err := g.All.Game(source.FolderName())
	if err == nil {
		_, err = problemfile.Catalogue{game}.Identify(file, "")
	}
	if err != nil {
		return ""
	}
	return game.Info().Name
}

// Load loads a problem with the config's options. With an empty gameName, it recognises the game.
func (g *Games) Load(ctx context.Context, config *configs.Config, file games.File, gameName string) (*problemfile.Loaded, error) {
	game, err := g.All.Identify(file, gameName)
	if err != nil {
		return nil, err
	}
	return problemfile.Load(ctx, game, file, config.Tuning(game.Info().Name, problemfile.ProblemName(file.Name)).Options)
}

// looksLikeProblem tells the problems in a folder from the other files there.
func (g *Games) looksLikeProblem(file games.File) bool {
	chosen, err := g.All.Game(g.Chosen)
	switch {
	case err != nil:
		_, err := g.All.Identify(file, "")
		return !errors.Is(err, problemfile.ErrUnrecognised)
	case g.hasPatterns[g.Chosen]:
		return chosen.Recognise(file)
	}
	return !problemfile.Catalogue{chosen}.NamedAsAnswer(file.Name) || problemfile.ClaimsAnswerName(chosen, file)
}
