// Evofarm turns CPU time into the best answers to puzzle and contest problems.
// Run "evofarm help" for its commands.
package main

import (
	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/games/cephalopods"
	"github.com/evofarm/evofarm/games/galaxy"
	"github.com/evofarm/evofarm/games/halite"
	"github.com/evofarm/evofarm/games/honeycomb"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/games/orbit"
)

func main() {
	evofarm.Main(lifter.New(), honeycomb.New(), halite.New(), orbit.New(), cephalopods.New(), galaxy.New())
}
