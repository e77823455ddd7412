package registry

import (
	"context"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin/stub"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// RestoreGame gives the farm a backup's package unless it has one, and its builds
// and revocations. Rules that may not run here are stored all the same.
// No other push, revocation or restore may run meanwhile.
func (r *Registry) RestoreGame(ctx context.Context, name string, archived records.Game, contents map[string][]byte) (api.RestoredGame, error) {
	state := r.State()
	if !state.hasRoomFor(name) {
		return api.RestoredGame{}, problemfile.Unusable(name, fmt.Errorf("a farm holds at most %d games; restore into another", maxGames))
	}
	own, known := state.Records[name]
	result := api.RestoredGame{Name: name, Change: api.Merged}
	record := own.WithRevocationsOf(archived)
	if !known {
		result.Change = api.New
	}

	var rules games.Game
	var lacking map[string][]byte
	switch {
	case len(archived.Packages) == 0:
	case len(own.Packages) == 0:
		kept := archived.Packages[0]
		var err error
		if lacking, err = state.newContents(kept.Package, contents); err != nil {
			return result, problemfile.Unusable(name, err)
		}
		if kept.Package.Manifest.HasRules() && !state.IsCompiled(name) {
			kept.Info = kept.Package.Info()
			if rules, err = r.openOrStub(ctx, kept, lacking); err != nil {
				return result, err
			}
			kept.Info = rules.Info()
		}
		record.Packages = []records.Package{kept}
	case own.Packages[len(own.Packages)-1].Package.Hash() != archived.Packages[0].Package.Hash():
		result.Warnings = append(result.Warnings, "its package differs from the farm's, which stays in use")
	}
	if absent, ok := rules.(stub.Game); ok {
		result.Warnings = append(result.Warnings, "its problems are only stored, until its rules can run: "+absent.Cause.Error())
	}
	if known && len(record.Packages) == len(own.Packages) && len(record.Builds) == len(own.Builds) && record.HasSameRevocations(own) {
		result.Change = api.Unchanged
		return result, nil
	}
	if err := r.store.WriteGame(ctx, name, record, lacking); err != nil {
		return result, err
	}
	r.installGame(name, record, rules)
	return result, nil
}

// RestoreAmendments adds a backup's values from config set, except where the farm has its own.
func (r *Registry) RestoreAmendments(ctx context.Context, archived []configs.Amendment) (result api.RestoredSettings, err error) {
	warn := func(a configs.Amendment, what string) {
		setting := a.Key + "=" + a.Value
		if a.Match != "" {
			setting += " for " + a.Match
		}
		result.Warnings = append(result.Warnings, "the backup's "+setting+" "+what)
	}
	err = r.update(func(next *State) error {
		// A command that was run without the farm's config has not all of the stored ones in force.
		own, err := r.store.Amendments(ctx)
		if err != nil {
			return err
		}
		var added []configs.Amendment
		for _, a := range archived {
			switch i := slices.IndexFunc(own, sameTarget(a)); {
			case i >= 0 && own[i].Value != a.Value:
				warn(a, "is left out, as config set gave this farm "+own[i].Value)
			case i >= 0 || slices.ContainsFunc(added, sameTarget(a)):
			case len(own)+len(added) >= maxAmendments:
				return fmt.Errorf("%w: %w", api.ErrSetting, errTooManyAmendments)
			default:
				added = append(added, a)
			}
		}
		if len(added) == 0 {
			return nil
		}
		// Of overrides that match the same problem the later wins, so the farm's own go last.
		all := slices.Concat(added, own)
		next.amend(all)
		for _, a := range added {
			if !slices.ContainsFunc(next.Amendments, sameTarget(a)) {
				warn(a, "is dropped unless the coordinator has the same config as when it was set; give it to config set again")
			}
		}
		result.Added = len(added)
		return r.store.Write(ctx, records.PutAmendments(all))
	})
	if err != nil {
		return api.RestoredSettings{}, err
	}
	return result, nil
}
