//go:build unix

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
)

func TestAModuleIsPlayedAndSearchedOn(t *testing.T) {
	s := newSandbox(t)
	game := filepath.Dir(wasmtest.Template(t, "c"))
	s.write("stripes.board", "121\n121\n121\n")
	s.sit("", "play", "stripes.board", "--game", game, "--time", "1h").
		press("bg").sees("found 1017").press("x").sees("scores 1017").press("q").leave().exits(0).prints("1 0 0 0").says("best position: cleared, score 1017")
}
