// Package honeycomb is the hexagonal Tetris of the ICFP Contest 2015. An answer is a
// string of commands, in which "phrases of power" earn extra points.
//
// The rules are implemented twice: simply for the judge (referee.go), and on bitboards
// by the state that searches use (state.go).
//
// One move of a search is a whole placement. reach.go finds every pose where the
// falling unit can lock, and guide.go rates the resulting boards. For the best
// placements, router.go finds the commands that earn the most points from phrases.
// matcher.go finds the phrases in a string of commands.
//
// A board that is too wide for the bitboards is searched on the judge's rules (wide*.go).
package honeycomb

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/evofarm/evofarm/games"
)

// New returns the game.
func New() games.Game { return game{} }

type game struct{}

// The events, in the order of Info.Events.
const (
	eventClear games.Events = 1 << iota
	eventPhrase
)

// The indexes of the weights in Info.Moves.
const (
	weightRouted = iota
	weightChoices
	weightGreed
	weightReplete
)

func (game) Info() games.Info {
	return games.Info{
		Name:         "honeycomb",
		Rules:        1,
		Direction:    games.Maximise,
		AnswerEnding: ".solution.json",
		Events: []games.Weight{
			{Name: "clear", Default: 1, Help: "a unit cleared one row or more"},
			{Name: "phrase", Default: 2, Help: "a phrase was spelled for the first time"},
		},
		Moves: []games.Weight{
			weightRouted:  {Name: "routed", Default: 24, Help: "how many of a unit's best placements get a route with phrases"},
			weightChoices: {Name: "choices", Default: 12, Help: "how many of those routes a search may choose from"},
			weightGreed:   {Name: "greed", Default: 4, Help: "how many times more often a random walk takes a choice than the next best one"},
			weightReplete: {Name: "replete", Default: 0, Help: "if above 0, the only choice is the move of the team Replete With Abstract Joy's greedy solver"},
		},
		Guide:   slices.Clone(guideWeights[:]),
		Options: []games.Option{{Name: phrasesOption, Default: slices.Clone(contestPhrases), Help: "the phrases of power: command sequences that give extra points"}},
	}
}

func (game) Load(_ context.Context, source games.Source) (games.Problem, error) {
	parsed, err := parseProblemFile(source.File.Data)
	if err != nil {
		return nil, err
	}
	seed, err := strconv.ParseUint(source.Part, 10, 32)
	if err != nil || !slices.Contains(parsed.seeds, uint32(seed)) {
		return nil, fmt.Errorf("sourceSeeds: %q is not one of them", source.Part)
	}
	given, chosen := source.Options[phrasesOption]
	if !chosen {
		given = contestPhrases
	}
	p := &problem{problemFile: parsed, seed: uint32(seed)}
	if p.phrases, p.warnings, err = readPhrases(given); err != nil {
		return nil, err
	}
	p.source = sync.OnceValue(p.deal)
	p.matcher = sync.OnceValue(func() *matcher { return newMatcher(p.phrases, p.height) })
	if parsed.width+2*parsed.maxUnitRadius() > maskBits {
		return p.asWide(), nil
	}
	return &playable{problem: p, tables: sync.OnceValue(p.newTables)}, nil
}

// A problem is one seed's game.
type problem struct {
	*problemFile
	seed     uint32
	phrases  []string
	warnings []string
	// source returns, for each unit that the game deals, its index in units.
	source  func() []int
	matcher func() *matcher
}

func (p *problem) Warnings() []string { return p.warnings }

func (p *problem) deal() []int {
	source := make([]int, p.length)
	rng := p.seed
	for i := range source {
		source[i] = int(rng>>16&0x7FFF) % len(p.units)
		rng = rng*1103515245 + 12345
	}
	return source
}
