// Package halite is Halite I, Two Sigma's contest of 2016, in which two to six bots
// fight for a map that wraps.
//
// engine.go resolves a turn, and generate.go makes the official maps. match.go runs a
// match between built-in bots and outside programs (protocol.go). replay.go writes the
// official replay format, hlt.go reads it, and check.go checks a replay against the
// rules. bots.go lists the built-in bots. A problem names one of these bots, and an
// answer is that bot's parameters.
package halite

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/league"
)

// New returns the game.
func New() games.Game { return game{} }

type game struct{}

func (game) Info() games.Info { return league.Info("halite", 1) }

func (g game) Recognise(file games.File) bool { return league.Recognise(g, file) }

func (g game) Load(_ context.Context, source games.Source) (games.Problem, error) {
	return league.Load(g, source.File)
}

func (game) Sport() games.Sport {
	sport := games.Sport{FewestSeats: minPlayers, MostSeats: maxPlayers, Conditions: conditions()}
	for _, kind := range botKinds() {
		sport.Bots = append(sport.Bots, games.Bot{Name: kind.name, Help: kind.help, Parameters: kind.parameters()})
	}
	return sport
}
