package coordinator

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/known"
)

// Reconfigure puts a new config in force, beneath the values from config set. It acts at
// once, unless the error is api.ErrSetting. After any other, calling it again completes it.
func (c *Coordinator) Reconfigure(ctx context.Context, base *configs.Config) error {
	if err := c.registry.Reconfigure(ctx, base, c.settingsCheck(ctx)); err != nil {
		return err
	}
	return c.bests.FollowOptions(ctx, false)
}

func (c *Coordinator) settingsCheck(ctx context.Context) registry.Check {
	return func(current, next *registry.State) error { return c.bests.CheckSettings(ctx, current, next) }
}

// ApplyOptions revises every problem whose scoring options are not the config's. Open
// leaves them alone, so that a command run without the farm's config cannot change a score.
func (c *Coordinator) ApplyOptions(ctx context.Context) error {
	return c.bests.FollowOptions(ctx, true)
}

// RefuseConfig makes Status tell why the config file is not in force, or with nil that it is.
func (c *Coordinator) RefuseConfig(cause error) { c.registry.RefuseConfig(cause) }

// SetKnown replaces the best known scores.
func (c *Coordinator) SetKnown(scores known.Scores) { c.registry.SetKnown(scores) }

// Settings lists all values in force, with where each came from.
func (c *Coordinator) Settings(context.Context) (api.Settings, error) {
	state := c.registry.State()
	var commented, asJSON bytes.Buffer
	config := state.Config.WithoutLocal()
	err := errors.Join(config.WriteCommented(&commented), config.WriteJSON(&asJSON))
	return api.Settings{Commented: commented.String(), JSON: asJSON.Bytes(), Status: state.ConfigStatus()}, err
}

// Amend changes the settings of the running farm, all or nothing, and stores the change.
func (c *Coordinator) Amend(ctx context.Context, change api.SettingsChange) (api.Amended, error) {
	if err := c.registry.Amend(ctx, change, c.settingsCheck(ctx)); err != nil {
		return api.Amended{}, err
	}
	state := c.registry.State()
	// The change is made, so a caller who gives up must not leave it half done.
	err := c.bests.FollowOptions(context.WithoutCancel(ctx), false)
	return api.Amended{ConfigStatus: state.ConfigStatus(), Warnings: c.warningsAbout(change, state.Config)}, err
}

// warningsAbout points out a glob that matches nothing, and overrides that beat a general value.
func (c *Coordinator) warningsAbout(change api.SettingsChange, config *configs.Config) (warnings []string) {
	if change.Match == "" {
		for _, given := range change.Set {
			for _, glob := range config.OverridesOf(given.Key) {
				warnings = append(warnings, fmt.Sprintf("the problems that match %q keep their own %s", glob, given.Key))
			}
		}
		return warnings
	}
	matches := func(f *bests.File) bool {
		matched, _ := path.Match(change.Match, f.Key.Name) // A bad glob has been refused.
		return matched
	}
	if len(change.Set) > 0 && !slices.ContainsFunc(c.bests.Files(), matches) {
		warnings = append(warnings, fmt.Sprintf("%q matches none of the farm's problems so far", change.Match))
	}
	return warnings
}

// Weights lists the replication weights, and the latest changes of settings.
func (c *Coordinator) Weights() api.Weights { return c.reports.Weights() }

// ChangeWeight is Amend for one replication weight. It refuses every other key.
func (c *Coordinator) ChangeWeight(ctx context.Context, given api.WeightChange) error {
	state := c.registry.State()
	var weights []api.ReplicationWeight
	for _, game := range state.Games.Infos() {
		weights = append(weights, state.ReplicationWeights(game)...)
	}
	i := slices.IndexFunc(weights, func(weight api.ReplicationWeight) bool { return weight.Key == given.Key })
	change := api.SettingsChange{By: given.By}
	switch {
	case i < 0:
		return fmt.Errorf("%w: %.100q is not a replication weight; use evofarm config set for other keys", api.ErrSetting, given.Key)
	case !given.Reset:
		change.Set = []api.KeyValue{{Key: given.Key, Value: given.Value}}
	case weights[i].Amended:
		change.Unset = []string{given.Key}
	}
	_, err := c.Amend(ctx, change)
	return err
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// Steer is Amend for one problem's name, whatever characters that has.
func (c *Coordinator) Steer(ctx context.Context, name string, steer api.Steer) (api.Steered, error) {
	f, err := c.bests.LookUp(name)
	if err != nil {
		return api.Steered{}, err
	}
	state := c.registry.State()
	change := api.SettingsChange{Match: globEscaper.Replace(f.Key.Name), By: steer.By}
	if steer.Priority != "" {
		change.Set = append(change.Set, api.KeyValue{Key: "priority", Value: steer.Priority})
	} else if steer.Paused == "false" && state.Tuning(f.Key).Priority == 0 {
		change.Set = append(change.Set, api.KeyValue{Key: "priority", Value: "1"})
	}
	switch {
	case steer.Paused == "false" && state.IsPausedOnlyBy(f.Key, change.Match):
		// A "false" left behind would exempt the problem from a later pause of the whole farm.
		change.Unset = []string{"paused"}
	case steer.Paused != "":
		change.Set = append(change.Set, api.KeyValue{Key: "paused", Value: steer.Paused})
	case steer.Priority == "":
		return api.Steered{}, fmt.Errorf("%w: give paused or priority", api.ErrSetting)
	}
	if _, err := c.Amend(ctx, change); err != nil {
		return api.Steered{}, err
	}
	steered := api.Steered{Problem: c.reports.Row(c.bests.File(f.Key))}
	for _, game := range state.Games.Infos() {
		if namesake := (records.FileKey{Game: game.Name, Name: f.Key.Name}); namesake != f.Key && c.bests.File(namesake) != nil {
			steered.Warnings = append(steered.Warnings, fmt.Sprintf("settings apply to all problems with the same name, so %s has changed too", namesake))
		}
	}
	return steered, nil
}
