package coordinator

import (
	"context"

	"github.com/evofarm/evofarm/internal/api"
)

// Add puts a problem file in the farm, or brings back one that was removed or
// set aside. A file that differs from the one with its name becomes a new revision of it.
func (c *Coordinator) Add(ctx context.Context, upload api.Upload) (api.Added, error) {
	if err := c.admin.Acquire(ctx, 1); err != nil {
		return api.Added{}, err
	}
	defer c.admin.Release(1)
	added, err := c.bests.Add(ctx, upload)
	if err != nil {
		return api.Added{}, err
	}
	return api.Added{Problem: c.reports.Problem(added.File), Change: added.Change, Warnings: added.Warnings}, nil
}

// Remove rests a problem. Its answers stay, and adding it again resumes it.
func (c *Coordinator) Remove(ctx context.Context, name string) error {
	f, err := c.bests.LookUp(name)
	if err != nil {
		return err
	}
	return c.bests.Remove(ctx, f.Key)
}
