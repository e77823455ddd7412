package coordinator

import (
	"context"
	"time"

	"github.com/evofarm/evofarm/internal/store"
)

// The time between saves is how much of the populations' progress a crash may cost.
const (
	saveInterval        = 3 * time.Second
	longestSaveInterval = 2 * time.Minute
)

func (c *Coordinator) saveRegularly(ctx context.Context) {
	for pause, failing := saveInterval, false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		err := c.Save(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			c.log.Warn("cannot save the populations; trying again until it works", "error", err)
		}
		pause = saveInterval
		failing = err != nil
		if !failing {
			// However large the farm, saving takes at most a small share of its time.
			pause = min(max(saveInterval, 50*time.Since(began)), longestSaveInterval)
		}
	}
}

// saveBatchBytes keeps each write short, since a new best may be waiting behind it.
const saveBatchBytes = 8 << 20

// Save stores the populations that have changed.
func (c *Coordinator) Save(ctx context.Context) error {
	if err := c.saving.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.saving.Release(1)

	for unsaved := c.unsavedProblems(); len(unsaved) > 0; {
		var changes []store.Change
		for size := 0; size < saveBatchBytes && len(changes) < len(unsaved); {
			p := unsaved[len(changes)]
			change := put(populationsTable, populationKey(p.ref), c.checkOut(p))
			changes = append(changes, change)
			size = size + len(change.Value)
		}
		if err := c.store.Write(ctx, changes...); err != nil {
			c.markUnsaved(unsaved)
			return err
		}
		unsaved = unsaved[len(changes):]
	}
	return nil
}

func (c *Coordinator) unsavedProblems() []*problem {
	c.mu.Lock()
	defer c.mu.Unlock()
	var unsaved []*problem
	for _, f := range c.files {
		for _, p := range f.problems {
			if p.unsaved {
				unsaved = append(unsaved, p)
			}
		}
	}
	return unsaved
}

// checkOut returns a copy of what is to be saved, and counts it as saved.
func (c *Coordinator) checkOut(p *problem) populationRecord {
	c.mu.Lock()
	defer c.mu.Unlock()
	p.unsaved = false
	return p.learnt.clone()
}

func (c *Coordinator) markUnsaved(problems []*problem) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range problems {
		p.unsaved = true
	}
}
