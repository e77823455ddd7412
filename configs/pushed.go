package configs

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/games"
)

// WithGames returns the settings with the keys of some more games and solvers, or of new
// versions of them. The error has a line for each value that they refuse; the
// result then lacks those values, and is nil only if a game's keys are unusable.
func (c *Config) WithGames(more []games.Info, solvers ...Solver) (*Config, error) {
	if len(more)+len(solvers) == 0 {
		return c, nil
	}
	schema := c.keyIndex.schema
	replaced := func(game games.Info) bool {
		return slices.ContainsFunc(more, func(other games.Info) bool { return other.Name == game.Name })
	}
	schema.Games = slices.Concat(slices.DeleteFunc(slices.Clone(schema.Games), replaced), more)
	schema.Solvers = slices.Concat(slices.DeleteFunc(slices.Clone(schema.Solvers), func(old Solver) bool {
		return replaced(games.Info{Name: old.Game}) || slices.ContainsFunc(solvers, func(s Solver) bool { return s.Game == old.Game })
	}), solvers)

	next := *c
	checker := &checker{keyIndex: newKeyIndex(schema)}
	var doc document
	if c.file.name != "" {
		doc = checker.readDocument(c.file)
	}
	next.keyIndex = checker.keyIndex
	next.Warnings, next.forced = checker.readForced(c.sources)
	refused := errors.Join(checker.faults...)
	checker.faults = nil
	if err := checker.layer(&next, doc); err != nil {
		return nil, err
	}
	// The fixed keys come first in both, and some may be waiting for a restart.
	for i, before := range c.inForce {
		if !before.key.live() {
			next.inForce[i].value = before.value
			next.inForce[i].from = before.from
		}
	}
	next.derive((*key).live)
	return &next, refused
}

// awaits reports whether a name is within a game or a solver that may yet be pushed, and notes that.
func (c *checker) awaits(name string) bool {
	lacked := c.keyIndex.lackedSolver(name)
	if c.keyIndex.lacksGame(name) {
		lacked = gameOf(name)
	}
	if !c.keyIndex.schema.Open || lacked == "" {
		return false
	}
	if !slices.Contains(c.awaited, lacked) {
		c.awaited = append(c.awaited, lacked)
	}
	return true
}

// awaitsVariable is awaits for a variable, in which a name has no clear end.
func (c *checker) awaitsVariable(name string) bool {
	schema := c.keyIndex.schema
	within := func(section string) bool { return strings.HasPrefix(name, variableName(section+".")) }
	isSettled := func(game string) bool {
		return within(gamesSection+"."+game) && !within(gamesSection+"."+game+"."+solversSection)
	}
	return schema.Open && within(gamesSection) && !slices.ContainsFunc(c.keyIndex.gameNames(), isSettled) &&
		!slices.ContainsFunc(schema.Solvers, func(s Solver) bool { return within(s.section()) })
}

// strategyOf takes, in an open schema, any name that a solver may turn out to have.
func strategyOf(schema Schema, field func(fields) *string) parser {
	known := oneOf(schema.Strategies, field)
	return func(n *yaml.Node) (value, error) {
		v, err := known(n)
		if err == nil || !schema.Open || n.Value == "" || strings.Trim(n.Value, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			return v, err
		}
		return oneOf([]string{n.Value}, field)(n)
	}
}
