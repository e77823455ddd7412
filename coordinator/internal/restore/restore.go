package restore

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/wire"
)

// Settings adds a backup's values from config set, except where the farm has its
// own. From then on, workers deliver here what they found for the backup's farm.
func (farm Farm) Settings(ctx context.Context, archived backup.Farm) (api.RestoredSettings, error) {
	if err := farm.Registry.AddRestoredFarms(ctx, append([]string{archived.ID}, archived.Restored...)); err != nil {
		return api.RestoredSettings{}, err
	}
	amendments := convertEach(archived.Settings, func(s backup.Setting) configs.Amendment { return configs.Amendment(s) })
	result, err := farm.Registry.RestoreAmendments(ctx, amendments)
	if err != nil {
		return result, err
	}
	return result, farm.Bests.FollowOptions(context.WithoutCancel(ctx), false)
}

// Game gives the farm a backup's package unless it has one, and its builds and revocations.
func (farm Farm) Game(ctx context.Context, archived backup.Game) (api.RestoredGame, error) {
	record := records.Game{
		Decided: archived.Decided,
		Builds:  convertEach(archived.Builds, func(b backup.Build) records.Build { return records.Build(b) }),
		Revoked: convertEach(archived.Revoked, func(a backup.RevokedAnswer) records.AnswerID {
			return records.AnswerID{Name: a.Name, Part: string(a.Part), Hash: a.Hash}
		}),
	}
	if archived.Package != nil {
		record.Packages = []records.Package{{Package: archived.Package, Pushed: archived.Pushed}}
	}
	result, err := farm.Registry.RestoreGame(ctx, archived.Name, record, archived.Contents)
	if err != nil || result.Change == api.Unchanged {
		return result, err
	}
	// The game is stored, so a caller who gives up must not leave its files behind.
	ctx = context.WithoutCancel(ctx)
	if err := farm.Bests.LoadGame(ctx, archived.Name); err != nil {
		return result, err
	}
	_, err = farm.Bests.FollowRevocations(ctx, archived.Name)
	return result, err
}

// Problem adds what the farm lacks of a backup's problem, and takes nothing away.
// No score of the backup is believed.
func (farm Farm) Problem(ctx context.Context, archived backup.Problem) (api.Restored, error) {
	key := records.FileKey{Game: archived.Game, Name: archived.Name}
	wasLoaded := farm.Bests.File(key) != nil
	// This comes before the answers, which a running submitter would otherwise send again.
	gainedTurns, err := farm.mergeSubmissions(ctx, key, archived.Sent)
	if err != nil {
		return api.Restored{}, err
	}
	stored, err := farm.storePopulations(ctx, key, archived, wasLoaded)
	if err != nil {
		return api.Restored{}, err
	}
	result, err := farm.Bests.Merge(ctx, archivedFile(archived))
	if bests.IsGamesFault(err) {
		result.Change = api.Failed
		result.Error = err.Error()
		return result, farm.erasePopulations(ctx, stored)
	}
	if err != nil {
		_ = farm.erasePopulations(context.WithoutCancel(ctx), stored) // What stays costs only room.
		return result, err
	}
	gained := len(stored) > 0
	if wasLoaded {
		gained, err = farm.mergePopulations(ctx, key, archived, result.Answers > 0)
	}
	if (gained || gainedTurns) && result.Change == api.Unchanged {
		result.Change = api.Merged
	}
	if result.Change != api.Unchanged {
		farm.Log.Info("restored a problem", "problem", key.String(), "change", string(result.Change), "answers", result.Answers)
	}
	return result, err
}

func (farm Farm) mergeSubmissions(ctx context.Context, key records.FileKey, archived *backup.Sent) (gained bool, _ error) {
	if archived == nil {
		return false, nil
	}
	return farm.Submissions.Merge(ctx, key, restoredSubmissions(archived))
}

// eachPopulation calls use with the backup's population of each part of its current revision.
func eachPopulation(key records.FileKey, archived backup.Problem, use func(wire.Ref, records.Population) error) error {
	current := archived.Current()
	for _, part := range current.Parts {
		if part.Population == nil {
			continue
		}
		p, err := part.Population()
		if err == nil {
			err = use(key.Ref(current.ID, string(part.Name)), restoredPopulation(current.ID, p))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// storePopulations gives populations to a file that is not loaded, before loading
// reads them. It leaves any that the farm has, and returns the parts that got one.
func (farm Farm) storePopulations(ctx context.Context, key records.FileKey, archived backup.Problem, isLoaded bool) (stored []wire.Ref, _ error) {
	own, err := farm.Store.File(ctx, key)
	if err != nil || isLoaded || len(own.Revisions) > 0 && own.Current().ID != archived.Current().ID {
		return nil, err
	}
	err = eachPopulation(key, archived, func(ref wire.Ref, p records.Population) error {
		if _, found, err := farm.Store.Population(ctx, ref); found || err != nil {
			return err
		}
		stored = append(stored, ref)
		return farm.Store.WritePopulation(ctx, ref, p)
	})
	return stored, err
}

func (farm Farm) erasePopulations(ctx context.Context, parts []wire.Ref) (err error) {
	for _, ref := range parts {
		err = errors.Join(err, farm.Store.ErasePopulation(ctx, ref))
	}
	return err
}

func (farm Farm) mergePopulations(ctx context.Context, key records.FileKey, archived backup.Problem, withAnswers bool) (gained bool, _ error) {
	err := eachPopulation(key, archived, func(ref wire.Ref, p records.Population) error {
		gained = farm.Dispatcher.MergePopulation(ref, p, withAnswers) || gained
		return nil
	})
	if err != nil || !gained && !withAnswers {
		return gained, err
	}
	// A stopped farm's last save has too little time for a whole backup's populations.
	return gained, farm.Dispatcher.Save(ctx)
}

func archivedFile(archived backup.Problem) bests.Archived {
	record := records.File{Game: archived.Game, Name: archived.Name, Removed: archived.Removed, Watched: archived.Watched}
	revisions := map[string]backup.Revision{}
	parts := map[wire.Ref]backup.Part{}
	for _, revision := range archived.Revisions {
		kept := records.Revision{ID: revision.ID}
		for _, part := range revision.Parts {
			kept.Parts = append(kept.Parts, string(part.Name))
			parts[record.Key().Ref(revision.ID, string(part.Name))] = part
		}
		revisions[revision.ID] = revision
		record.Revisions = append(record.Revisions, kept)
	}
	return bests.Archived{
		Record: record,
		Source: func(id string) (records.Source, error) { return restoredSource(revisions[id]) },
		Ledger: func(ref wire.Ref) (bests.ArchivedLedger, error) {
			part, present := parts[ref]
			if !present {
				return bests.ArchivedLedger{}, nil
			}
			answers, err := part.Read()
			return bests.ArchivedLedger{Ledger: restoredLedger(answers.Ledger), Read: answers.Answer}, err
		},
	}
}
