package toygame_test

import (
	"testing"

	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestHiveKeepsTheContract(t *testing.T) {
	gametest.Run(t, toygame.Hive{}, toygame.Comb("comb", 7, 5))
}
