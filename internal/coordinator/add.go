package coordinator

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// An Upload is a problem file on its way into a farm.
type Upload struct {
	File games.File
	// Game names the game. If it is empty, the game is recognised from the file.
	Game string
	// Watched marks a file from a folder that is read at every start. Unless it
	// has changed there, it undoes neither a removal nor a revision from elsewhere.
	Watched bool
}

// Change says what adding a file, pushing a package or restoring did.
type Change string

// The changes.
const (
	New       Change = "new"
	Unchanged Change = "unchanged"
	// Revised means that a file differs from the one that had its name, or a
	// package in its rules, and that the earlier answers were judged again.
	Revised Change = "revised"
	// Updated means that a package differs from the one in force, but not in its rules.
	Updated Change = "updated"
	// Merged means that the farm had a problem or game, and gained something from a backup.
	Merged Change = "merged"
	// Failed means that a push was refused, or that one problem of a backup was.
	Failed Change = "failed"
)

// Added is the result of adding a file.
type Added struct {
	Problem  ProblemStatus `json:"problem"`
	Change   Change        `json:"change"`
	Warnings []string      `json:"warnings,omitempty"`
}

// Add puts a problem file in the farm, or brings back one that was removed or
// set aside. A file that differs from the one with its name becomes a new revision of it.
func (c *Coordinator) Add(ctx context.Context, upload Upload) (Added, error) {
	if err := c.adding.Acquire(ctx, 1); err != nil {
		return Added{}, err
	}
	defer c.adding.Release(1)
	game, err := c.games().Identify(upload.File, upload.Game)
	if err != nil {
		return Added{}, err
	}
	info := game.Info()
	name := problemfile.ProblemName(upload.File.Name)
	if err := problemfile.CheckName(upload.File.Name, info); err != nil {
		return Added{}, err
	}
	f, err := c.fileNamed(ctx, game, name)
	if err != nil {
		return Added{}, err
	}
	if err := c.takeTurn(ctx, f); err != nil {
		return Added{}, err
	}
	defer f.turn.Release(1)

	watched := f.record.Watched
	if upload.Watched {
		watched = hashOf(upload.File.Data)
		if watched == f.record.Watched && f.sheet != nil {
			return Added{Problem: c.statusOf(f), Change: Unchanged}, nil
		}
	}
	source := sourceRecord{File: upload.File, Options: c.config().Tuning(info.Name, name).Options, Rules: info.Rules}
	notice := c.replacementNotice(ctx, f, upload.File)
	record, change := f.record, Unchanged
	record.Removed = false
	record.Watched = watched
	switch {
	case len(record.Revisions) == 0:
		change = New
		err = c.revise(ctx, f, record, source)
	case f.sheet == nil || f.shelved != "" || record.current().ID != source.revisionID():
		change = Revised
		err = c.revise(ctx, f, record, source)
	default:
		err = c.storeRecord(ctx, f, record)
	}
	if err == nil && change == New {
		// A change of settings while it was loading could not see it.
		err = c.followOptions(ctx, f)
	}
	if err != nil {
		return Added{}, err
	}
	c.forgive(f)
	return Added{Problem: c.statusOf(f), Change: change, Warnings: slices.Concat(notice, f.sheet.Warnings)}, nil
}

// replacementNotice has a warning if file is about to take the place of other bytes.
// A farm cannot tell an edit from another problem of the same name. The caller has f's turn.
func (c *Coordinator) replacementNotice(ctx context.Context, f *problemFile, file games.File) []string {
	if len(f.record.Revisions) == 0 {
		return nil
	}
	var earlier games.File
	if f.sheet != nil {
		earlier = f.sheet.File
	} else if source, err := c.readSource(ctx, f.key, f.record.current().ID); err == nil {
		earlier = source.File
	}
	if bytes.Equal(earlier.Data, file.Data) {
		return nil
	}
	return []string{fmt.Sprintf("it replaces another file as the problem %s; to keep both, rename this file, and add it and the earlier file again. "+
		"The earlier file's best is not lost, and comes back with that file", f.key)}
}

// Remove rests a problem. Its answers stay, and adding it again resumes it.
func (c *Coordinator) Remove(ctx context.Context, name string) error {
	return c.withFile(ctx, name, func(f *problemFile) error {
		record := f.record
		record.Removed = true
		return c.storeRecord(ctx, f, record)
	})
}

// storeRecord stores a file's record, in which the revisions have not changed. The caller has its turn.
func (c *Coordinator) storeRecord(ctx context.Context, f *problemFile, record fileRecord) error {
	if record.Removed == f.record.Removed && record.Watched == f.record.Watched {
		return nil
	}
	if err := c.store.Write(ctx, put(filesTable, f.key.String(), record)); err != nil {
		return err
	}
	c.publish(f, record, f.revision)
	return nil
}
