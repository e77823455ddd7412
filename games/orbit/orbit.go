// Package orbit is the space battle of the ICFP Contest 2020: an attacker and a
// defender fly ships round a square planet. A problem is a league, and an answer is the
// parameters of the bot.
//
// The rules are in battle.go and phases.go, and match.go runs a match. A player is an
// outside program (external.go) or the built-in bot (rgb.go). The bot attacks in
// attack.go and defends in defence.go.
package orbit

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/league"
)

// New returns the game.
func New() games.Game { return game{} }

type game struct{}

func (game) Info() games.Info { return league.Info("orbit", 1) }

func (g game) Recognise(file games.File) bool { return league.Recognise(g, file) }

func (g game) Load(_ context.Context, source games.Source) (games.Problem, error) {
	return league.Load(g, source.File)
}

// conditionTicks is the index of the tick limit in Sport.Conditions.
const conditionTicks = 0

// tournamentTicks was the limit in the final tournament.
const tournamentTicks = 384

func (game) Sport() games.Sport {
	return games.Sport{
		Bots: []games.Bot{{
			Name:       rgbName,
			Help:       "RGBTeam's bot: the attacker hunts with a laser, and the defender splits into many ships",
			Parameters: rgbParameters(),
		}},
		FewestSeats: len(roleNames),
		MostSeats:   len(roleNames),
		Roles:       slices.Clone(roleNames[:]),
		Conditions: []games.Condition{
			conditionTicks: {Name: "ticks", Default: tournamentTicks, Min: 1, Max: maxTicks, Help: "number of ticks that the defender must survive"},
		},
	}
}
