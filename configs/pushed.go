package configs

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/games"
)

// WithGames returns the settings with the keys of some more games, or of new
// versions of them. The error has a line for each value that they refuse; the
// result then lacks those values, and is nil only if a game's keys are unusable.
func (c *Config) WithGames(more []games.Info) (*Config, error) {
	if len(more) == 0 {
		return c, nil
	}
	schema := c.keyIndex.schema
	replaced := func(game games.Info) bool {
		return slices.ContainsFunc(more, func(other games.Info) bool { return other.Name == game.Name })
	}
	schema.Games = slices.Concat(slices.DeleteFunc(slices.Clone(schema.Games), replaced), more)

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

// awaits reports whether a name is within a game that may yet be pushed, and notes that game.
func (c *checker) awaits(name string) bool {
	if !c.keyIndex.schema.Open || !c.keyIndex.lacksGame(name) {
		return false
	}
	if game := gameOf(name); !slices.Contains(c.awaited, game) {
		c.awaited = append(c.awaited, game)
	}
	return true
}

// awaitsVariable is awaits for a variable, in which a game's name has no clear end.
func (c *checker) awaitsVariable(name string) bool {
	within := func(section string) bool { return strings.HasPrefix(name, variableName(section+".")) }
	return c.keyIndex.schema.Open && within(gamesSection) &&
		!slices.ContainsFunc(c.keyIndex.gameNames(), func(game string) bool { return within(gamesSection + "." + game) })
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
