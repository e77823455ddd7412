package registry

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
)

// These bound the log of changes of settings.
const (
	maxChanges     = 200
	maxDifferences = 12
)

// byRestart is the author of a change that was made while the farm was stopped.
const byRestart = "restart"

// openChanges gives a new state the stored changes.
func (r *Registry) openChanges(ctx context.Context, state *State) error {
	stored, err := r.store.ChangeLog(ctx)
	if records.IsLost(err) {
		stored.Given = state.Config.Given()
		state.changesUnsaved = true
	} else if err != nil {
		return err
	}
	state.changes, state.lastRun = stored.Changes, &stored
	return nil
}

// noteChange adds to a new state's log how its settings differ from earlier ones, if they do.
func (s *State) noteChange(earlier []configs.GivenValue, by string) {
	s.lastRun = nil
	differences := s.Config.DifferencesFrom(earlier)
	if len(differences) == 0 {
		return
	}
	kept := min(len(differences), maxDifferences)
	change := records.SettingsChange{At: time.Now(), By: by, Differences: slices.Clone(differences[:kept]), More: len(differences) - kept}
	s.changes = append(slices.Clone(s.changes[max(0, len(s.changes)+1-maxChanges):]), change)
	s.changeCount++
	s.changesUnsaved = true
}

// writeWithChanges stores a new state's log, unless the store has it, in one write with some other records.
func (r *Registry) writeWithChanges(ctx context.Context, next *State, others ...records.Change) error {
	if next.changesUnsaved {
		others = append(others, records.PutChangeLog(records.ChangeLog{Changes: next.changes, Given: next.Config.Given()}))
	}
	next.changesUnsaved = false
	return r.store.Write(ctx, others...)
}

// storeGiven follows a push that has put the config's keys for a game to use. The next start would take them for a change.
func (r *Registry) storeGiven(ctx context.Context, before *State) {
	if before.lastRun != nil || slices.Equal(before.Config.Given(), r.State().Config.Given()) {
		return
	}
	err := r.update(func(next *State) error {
		next.changesUnsaved = true
		return r.writeWithChanges(ctx, next)
	})
	if err != nil {
		r.log.Warn("the next start may report the game's settings as changed", "error", err)
	}
}

func (r *Registry) logChange(before, after *State) {
	if after.changeCount != before.changeCount {
		change := after.Changes(1, func(configs.Difference) bool { return true })[0]
		r.log.Info("the settings were changed", "change", fmt.Sprintf("%s (%s)", change.What, change.By))
	}
}

// Changes names the latest changes of settings that have a wanted difference, oldest first. It is never nil.
func (s *State) Changes(limit int, wanted func(configs.Difference) bool) []api.NamedChange {
	named := []api.NamedChange{}
	for _, change := range slices.Backward(s.changes) {
		var texts []string
		for _, difference := range change.Differences {
			if wanted(difference) {
				texts = append(texts, difference.String())
			}
		}
		switch {
		case len(texts) == 0 && change.More == 0:
			continue
		case len(texts) == 0:
			// Any of those that are not kept may be wanted.
			texts = append(texts, fmt.Sprintf("%d values", len(change.Differences)+change.More))
		case change.More > 0:
			texts = append(texts, fmt.Sprintf("and %d more", change.More))
		}
		named = append(named, api.NamedChange{At: change.At, By: change.By, What: strings.Join(texts, ", ")})
		if len(named) == limit {
			break
		}
	}
	slices.Reverse(named)
	return named
}
