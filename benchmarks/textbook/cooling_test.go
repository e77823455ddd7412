package textbook_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/evofarm/evofarm/benchmarks/internal/twoopt"
	"github.com/evofarm/evofarm/benchmarks/textbook"
	"github.com/evofarm/evofarm/games"
)

func tourLength(t *testing.T, method textbook.Method, data []byte) int64 {
	t.Helper()
	game := twoopt.New()
	problem, err := game.Load(t.Context(), games.Source{File: games.File{Data: data}})
	if err != nil {
		t.Fatal(err)
	}
	answer, err := method.Solve(game.Info(), problem, textbook.Budget{Steps: 1_000_000}, rand.New(rand.NewPCG(1, 0)))
	if err != nil {
		t.Fatal(err)
	}
	verdict, err := problem.Judge(t.Context(), answer)
	if err != nil {
		t.Fatal(err)
	}
	return verdict.Score
}

// No two of the grid's 64 cities are nearer than 10, so no tour is shorter than 640.
func TestCoolingFindsAShortestTourWhereDescentDoesNot(t *testing.T) {
	grid := []byte("DIMENSION: 64\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n")
	for i := range 64 {
		grid = fmt.Appendln(grid, i+1, i%8*10, i/8*10)
	}
	cooled := tourLength(t, textbook.Cooling{Hot: 5, Cold: 0.5}, grid)
	descended := tourLength(t, textbook.Cooling{Hot: 1e-9, Cold: 1e-9}, grid)
	if cooled != 640 || descended == 640 {
		t.Errorf("cooling gives %d and descent %d; want 640 and more", cooled, descended)
	}
}
