package coordinator

import (
	"context"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/internal/api"
)

// Games lists the compiled-in games, and then the pushed ones. It never fails.
func (c *Coordinator) Games(context.Context) ([]api.GameStatus, error) {
	return c.registry.State().GameStatuses(), nil
}

// Lacks picks out the contents that a push would have to bring. It never fails.
func (c *Coordinator) Lacks(_ context.Context, hashes []string) ([]string, error) {
	return c.registry.State().Lacks(hashes), nil
}

// Push puts a package in force. Its rules are first tried on every problem and
// kept answer, so until they have passed, a failure or the end of ctx changes nothing.
func (c *Coordinator) Push(ctx context.Context, push api.Push) (api.Pushed, error) {
	return asAdmin(ctx, c, func() (api.Pushed, error) { return c.push(ctx, push) })
}

func (c *Coordinator) push(ctx context.Context, push api.Push) (api.Pushed, error) {
	var stillNeeded []int
	if push.Package != nil {
		stillNeeded = c.bests.UnloadableRules(push.Package.Manifest.Name)
	}
	pending, err := c.registry.Prepare(ctx, push, stillNeeded)
	if err != nil {
		return api.Pushed{}, err
	}
	var trials []*bests.Trial
	if pending.Rules != nil {
		if trials, err = c.bests.Try(ctx, pending.Rules, pending.Change == api.Unchanged); err != nil {
			return api.Pushed{}, err
		}
	}
	result := api.Pushed{Game: pending.Status, Change: pending.Change, DryRun: push.DryRun, Problems: []api.Rescored{}, Warnings: pending.Warnings}
	if slices.ContainsFunc(trials, func(t *bests.Trial) bool { return stops(t, push) }) {
		result.Change = api.Failed
	} else if !push.DryRun {
		afterPush := c.dispatcher.WatchPush(pending.Name)
		// From here on, a caller who gives up must not leave the push half done.
		if err := c.install(context.WithoutCancel(ctx), pending, trials); err != nil {
			return api.Pushed{}, fmt.Errorf("%w\nthe push is not complete, but no answer is lost; push again", err)
		}
		result.RunsEnded, result.RunsLeft = afterPush(push.StopRuns)
	}
	for _, t := range trials {
		if t.Revises || t.Error != "" {
			result.Problems = append(result.Problems, t.Rescored)
		}
	}
	return result, nil
}

// stops reports whether a file's trial keeps a push from going ahead.
func stops(t *bests.Trial, push api.Push) bool {
	return t.Error != "" && !t.Optional && !push.Force && (t.Unusable == nil || !push.LeaveBehind)
}

// install stores the package first. If it is cut off after that, the next start
// or push brings the rest of the files under its rules.
func (c *Coordinator) install(ctx context.Context, pending *registry.PendingPush, trials []*bests.Trial) error {
	if err := c.registry.Install(ctx, pending); err != nil {
		return err
	}
	defer c.gamesChanged()
	for _, t := range trials {
		if err := c.bests.Apply(ctx, t); err != nil {
			return err
		}
	}
	return c.store.EraseUnusedContents(ctx)
}

// Revoke withdraws answers from every revision, and refuses them from then on.
func (c *Coordinator) Revoke(ctx context.Context, r api.Revocation) (api.Revoked, error) {
	return asAdmin(ctx, c, func() (api.Revoked, error) {
		result, err := c.storeRevocation(ctx, r)
		if err != nil {
			return api.Revoked{}, err
		}
		c.log.Info("a revocation was stored", "game", result.Game, "build", result.Build, "problem", r.Name, "undo", r.Undo)
		defer c.gamesChanged()
		ctx := context.WithoutCancel(ctx)
		if result.Problems, err = c.bests.FollowRevocations(ctx, result.Game); err != nil {
			return result, err
		}
		return result, c.dispatcher.Save(ctx)
	})
}

func (c *Coordinator) storeRevocation(ctx context.Context, r api.Revocation) (api.Revoked, error) {
	if r.Build != "" && r.Name+r.Part+r.Answer == "" {
		return c.registry.RevokeBuild(ctx, r.Build, r.Undo)
	}
	if r.Build != "" || r.Name == "" {
		return api.Revoked{}, fmt.Errorf("%w: name either a problem or a build", api.ErrRevocation)
	}
	f, err := c.bests.LookUp(r.Name)
	if err != nil {
		return api.Revoked{}, err
	}
	if r.Undo {
		hashes, err := c.registry.UndoAnswers(ctx, f.Key, r.Part, r.Answer)
		return api.Revoked{Game: f.Key.Game, Answers: hashes}, err
	}
	id, err := f.FindAnswer(r.Part, r.Answer)
	if err != nil {
		return api.Revoked{}, err
	}
	return api.Revoked{Game: f.Key.Game, Answers: []string{id.Hash}}, c.registry.RevokeAnswer(ctx, f.Key.Game, id)
}
