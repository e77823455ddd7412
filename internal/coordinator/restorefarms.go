package coordinator

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/internal/backup"
)

// Farms lists the IDs of the farms whose work belongs here: this farm's own, and
// then those of the farms whose backups were restored into it.
func (c *Coordinator) Farms() []string {
	return append([]string{c.id}, *c.restored.Load()...)
}

// TakeID gives a farm with no problems the ID of the one that is to be restored
// into it. Nothing else may be using the coordinator.
func (c *Coordinator) TakeID(ctx context.Context, id string) error {
	keys, err := c.store.Keys(ctx, filesTable)
	if err != nil || len(keys) > 0 || id == c.id {
		return err
	}
	others := slices.DeleteFunc(c.Farms()[1:], func(other string) bool { return other == id })
	if err := c.store.Write(ctx, put(farmTable, farmKey, farmRecord{ID: id, Restored: others})); err != nil {
		return err
	}
	c.id = id
	c.restored.Store(&others)
	return nil
}

// rememberFarms adds a backup's farms to Farms. The caller holds configuring.
func (c *Coordinator) rememberFarms(ctx context.Context, archived backup.Farm) error {
	known := c.Farms()
	all := slices.Clone(known)
	for _, id := range append([]string{archived.ID}, archived.Restored...) {
		if !slices.Contains(all, id) {
			all = append(all, id)
		}
	}
	if len(all) == len(known) {
		return nil
	}
	others := all[1:]
	if err := c.store.Write(ctx, put(farmTable, farmKey, farmRecord{ID: c.id, Restored: others})); err != nil {
		return err
	}
	c.restored.Store(&others)
	return nil
}
