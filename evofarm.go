// Package evofarm is the whole evofarm program as one function, for those who
// compile in a game of their own. Package games says what a game must supply.
package evofarm

import (
	"embed"
	"os"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/cli"
	"github.com/evofarm/evofarm/internal/plugin/wasm"
)

// examples are what "evofarm init" writes. Each folder has the name of its game.
//
//go:embed examples/lifter examples/honeycomb examples/halite examples/orbit examples/cephalopods examples/galaxy
var examples embed.FS

// Main runs the command line with the given games, and ends the process.
//
//	func main() { evofarm.Main(mygame.New()) }
func Main(games ...games.Game) {
	wasm.ServeIfChild()
	process := cli.Process{Args: os.Args[1:], Environment: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Examples: examples}
	os.Exit(cli.Run(cli.UntilSignal(), process, games...))
}
