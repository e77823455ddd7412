package registry

import (
	"context"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
)

func (r *Registry) identify(ctx context.Context) (records.Farm, error) {
	farm, err := r.store.Farm(ctx)
	if !errors.Is(err, records.ErrNotFound) {
		return farm, err
	}
	farm = records.NewFarm()
	return farm, r.store.Write(ctx, records.PutFarm(farm))
}

// IsOwnFarm reports whether work for the farm with an ID belongs here: the ID is
// this farm's, or that of a backup restored into it. A claim may also have no ID.
func (s *State) IsOwnFarm(id string) bool {
	return id == "" || id == s.Farm.ID || slices.Contains(s.Farm.Restored, id)
}

// SetID gives the farm another ID.
func (r *Registry) SetID(ctx context.Context, id string) error {
	return r.update(func(next *State) error {
		others := slices.DeleteFunc(slices.Clone(next.Farm.Restored), func(other string) bool { return other == id })
		next.Farm = records.Farm{ID: id, Restored: others}
		return r.store.Write(ctx, records.PutFarm(next.Farm))
	})
}

// AddRestoredFarms makes IsOwnFarm true of some IDs.
func (r *Registry) AddRestoredFarms(ctx context.Context, ids []string) error {
	return r.update(func(next *State) error {
		count := len(next.Farm.Restored)
		for _, id := range ids {
			if !next.IsOwnFarm(id) {
				next.Farm.Restored = append(slices.Clip(next.Farm.Restored), id)
			}
		}
		if len(next.Farm.Restored) == count {
			return nil
		}
		return r.store.Write(ctx, records.PutFarm(next.Farm))
	})
}
