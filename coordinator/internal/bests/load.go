package bests

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/stub"
)

// Load reads the stored files that are not loaded yet. One that this program cannot
// play stays in the store, untouched, for a program that can.
func (b *Bests) Load(ctx context.Context) error { return b.LoadGame(ctx, "") }

// LoadGame is Load for the files of one game, or with an empty name for all.
func (b *Bests) LoadGame(ctx context.Context, game string) error {
	keys, err := b.store.FileKeys(ctx)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if game != "" && key.Game != game || b.File(key) != nil {
			continue
		}
		err := b.change(ctx, key, func(w *writer) error {
			leftOut, err := b.load(ctx, w)
			if leftOut != "" {
				b.log.Warn("a stored problem is left out", "problem", key.String(), "reason", leftOut)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("resuming %s: %w", key, err)
		}
	}
	return nil
}

// load reads a stored file that is not loaded. leftOut says why it stays so, if it does.
func (b *Bests) load(ctx context.Context, w *writer) (leftOut string, err error) {
	state := b.registry.State()
	game, _ := state.Games.Game(w.key.Game) // It is nil if there is no such game.
	if game == nil {
		return "this program does not have its game, so it is only stored, and its answers are not judged yet", nil
	}
	record, err := b.recordOf(ctx, w)
	if err != nil {
		return "", err
	}
	err = b.loadUnder(ctx, w, record, game)
	if IsGamesFault(err) && state.PushedRules(w.key.Game) != nil {
		err = b.markUnloadable(ctx, w, record, err)
	}
	if !IsGamesFault(err) && !errors.Is(err, records.ErrNotFound) {
		return "", err
	}
	cure := "it is added again"
	if _, absent := game.(stub.Game); absent {
		cure = "its rules can run"
	}
	return fmt.Sprintf("it is only stored, until %s: %v", cure, err), nil
}

// loadUnder revises a stored file if the game has other rules than it had.
func (b *Bests) loadUnder(ctx context.Context, w *writer, record records.File, game games.Game) error {
	source, err := b.store.Source(ctx, w.key, record.Current().ID)
	if err != nil {
		return err
	}
	if info := game.Info(); info.Rules != source.Rules {
		return b.revise(ctx, w, record, source.Under(info))
	}
	f, err := loadFile(ctx, game, w.key, source)
	if err != nil {
		return err
	}
	return b.publishStored(ctx, w, record, f)
}

// publishStored shows a record's current revision, with its stored answers.
func (b *Bests) publishStored(ctx context.Context, w *writer, record records.File, f *File) error {
	var parts []*Part
	var changes []records.Change
	for _, p := range f.Parts {
		stored, err := b.store.Ledger(ctx, p.Ref)
		if err != nil {
			return err
		}
		stale := p.withLedger(stored)
		fresh, err := b.upToDate(ctx, f, stale)
		if err != nil {
			return err
		}
		if fresh != stale {
			changes = append(changes, records.PutLedger(p.Ref, stored, fresh.Ledger)...)
		}
		parts = append(parts, fresh)
	}
	f = f.withParts(parts...)
	f.Record = record
	return b.publish(ctx, w, Event{Cause: Loaded, File: f}, func() error { return b.store.Write(ctx, changes...) })
}

// markUnloadable shows a file of a pushed game with the bests that it had, although
// the rules in force cannot take it.
func (b *Bests) markUnloadable(ctx context.Context, w *writer, record records.File, cause error) error {
	source, err := b.store.Source(ctx, w.key, record.Current().ID)
	if err != nil {
		return err
	}
	state := b.registry.State()
	kept := state.InForce(w.key.Game)
	for _, earlier := range state.Records[w.key.Game].Packages {
		if earlier.Info.Rules == source.Rules {
			kept = earlier
		}
	}
	// Drop the error's type, so that callers do not take a failure of the judge for problemfile.ErrUnusable.
	game := stub.Game{Description: kept.Info, Manifest: kept.Package.Manifest, Cause: errors.New(cause.Error())}
	game.Description.Rules = source.Rules
	f, err := loadFile(ctx, stub.StoredFile{Game: game, PartNames: record.Current().Parts}, w.key, source)
	if err != nil {
		return err
	}
	f.Unloadable = api.NeedsCommands
	if !errors.Is(cause, plugin.ErrCommandsRefused) {
		f.Unloadable = api.LeftBehind
		b.log.Warn("a problem gets no jobs until it is added again, or other rules are pushed", "problem", w.key.String(), "error", cause)
	}
	return b.publishStored(ctx, w, record, f)
}

// UnloadableRules lists the rules versions of a game's unloadable files. Only
// their own packages can tell what their scores mean.
func (b *Bests) UnloadableRules(game string) (versions []int) {
	for _, f := range b.Files() {
		if f.Key.Game == game && f.Unloadable != "" {
			versions = append(versions, f.Loaded.Info.Rules)
		}
	}
	return versions
}
