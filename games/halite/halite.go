// Package halite is Halite I, Two Sigma's contest of 2016, in which two to six
// bots fight for a map that wraps.
//
// engine.go resolves a turn, generate.go makes the official maps, and match.go
// referees built-in bots and outside programs (protocol.go). replay.go and
// hlt.go write and read the official replays, which check.go plays again.
// bots.go lists the built-in bots. A problem is one of them, to be tuned.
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
	sport := games.Sport{FewestSeats: fewestPlayers, MostSeats: mostPlayers, Conditions: conditions()}
	for _, kind := range botKinds() {
		sport.Bots = append(sport.Bots, games.Bot{Name: kind.name, Help: kind.help, Parameters: kind.parameters()})
	}
	return sport
}
