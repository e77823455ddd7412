package coordinator

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/wire"
)

// pushedRules returns the package that defines a game, or nil if that is compiled in.
func (c *Coordinator) pushedRules(game string) *plugin.Package {
	if p := c.pushed(game); p != nil && p.Manifest.HasRules() {
		return p
	}
	return nil
}

// plays reports whether a worker can run the strategies on a game.
func (c *Coordinator) plays(skills wire.Skills, game games.Info) bool {
	if p := c.pushedRules(game.Name); p != nil {
		return skills.Wire == wire.Format.Version && barToRules(skills, &p.Manifest) == ""
	}
	return skills.Plays(game)
}

// barToRules says what a worker lacks to load a pushed game, if anything.
func barToRules(skills wire.Skills, m *plugin.Manifest) string {
	if skills.Platform == "" {
		return "the coordinator's release"
	}
	for _, command := range []*plugin.Command{m.Judge, m.Split} {
		if command != nil {
			if bar := barToCommand(skills, command); bar != "" {
				return bar
			}
		}
	}
	return ""
}

// barToCommand says what a worker lacks to run a command, if anything.
func barToCommand(skills wire.Skills, command *plugin.Command) string {
	switch {
	case !skills.Commands:
		return "--allow-commands"
	case command.Platform != "" && command.Platform != skills.Platform:
		return command.Platform + ", not " + skills.Platform
	}
	return ""
}

// incompatibility says why a worker cannot play all the games in use. The caller holds Coordinator.mu.
func (c *Coordinator) incompatibility(skills wire.Skills) string {
	const cure = "; give it the coordinator's release"
	if skills.Wire != wire.Format.Version {
		return fmt.Sprintf("its messages are of version %d, not %d%s", skills.Wire, wire.Format.Version, cure)
	}
	var needs, reasons []string
	for _, name := range slices.Sorted(maps.Keys(c.gamesInUse)) {
		if p := c.pushedRules(name); p != nil {
			if bar := barToRules(skills, &p.Manifest); bar != "" {
				needs = append(needs, fmt.Sprintf("the game %s needs %s", name, bar))
			}
		} else if rules, known := skills.Rules[name]; !known {
			reasons = append(reasons, "it lacks the game "+name)
		} else if ours := c.gamesInUse[name].Rules; rules != ours {
			reasons = append(reasons, fmt.Sprintf("its %s rules are of version %d, not %d", name, rules, ours))
		}
	}
	if len(reasons) > 0 {
		needs = append(needs, strings.Join(reasons, ", and ")+cure)
	}
	return strings.Join(needs, "; ")
}
