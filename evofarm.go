// Package evofarm is the whole evofarm program as one function, for those who
// compile in a game of their own. Package games says what a game must supply.
package evofarm

import (
	"os"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/cli"
	"github.com/evofarm/evofarm/internal/plugin/wasm"
)

// Main runs the command line with the given games, and ends the process.
//
//	func main() { evofarm.Main(mygame.New()) }
func Main(games ...games.Game) {
	wasm.ServeIfChild()
	process := cli.Process{Args: os.Args[1:], Environment: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	os.Exit(cli.Run(cli.UntilSignal(), process, games...))
}
