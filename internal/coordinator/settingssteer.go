package coordinator

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/configs"
)

// A Steer changes one problem's share of the time. Its values are as a flag
// would give them, and an empty one is left alone.
type Steer struct{ Paused, Priority, By string }

// Steered is the problem after a Steer.
type Steered struct {
	Problem  Row      `json:"problem"`
	Warnings []string `json:"warnings,omitempty"`
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// Steer is Amend for one problem's name, whatever characters that has.
func (c *Coordinator) Steer(ctx context.Context, name string, steer Steer) (Steered, error) {
	f, err := c.lookUp(name)
	if err != nil {
		return Steered{}, err
	}
	change := SettingsChange{Match: globEscaper.Replace(f.key.name), By: steer.By}
	if steer.Priority != "" {
		change.Set = append(change.Set, KeyValue{"priority", steer.Priority})
	} else if steer.Paused == "false" && c.config().Tuning(f.key.game, f.key.name).Priority == 0 {
		change.Set = append(change.Set, KeyValue{"priority", "1"})
	}
	switch {
	case steer.Paused == "false" && c.pausedOnlyBy(f, change.Match):
		// A "false" left behind would exempt the problem from a later pause of the whole farm.
		change.Unset = []string{"paused"}
	case steer.Paused != "":
		change.Set = append(change.Set, KeyValue{"paused", steer.Paused})
	case steer.Priority == "":
		return Steered{}, fmt.Errorf("%w: give paused or priority", ErrSetting)
	}
	if _, err := c.Amend(ctx, change); err != nil {
		return Steered{}, err
	}
	steered := Steered{Problem: c.rowOf(c.standingOf(f))}
	for _, game := range c.games().Infos() {
		if twin := c.file(fileKey{game.Name, f.key.name}); twin != nil && twin != f {
			steered.Warnings = append(steered.Warnings, fmt.Sprintf("settings go by name, so %s has changed too", twin.key))
		}
	}
	return steered, nil
}

// pausedOnlyBy reports whether a file has an amendment of paused, without which it would not be paused.
func (c *Coordinator) pausedOnlyBy(f *problemFile, match string) bool {
	current := c.settings.Load()
	others := slices.DeleteFunc(slices.Clone(current.amendments), sameTarget(configs.Amendment{Match: match, Key: "paused"}))
	return len(others) < len(current.amendments) && !amended(current.base, others).inForce.Tuning(f.key.game, f.key.name).Paused
}
