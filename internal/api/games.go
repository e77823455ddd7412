package api

import (
	"context"
	"encoding/json"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/stub"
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

// A Push is a package on its way into a farm.
type Push struct {
	Package *plugin.Package `cbor:"Package"`
	// Contents are by hash. Those that the farm has may be left out.
	Contents map[string][]byte `cbor:"Contents"`
	DryRun   bool              `cbor:"DryRun"`
	// LeaveBehind goes ahead although the rules cannot load some problems.
	LeaveBehind bool `cbor:"LeaveBehind"`
	// Force does so too, and takes an answer on which the judge fails for invalid.
	Force bool `cbor:"Force"`
	// StopRuns ends the runs of the builds that are replaced.
	StopRuns bool `cbor:"StopRuns"`
}

// Pushed is the result of a Push.
type Pushed struct {
	// Game is as the push leaves it, or would.
	Game GameStatus `json:"game"`
	// Change is New, Unchanged, Updated, Revised for other rules, or Failed if
	// the push was refused for its problems' errors, and nothing has changed.
	Change Change `json:"change"`
	DryRun bool   `json:"dry_run"`
	// Problems are those that were judged again, or could not be.
	Problems []Rescored `json:"problems"`
	Warnings []string   `json:"warnings,omitempty"`
	// RunsEnded are the solvers' runs that the push has ended. RunsLeft are those of replaced builds, which go on.
	RunsEnded []Run `json:"runs_ended,omitempty"`
	RunsLeft  []Run `json:"runs_left,omitempty"`
}

// Rescored tells what new rules or a revocation do to one problem file.
type Rescored struct {
	Name string `json:"name"`
	// Before and Score are those of its best, or nil if it has none.
	Before *json.Number `json:"before"`
	Score  *json.Number `json:"score"`
	// Replaced counts the parts whose best is now another answer, or none.
	Replaced int `json:"replaced"`
	// Answers counts those that are kept, and Rejected those of them that were valid and no longer are.
	Answers  int `json:"answers"`
	Rejected int `json:"rejected"`
	// Error says why the rules cannot load the file, or how their judge failed.
	Error string `json:"error,omitempty"`
}

// PushOf returns the push of a package with all of its contents.
func PushOf(ctx context.Context, p *plugin.Package, contents plugin.Contents) (push Push, err error) {
	push = Push{Package: p, Contents: map[string][]byte{}}
	for _, file := range p.Files {
		if push.Contents[file.Hash], err = contents(ctx, file.Hash); err != nil {
			break
		}
	}
	return push, err
}

// Outline is as much of the game as a client needs to tell its problems and
// answers from other files. It loads any file, and leaves the checking to the farm.
func (s GameStatus) Outline() games.Game {
	info := games.Info{Name: s.Name, Rules: s.Rules, Decimals: s.Decimals, AnswerEnding: s.AnswerEnding}
	if s.Minimises {
		info.Direction = games.Minimise
	}
	return stub.Game{Description: info, Manifest: plugin.Manifest{Problems: s.Patterns, AnswerEnding: s.AnswerEnding}}
}
