package coordinator

import (
	"context"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
)

// GameStatus describes one of a farm's games.
type GameStatus struct {
	Name string `json:"name"`
	// Kind says where its rules are.
	Kind         Kind   `json:"kind"`
	Rules        int    `json:"rules"`
	Minimises    bool   `json:"minimises"`
	Decimals     int    `json:"decimals"`
	AnswerEnding string `json:"answer_ending"`
	// Patterns match the names of a pushed game's problem files.
	Patterns []string `json:"patterns,omitempty"`
	// Package is the hash of the one in force, if any has been Pushed.
	Package string    `json:"package,omitempty"`
	Pushed  time.Time `json:"pushed,omitzero"`
	// Fault says why its rules cannot run in the coordinator, if that is so.
	Fault string `json:"fault,omitempty"`
	// Builds has the latest first.
	Builds []BuildStatus `json:"builds"`
	// RevokedAnswers counts those that were withdrawn singly.
	RevokedAnswers int `json:"revoked_answers"`
}

// A Kind is a way to give a game's rules.
type Kind string

// The kinds. Commands may come with a module.
const (
	CompiledIn Kind = "compiled in"
	Module     Kind = "module"
	Commands   Kind = "commands"
)

// BuildStatus describes one version of a solver.
type BuildStatus struct {
	Solver string    `json:"solver"`
	Build  string    `json:"build"`
	Pushed time.Time `json:"pushed"`
	// Current means that it is in the package in force.
	Current bool `json:"current"`
	Revoked bool `json:"revoked"`
}

// Games lists the compiled-in games, and then the pushed ones. It never fails.
func (c *Coordinator) Games(context.Context) ([]GameStatus, error) {
	library := c.library.Load()
	return append([]GameStatus{}, mapEach(library.games.Infos(), func(info games.Info) GameStatus { return library.status(info.Name) })...), nil
}

func (l *library) status(name string) GameStatus {
	game, _ := l.games.Game(name) // Callers name one that it has.
	info := game.Info()
	kept := l.inForce(name)
	record := l.records[name]
	status := GameStatus{
		Name: name, Kind: CompiledIn, Rules: info.Rules, Minimises: info.Direction == games.Minimise, Decimals: info.Decimals,
		AnswerEnding: info.AnswerEnding, Pushed: kept.Pushed, Builds: []BuildStatus{}, RevokedAnswers: len(record.Revoked),
	}
	var manifest plugin.Manifest
	if kept.Package != nil {
		manifest = kept.Package.Manifest
		status.Package = kept.Package.Hash()
	}
	status.Patterns = manifest.Problems
	switch {
	case manifest.RulesRunCommands():
		status.Kind = Commands
	case manifest.HasRules():
		status.Kind = Module
	}
	if outline, is := game.(outline); is {
		status.Fault = outline.absent.Error()
	}
	for _, b := range slices.Backward(record.Builds) {
		current := slices.ContainsFunc(manifest.Solvers, func(s plugin.Solver) bool { return s.Name == b.Solver && kept.Package.Build(s) == b.Build })
		status.Builds = append(status.Builds, BuildStatus{b.Solver, b.Build, b.Pushed, current, b.Revoked})
	}
	return status
}

// Outline is as much of the game as a client needs to tell its problems and
// answers from other files. It loads any file, and leaves the checking to the farm.
func (s GameStatus) Outline() games.Game {
	info := games.Info{Name: s.Name, Rules: s.Rules, Decimals: s.Decimals, AnswerEnding: s.AnswerEnding}
	if s.Minimises {
		info.Direction = games.Minimise
	}
	return outline{info: info, manifest: plugin.Manifest{Problems: s.Patterns, AnswerEnding: s.AnswerEnding}}
}
