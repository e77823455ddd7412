package coordinator

import (
	"context"
	"maps"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// mapEach and mapValues keep nil as nil.
func mapEach[From, To any](all []From, convert func(From) To) []To {
	if all == nil {
		return nil
	}
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}

func mapValues[From, To any](all map[string]From, convert func(From) To) map[string]To {
	if all == nil {
		return nil
	}
	converted := make(map[string]To, len(all))
	for key, one := range all {
		converted[key] = convert(one)
	}
	return converted
}

func cloneMap[Value any](original map[string]Value) map[string]Value {
	return maps.Collect(maps.All(original))
}

func inParallel[T any](ctx context.Context, all []T, do func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, each := range all {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return do(ctx, each)
		})
	}
	return group.Wait()
}
