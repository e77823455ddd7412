package dispatch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/wire"
)

// The time between saves is how much of the populations' progress a crash may cost.
const (
	saveInterval    = 3 * time.Second
	maxSaveInterval = 2 * time.Minute
)

func (d *Dispatcher) saveRegularly(ctx context.Context) {
	pause := saveInterval
	failing := false
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		err := d.Save(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			d.log.Warn("cannot save the populations; trying again until it works", "error", err)
		}
		failing = err != nil
		pause = saveInterval
		if !failing {
			// However large the farm, saving takes at most a small share of its time.
			pause = min(max(saveInterval, 50*time.Since(began)), maxSaveInterval)
		}
	}
}

// Save stores the populations, the studies and the pages of the log of runs that have changed.
func (d *Dispatcher) Save(ctx context.Context) error {
	if err := d.saving.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.saving.Release(1)
	return cmp.Or(d.savePopulations(ctx), d.saveSolvers(ctx))
}

func (d *Dispatcher) savePopulations(ctx context.Context) error {
	var unsaved []*problem
	d.with(func(s *state) { unsaved = s.takeUnsaved() })
	if len(unsaved) == 0 {
		return nil
	}
	var readErr error
	err := d.store.WritePopulations(ctx, func(yield func(wire.Ref, records.Population) bool) {
		for _, p := range unsaved {
			if err := d.readAgain(ctx, p); err != nil {
				readErr = err
				d.markUnsaved(p)
			} else if learnt, current := d.Population(p.ref); current && !yield(p.ref, learnt) {
				return
			}
		}
	})
	if err != nil {
		for _, p := range unsaved {
			d.markUnsaved(p)
		}
	}
	return cmp.Or(err, readErr)
}

// takeUnsaved leaves the problems of a file that is still being opened for the next save.
func (s *state) takeUnsaved() []*problem {
	maps.DeleteFunc(s.unsaved, func(p *problem, _ bool) bool { return p.file.replaced })
	taken := slices.DeleteFunc(slices.Collect(maps.Keys(s.unsaved)), func(p *problem) bool { return s.problems[&p.stats] == nil })
	for _, p := range taken {
		delete(s.unsaved, p)
	}
	return taken
}

// readAgain takes in a stored population that could not be read at first, so that a save does not destroy it.
func (d *Dispatcher) readAgain(ctx context.Context, p *problem) error {
	if !p.search.isUnread() {
		return nil
	}
	stored, _, err := d.store.Population(ctx, p.ref)
	if err == nil {
		d.MergePopulation(p.ref, stored, true)
		p.search.setUnread(false)
	}
	return err
}

// eraseOldPopulations erases those of the revisions before f.
func (d *Dispatcher) eraseOldPopulations(ctx context.Context, event bests.Event, f *file) {
	revisions := event.File.Record.Revisions
	earlier := slices.Clone(revisions[:len(revisions)-1])
	if event.Before != nil {
		earlier = append(earlier, event.Before.Record.Current())
	}
	refs := map[wire.Ref]bool{}
	for _, revision := range earlier {
		for _, part := range revision.Parts {
			refs[event.File.Key.Ref("", part)] = true
		}
	}
	// A save that is under way would bring them back.
	if len(refs) == 0 || d.saving.Acquire(ctx, 1) != nil {
		return
	}
	defer d.saving.Release(1)
	if err := d.store.ErasePopulations(ctx, slices.Collect(maps.Keys(refs))); err != nil {
		d.log.Warn("the populations of an earlier revision still take room in the store", "problem", event.File.Key.String(), "error", err)
	}
	// That save may have stored the new ones already, under the same keys.
	for _, p := range f.problems {
		d.markUnsaved(p)
	}
}
