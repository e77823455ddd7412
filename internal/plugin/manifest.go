package plugin

import (
	"time"

	"github.com/evofarm/evofarm/games"
)

// ManifestName is the file that makes a folder a package.
const ManifestName = "game.yaml"

// A Manifest describes a package, with its defaults filled in. Paths are within
// the package's folder and have forward slashes.
type Manifest struct {
	// Name is the game's. A package that has no rules adds solvers to a game that
	// is compiled in.
	Name      string
	Direction games.Direction
	Decimals  int
	// Problems are patterns for the names of problem files.
	Problems     []string
	AnswerEnding string
	// Assets are the files that the rules and the solvers share.
	Assets []string

	// Module judges too, unless there is a Judge.
	Module *Module
	// Split and Join come together, for files that hold several problems.
	Judge, Split, Join *Command
	Solvers            []Solver
}

// HasRules reports whether the manifest defines a game, and not only solvers.
func (m Manifest) HasRules() bool { return m.Module != nil || m.Judge != nil }

// RulesRunCommands reports whether loading or judging a problem starts a command.
func (m Manifest) RulesRunCommands() bool { return m.Judge != nil || m.Split != nil }

// A Module is a game compiled to WebAssembly.
type Module struct {
	File string
	// Megabytes caps its memory.
	Megabytes int
}

// A Command is a program with its arguments, which no shell ever reads.
type Command struct {
	// Args may have placeholders, such as {problem}.
	Args []string
	// Files are those that it needs, apart from the assets.
	Files []string
	// Platform is GOOS/GOARCH, or empty if it runs anywhere.
	Platform  string
	Time      time.Duration
	Megabytes int
}

// A Solver is a command that turns a problem into an answer.
type Solver struct {
	Name string
	Command
	Threads int
	// Grace is how long it has to finish once it is interrupted.
	Grace time.Duration
}
