package bests

import (
	"bytes"
	"context"
	"fmt"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// AddResult tells what Add did.
type AddResult struct {
	File     *File
	Change   api.Change
	Warnings []string
}

// Add puts a problem file in the farm, or brings back one that was removed or set
// aside. A file that differs from the one with its name becomes a new revision of it.
func (b *Bests) Add(ctx context.Context, upload api.Upload) (result AddResult, err error) {
	game, err := b.registry.State().Games.Identify(upload.File, upload.Game)
	if err != nil {
		return result, err
	}
	if err := problemfile.CheckFile(upload.File, game); err != nil {
		return result, err
	}
	key := records.FileKey{Game: game.Info().Name, Name: problemfile.ProblemName(upload.File.Name)}
	err = b.change(ctx, key, func(w *writer) (err error) {
		result, err = b.add(ctx, w, game, upload)
		result.File = w.current.Load()
		return err
	})
	return result, err
}

func (b *Bests) add(ctx context.Context, w *writer, game games.Game, upload api.Upload) (result AddResult, err error) {
	result.Change = api.Unchanged
	f := w.current.Load()
	record, err := b.recordOf(ctx, w)
	if err != nil {
		return result, err
	}
	if upload.Watched {
		hash := records.Hash(upload.File.Data)
		if hash == record.Watched && f != nil {
			return result, nil
		}
		if f != nil && f.hasAnswer(upload.File, hash) {
			return result, problemfile.Unusable(upload.File.Name, fmt.Errorf("it is an answer to %s; if it is the problem's new revision, use add", w.key))
		}
		record.Watched = hash
	}
	record.Removed = false
	source := records.Source{File: upload.File, Options: b.registry.State().Tuning(w.key).Options, Rules: game.Info().Rules}
	result.Warnings = b.replacementWarning(ctx, f, record, upload.File)
	switch {
	case len(record.Revisions) == 0:
		result.Change = api.New
		if err = b.revise(ctx, w, record, source); err == nil {
			// A change of settings while the file was loading could not see it.
			err = b.followOptions(ctx, w)
		}
	case f == nil || f.Unloadable != "" || f.Revision() != source.RevisionID():
		result.Change = api.Revised
		err = b.revise(ctx, w, record, source)
	default:
		err = b.setRecord(ctx, w, Added, record, f.withoutJudgeFailures())
	}
	if err != nil {
		return result, err
	}
	result.Warnings = append(result.Warnings, w.current.Load().Loaded.Warnings...)
	return result, nil
}

// hasAnswer reports whether a file is named as the problem's answer, and holds a valid one that is kept.
func (f *File) hasAnswer(file games.File, hash string) bool {
	if !problemfile.SharesEnding(file.Name, f.Loaded.Info) || hash == f.Loaded.SHA256() {
		return false
	}
	kept, found := f.Parts[0].Ledger.Find(hash)
	return found && kept.Valid()
}

// replacementWarning has a line if file is about to take the place of other bytes.
// A farm cannot tell an edit from another problem of the same name.
func (b *Bests) replacementWarning(ctx context.Context, f *File, record records.File, file games.File) []string {
	if len(record.Revisions) == 0 {
		return nil
	}
	var earlier games.File
	if f != nil {
		earlier = f.Loaded.File
	} else if source, err := b.store.Source(ctx, record.Key(), record.Current().ID); err == nil {
		earlier = source.File
	} else {
		return nil
	}
	if bytes.Equal(earlier.Data, file.Data) {
		return nil
	}
	return []string{fmt.Sprintf("it replaces another file as the problem %s; to keep both, rename this file, and add it and the earlier file again. "+
		"The earlier file's best is not lost, and comes back with that file", record.Key())}
}

func (f *File) withoutJudgeFailures() *File {
	var parts []*Part
	for _, p := range f.Parts {
		forgiven := *p
		forgiven.judgeFailures = 0
		parts = append(parts, &forgiven)
	}
	return f.withParts(parts...)
}

// Remove rests a loaded file. Its answers stay, and adding it again resumes it.
func (b *Bests) Remove(ctx context.Context, key records.FileKey) error {
	return b.change(ctx, key, func(w *writer) error {
		f := w.current.Load()
		record := f.Record
		record.Removed = true
		return b.setRecord(ctx, w, Updated, record, f.withParts())
	})
}

// setRecord publishes a new snapshot with a record whose revisions have not changed.
func (b *Bests) setRecord(ctx context.Context, w *writer, cause Cause, record records.File, next *File) error {
	var changes []records.Change
	if record.Removed != next.Record.Removed || record.Watched != next.Record.Watched {
		changes = append(changes, records.PutFile(record))
	}
	next.Record = record
	return b.publish(ctx, w, Event{Cause: cause, File: next}, func() error { return b.store.Write(ctx, changes...) })
}
