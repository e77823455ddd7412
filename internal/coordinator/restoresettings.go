package coordinator

import (
	"context"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/backup"
)

// RestoredSettings is the result of restoring the values from config set.
type RestoredSettings struct {
	// Added counts those for which the farm had none.
	Added    int      `json:"added"`
	Warnings []string `json:"warnings,omitempty"`
}

// archivedSettings are the stored ones, since a command that was run without
// the farm's config has not all of them in force.
func (c *Coordinator) archivedSettings(ctx context.Context) ([]backup.Setting, error) {
	stored, err := c.readAmendments(ctx)
	return mapEach(stored, func(a configs.Amendment) backup.Setting { return backup.Setting(a) }), err
}

// RestoreSettings adds a backup's values from config set, except where the farm has
// its own. From then on the backup's farm is one of Farms.
func (c *Coordinator) RestoreSettings(ctx context.Context, archived backup.Farm) (result RestoredSettings, err error) {
	if err := c.configuring.Acquire(ctx, 1); err != nil {
		return result, err
	}
	defer c.configuring.Release(1)
	if err := c.rememberFarms(ctx, archived); err != nil {
		return result, err
	}
	own, err := c.readAmendments(ctx)
	if err != nil {
		return result, err
	}
	warn := func(a configs.Amendment, format string, args ...any) {
		setting := a.Key + "=" + a.Value
		if a.Match != "" {
			setting += " for " + a.Match
		}
		result.Warnings = append(result.Warnings, "the backup's "+setting+" "+fmt.Sprintf(format, args...))
	}
	var added []configs.Amendment
	for _, setting := range archived.Settings {
		a := configs.Amendment(setting)
		switch i := slices.IndexFunc(own, sameTarget(a)); {
		case i >= 0 && own[i].Value != a.Value:
			warn(a, "is left out, as config set gave this farm %s", own[i].Value)
		case i >= 0 || slices.ContainsFunc(added, sameTarget(a)):
		case len(own)+len(added) >= mostAmendments:
			return RestoredSettings{}, fmt.Errorf("%w: a farm holds at most %d values from config set; unset some", ErrSetting, mostAmendments)
		default:
			added = append(added, a)
		}
	}
	if len(added) == 0 {
		return result, nil
	}

	// Of overrides that match the same problem the later wins, so the farm's own go last.
	all := slices.Concat(added, own)
	if err := c.store.Write(ctx, put(farmTable, amendmentsKey, all)); err != nil {
		return result, err
	}
	result.Added = len(added)
	next := amended(c.settings.Load().base, all)
	c.enforce(next)
	for _, a := range added {
		if !slices.ContainsFunc(next.amendments, sameTarget(a)) {
			warn(a, "lapses unless the coordinator has the config that it was set under; give it to config set again")
		}
	}
	return result, c.reviseOptions(context.WithoutCancel(ctx), func(f *problemFile) bool { return f.optionsChanged })
}
