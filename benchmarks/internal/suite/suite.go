// Package suite lists the games on which the search is measured.
package suite

import (
	"github.com/evofarm/evofarm/benchmarks/internal/almanac"
	"github.com/evofarm/evofarm/benchmarks/internal/bazaar"
	"github.com/evofarm/evofarm/benchmarks/internal/blindlifter"
	"github.com/evofarm/evofarm/benchmarks/internal/twoopt"
	"github.com/evofarm/evofarm/games"
	samegame "github.com/evofarm/evofarm/internal/newgame/templates/go/rules"
)

// Games returns all the games.
func Games() []games.Game {
	return []games.Game{twoopt.New(), samegame.New(), blindlifter.New(), bazaar.New(), almanac.New()}
}
