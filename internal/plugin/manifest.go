package plugin

import (
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/parameter"
)

// ManifestName is the file that makes a folder a package.
const ManifestName = "game.yaml"

// A Manifest describes a package, with its defaults filled in. Paths are within
// the package's folder and have forward slashes.
type Manifest struct {
	// Name is the game's. A package that has no rules adds solvers to a game that
	// is compiled in.
	Name      string          `json:"name"`
	Direction games.Direction `json:"direction"`
	Decimals  int             `json:"decimals"`
	// Problems are patterns for the names of problem files.
	Problems     []string `json:"problems"`
	AnswerEnding string   `json:"answer_ending"`
	// Assets are the files that the rules and the solvers share.
	Assets []string `json:"assets"`

	// Module judges too, unless there is a Judge.
	Module *Module `json:"module"`
	// Split and Join come together, for files that hold several problems.
	Judge *Command `json:"judge"`
	Split *Command `json:"split"`
	Join  *Command `json:"join"`
	// Render draws an answer, in place of the module. It is no part of the rules.
	Render *Command `json:"render,omitempty"`
	// ScorePattern finds the score in the Judge's output, as its one group.
	ScorePattern string `json:"score_pattern,omitempty"`
	// ZeroIsValid makes a score of 0 count, if ScorePattern or a line "Score = 0" gives it.
	ZeroIsValid bool `json:"zero_is_valid,omitempty"`
	// RawPoints means that the contest adds up the scores as they are, and not as parts of the best known. It is no part of the rules.
	RawPoints bool `json:"raw_points,omitempty"`
	// Combine makes the score of such a file from those of its parts.
	Combine Combination `json:"combine"`
	// Unsolved is the score of a part that has no answer. If it is nil, a file
	// has no score until every part has one.
	Unsolved *int64   `json:"unsolved"`
	Solvers  []Solver `json:"solvers"`
}

// HasRules reports whether the manifest defines a game, and not only solvers.
func (m Manifest) HasRules() bool { return m.Module != nil || m.Judge != nil }

// RulesRunCommands reports whether loading or judging a problem starts a command.
func (m Manifest) RulesRunCommands() bool { return m.Judge != nil || m.Split != nil }

// Recognises reports whether a file's name fits one of the Problems, in any case.
func (m Manifest) Recognises(fileName string) bool {
	fileName = strings.ToLower(fileName)
	ending := strings.ToLower(m.AnswerEnding)
	return slices.ContainsFunc(m.Problems, func(pattern string) bool {
		pattern = strings.ToLower(pattern)
		fits, _ := path.Match(pattern, fileName)
		// A pattern such as * also fits the answers, so problems have their ending only if a pattern spells it out.
		return fits && (!strings.HasSuffix(fileName, ending) || strings.HasSuffix(pattern, ending))
	})
}

// Info describes the package's game, without the events and weights that a module adds.
func (p *Package) Info() games.Info {
	m := p.Manifest
	return games.Info{Name: m.Name, Rules: p.Rules(), Direction: m.Direction, Decimals: m.Decimals, AnswerEnding: m.AnswerEnding}
}

// ruleCommands are those of Judge, Split and Join that the manifest has, with their roles.
func (m Manifest) ruleCommands(yield func(role, *Command) bool) {
	for i, command := range []*Command{m.Judge, m.Split, m.Join} {
		if command != nil && !yield([]role{judging, splitting, joining}[i], command) {
			return
		}
	}
}

// gameCommands are the ruleCommands, and Render if the manifest has it.
func (m Manifest) gameCommands(yield func(role, *Command) bool) {
	for role, command := range m.ruleCommands {
		if !yield(role, command) {
			return
		}
	}
	if m.Render != nil {
		yield(rendering, m.Render)
	}
}

// paths lists the files that the manifest names, sorted.
func (m Manifest) paths() []string {
	paths := slices.Clone(m.Assets)
	if m.Module != nil {
		paths = append(paths, m.Module.File)
	}
	for _, command := range m.gameCommands {
		paths = append(paths, command.Files...)
	}
	for _, solver := range m.Solvers {
		paths = append(paths, solver.Files...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// A Module is a game compiled to WebAssembly.
type Module struct {
	File string `json:"file"`
	// Megabytes caps its memory.
	Megabytes int `json:"megabytes"`
	// Time limits one loading or judging.
	Time time.Duration `json:"time_ns"`
}

// A Command is a program with its arguments, which no shell ever reads.
type Command struct {
	// Args may have placeholders, such as {problem}.
	Args []string `json:"args"`
	// Files are those that it needs, apart from the assets.
	Files []string `json:"files"`
	// Platform is GOOS/GOARCH, or empty if it runs anywhere.
	Platform  string        `json:"platform"`
	Time      time.Duration `json:"time_ns"`
	Megabytes int           `json:"megabytes"`
}

// Platform is this program's, as a Command names it.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

// RunsHere reports whether the command suits this machine.
func (c Command) RunsHere() bool { return c.Platform == "" || c.Platform == Platform }

// A Solver is a command that turns a problem into an answer.
type Solver struct {
	Name string `json:"name"`
	Command
	Threads int `json:"threads"`
	// Grace is how long it has to finish once it is interrupted.
	Grace      time.Duration         `json:"grace_ns"`
	Parameters []parameter.Parameter `json:"parameters,omitempty"`
}

// ConfigSolvers has the solvers as a config's schema needs them.
func (m Manifest) ConfigSolvers() (all []configs.Solver) {
	for _, s := range m.Solvers {
		all = append(all, configs.Solver{Game: m.Name, Name: s.Name, Parameters: s.Parameters})
	}
	return all
}
