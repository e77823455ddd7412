// Package gametest checks a game against the contract in package games.
//
//	func TestContract(t *testing.T) {
//		gametest.Run(t, mygame.New(), games.File{Name: "small.txt", Data: small})
//	}
//
// The checks find out which optional interfaces the game has, play it and change
// its candidates at random with fixed seeds, and name the first step at which it
// breaks a promise. They judge many answers, so small problems serve best.
//
// A Tunable problem gets four trials and one judging, and a Competitive game four
// matches under its default conditions. Recordings may be given among the files.
package gametest

import (
	"context"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/conform"
)

// Run fails the test with whatever Check finds.
func Run(tb testing.TB, game games.Game, files ...games.File) {
	tb.Helper()
	if err := Check(tb.Context(), game, files...); err != nil {
		tb.Error(err)
	}
}

// Check tries the game on valid problem files or recordings. It reports what is wrong with
// the game's Info or, if nothing is, the first fault on each file. A panic in
// the game counts as a fault.
func Check(ctx context.Context, game games.Game, files ...games.File) error {
	return conform.Check(ctx, game, files...)
}
