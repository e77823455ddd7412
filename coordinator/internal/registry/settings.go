package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/known"
)

// These bound the record of amendments, and leave room to pause every problem singly.
const (
	maxAmendments   = 10_000
	maxAuthorLength = 100
)

var errTooManyAmendments = fmt.Errorf("a farm holds at most %d values from config set; unset some", maxAmendments)

// A Check may refuse settings before they come into force.
type Check func(current, next *State) error

// Reconfigure puts a new config in force, beneath the amendments. It acts at once,
// unless the error is api.ErrSetting. After any other, calling it again completes it.
func (r *Registry) Reconfigure(ctx context.Context, base *configs.Config, check Check) error {
	err := r.update(func(next *State) error {
		current := *next
		next.configure(base, current.Amendments)
		// Values that a push has outdated must not stand in the way of other changes.
		if len(next.ignored) > len(current.ignored) {
			return fmt.Errorf("%w: %s", api.ErrSetting, strings.Join(next.ignored, "\n"))
		}
		if current.lastRun != nil {
			next.noteChange(current.lastRun.Given, byRestart)
		} else {
			next.noteChange(current.Config.Given(), filepath.Base(cmp.Or(base.File(), "config")))
		}
		return check(&current, next)
	})
	if err != nil {
		return err
	}
	return r.update(func(next *State) error {
		if err := r.dropLapsed(ctx, next.Amendments); err != nil {
			return err
		}
		return r.writeWithChanges(ctx, next)
	})
}

// dropLapsed erases the stored amendments that are not in force.
func (r *Registry) dropLapsed(ctx context.Context, inForce []configs.Amendment) error {
	stored, err := r.store.Amendments(ctx)
	lapsed := slices.DeleteFunc(stored, func(a configs.Amendment) bool { return slices.ContainsFunc(inForce, sameTarget(a)) })
	if err != nil || len(lapsed) == 0 {
		return err
	}
	if err := r.store.Write(ctx, records.PutAmendments(inForce)); err != nil {
		return err
	}
	for _, a := range lapsed {
		r.log.Warn("a value from config set is dropped, because the same key changed in the config", "key", a.Key, "value", a.Value)
	}
	return nil
}

// Amend changes the values from config set, all or nothing, and stores them.
func (r *Registry) Amend(ctx context.Context, change api.SettingsChange, check Check) error {
	return r.update(func(next *State) error {
		current := *next
		amendments, err := current.amendmentsAfter(change)
		if err != nil {
			return fmt.Errorf("%w: %w", api.ErrSetting, err)
		}
		next.amend(amendments)
		if next.Config.Known == "" && next.Config.TargetsKnown() && !current.Config.TargetsKnown() {
			return fmt.Errorf("%w: target: there is no file of known scores; name one with the key known in the coordinator's config", api.ErrSetting)
		}
		if err := check(&current, next); err != nil {
			return err
		}
		next.noteChange(current.Config.Given(), cmp.Or(authorOf(change), "config set"))
		return r.writeWithChanges(ctx, next, records.PutAmendments(amendments))
	})
}

func (s *State) amendmentsAfter(change api.SettingsChange) ([]configs.Amendment, error) {
	amendments := slices.Clone(s.Amendments)
	var faults []error
	for _, key := range change.Unset {
		target := sameTarget(configs.Amendment{Match: change.Match, Key: key})
		if !slices.ContainsFunc(s.Amendments, target) {
			faults = append(faults, fmt.Errorf("%q has no value from config set; status lists those that do, each with its --match", key))
		}
		amendments = slices.DeleteFunc(amendments, target)
	}
	for _, given := range change.Set {
		amendment, err := s.base.Check(configs.Amendment{
			Match: change.Match, Key: given.Key, Value: given.Value,
			By: authorOf(change), At: time.Now().UTC().Truncate(time.Second),
		})
		faults = append(faults, err)
		amendments = append(slices.DeleteFunc(amendments, sameTarget(amendment)), amendment)
	}
	if len(amendments) > maxAmendments {
		faults = append(faults, errTooManyAmendments)
	}
	return amendments, errors.Join(faults...)
}

func authorOf(change api.SettingsChange) string {
	return fmt.Sprintf("%.*s", maxAuthorLength, change.By)
}

func sameTarget(a configs.Amendment) func(configs.Amendment) bool {
	return func(b configs.Amendment) bool { return a.Key == b.Key && a.Match == b.Match }
}

// IsPausedOnlyBy reports whether a file has an amendment of paused, without which it would not be paused.
func (s *State) IsPausedOnlyBy(key records.FileKey, match string) bool {
	others := slices.DeleteFunc(slices.Clone(s.Amendments), sameTarget(configs.Amendment{Match: match, Key: "paused"}))
	without := *s
	without.amend(others)
	return len(others) < len(s.Amendments) && !without.Tuning(key).Paused
}

// RefuseConfig makes the status tell why the config file is not in force, or with nil that it is.
func (r *Registry) RefuseConfig(cause error) {
	r.set(func(next *State) {
		next.refused = ""
		if cause != nil {
			next.refused = cause.Error()
		}
	})
}

// SetKnown replaces the best known scores.
func (r *Registry) SetKnown(scores known.Scores) {
	r.set(func(next *State) {
		next.Known = scores
		next.KnownVersion++
	})
}

// ConfigStatus tells which settings are in force.
func (s *State) ConfigStatus() api.ConfigStatus {
	return api.ConfigStatus{
		Revision: s.Config.Revision(), File: s.base.File(), Known: s.Config.Known, Refused: s.refused, NeedRestart: s.base.NeedRestart,
		Awaited: s.base.Awaited, Ignored: s.ignored, Amendments: s.Amendments,
	}
}
