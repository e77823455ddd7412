package coordinator

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/evofarm/evofarm/configs"
)

// These bound the record of amendments, and leave room to pause every problem singly.
const (
	mostAmendments = 10_000
	longestAuthor  = 100
)

// Amend changes the settings of the running farm, all or nothing, and stores the change.
func (c *Coordinator) Amend(ctx context.Context, change SettingsChange) (Amended, error) {
	if err := c.configuring.Acquire(ctx, 1); err != nil {
		return Amended{}, err
	}
	defer c.configuring.Release(1)
	current := c.settings.Load()
	amendments, err := current.changedBy(change)
	if err != nil {
		return Amended{}, fmt.Errorf("%w: %w", ErrSetting, err)
	}
	next := amended(current.base, amendments)
	if next.inForce.Known == "" && next.inForce.TargetsKnown() && !current.inForce.TargetsKnown() {
		return Amended{}, fmt.Errorf("%w: target: there is no file of known scores; name one with the key known in the coordinator's config", ErrSetting)
	}
	if err := c.tryOptions(ctx, next.inForce); err != nil {
		return Amended{}, err
	}
	if err := c.store.Write(ctx, put(farmTable, amendmentsKey, amendments)); err != nil {
		return Amended{}, err
	}
	c.enforce(next)
	c.log.Info("the settings were changed", "by", change.By, "revision", c.config().Revision())
	// The change is made, so a caller who gives up must not leave it half done.
	err = c.reviseOptions(context.WithoutCancel(ctx), func(f *problemFile) bool { return f.optionsChanged })
	return Amended{c.configStatus(), c.caveats(change)}, err
}

func (s *settings) changedBy(change SettingsChange) ([]configs.Amendment, error) {
	amendments := slices.Clone(s.amendments)
	var faults []error
	for _, key := range change.Unset {
		target := sameTarget(configs.Amendment{Match: change.Match, Key: key})
		if !slices.ContainsFunc(s.amendments, target) {
			faults = append(faults, fmt.Errorf("%q has no value from config set; status lists those that do, each with its --match", key))
		}
		amendments = slices.DeleteFunc(amendments, target)
	}
	for _, given := range change.Set {
		amendment, err := s.base.Check(configs.Amendment{Match: change.Match, Key: given.Key, Value: given.Value,
			By: fmt.Sprintf("%.*s", longestAuthor, change.By), At: time.Now().UTC().Truncate(time.Second)})
		faults = append(faults, err)
		amendments = append(slices.DeleteFunc(amendments, sameTarget(amendment)), amendment)
	}
	if len(amendments) > mostAmendments {
		faults = append(faults, fmt.Errorf("a farm holds at most %d values from config set; unset some", mostAmendments))
	}
	return amendments, errors.Join(faults...)
}

func sameTarget(a configs.Amendment) func(configs.Amendment) bool {
	return func(b configs.Amendment) bool { return a.Key == b.Key && a.Match == b.Match }
}

// caveats point out a glob that matches nothing, and overrides that beat a general value.
func (c *Coordinator) caveats(change SettingsChange) (warnings []string) {
	if change.Match == "" {
		for _, given := range change.Set {
			for _, glob := range c.config().OverridesOf(given.Key) {
				warnings = append(warnings, fmt.Sprintf("the problems that match %q keep their own %s", glob, given.Key))
			}
		}
		return warnings
	}
	matches := func(f *problemFile) bool {
		matched, _ := path.Match(change.Match, f.key.name) // A bad glob has been refused.
		return matched
	}
	if len(change.Set) > 0 && !slices.ContainsFunc(c.sortedFiles(), matches) {
		warnings = append(warnings, fmt.Sprintf("%q matches none of the farm's problems so far", change.Match))
	}
	return warnings
}
