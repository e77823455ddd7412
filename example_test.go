package evofarm_test

import (
	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/games/honeycomb"
	"github.com/evofarm/evofarm/games/lifter"
)

// This is the whole main function of a program with two games. Your own goes beside them.
func ExampleMain() {
	evofarm.Main(lifter.New(), honeycomb.New())
}
