package records

import (
	"context"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/wire"
)

// A FileKey names a problem file, through all of its revisions.
type FileKey struct{ Game, Name string }

// KeyOf returns the file that a problem belongs to.
func KeyOf(ref wire.Ref) FileKey { return FileKey{ref.Game, ref.Name} }

func (k FileKey) String() string { return k.Game + "/" + k.Name }

// Ref names one part of one revision of the file.
func (k FileKey) Ref(revision, part string) wire.Ref {
	return wire.Ref{Game: k.Game, Name: k.Name, Revision: revision, Part: part}
}

// A File lists the revisions of a problem file. It has none if it is not stored.
type File struct {
	Game    string `cbor:"Game"`
	Name    string `cbor:"Name"`
	Removed bool   `cbor:"Removed"`
	// Watched is the hash of the version last taken from a watched folder.
	Watched string `cbor:"Watched"`
	// Revisions are those that are kept, the current one last.
	Revisions []Revision `cbor:"Revisions"`
}

// A Revision is one version of a file.
type Revision struct {
	ID    string   `cbor:"ID"`
	Parts []string `cbor:"Parts"`
}

// Key names the file.
func (f File) Key() FileKey { return FileKey{f.Game, f.Name} }

// Current is the revision in force.
func (f File) Current() Revision { return f.Revisions[len(f.Revisions)-1] }

// Has reports whether a revision is kept.
func (f File) Has(revision string) bool {
	return slices.ContainsFunc(f.Revisions, func(kept Revision) bool { return kept.ID == revision })
}

// FileKeys lists the stored files, whether or not this program has their games.
func (s Store) FileKeys(ctx context.Context) ([]FileKey, error) {
	names, err := s.tables.Keys(ctx, FilesTable)
	keys := make([]FileKey, len(names))
	for i, name := range names {
		keys[i].Game, keys[i].Name, _ = strings.Cut(name, "/")
	}
	return keys, err
}

// File returns a record with no revisions if the file is not stored.
func (s Store) File(ctx context.Context, key FileKey) (File, error) {
	file, err := readOrZero[File](ctx, s, FilesTable, key.String())
	file.Game = key.Game
	file.Name = key.Name
	return file, err
}

// PutFile stores a file's record.
func PutFile(file File) Change { return put(FilesTable, file.Key().String(), file) }

// A Source is all that a revision is loaded from.
type Source struct {
	File    games.File    `cbor:"File"`
	Options games.Options `cbor:"Options"`
	Rules   int           `cbor:"Rules"`
}

// RevisionID is the ID of the revision that has this source.
func (s Source) RevisionID() string { return api.RevisionID(s.File.Data, s.Options, s.Rules) }

// Under returns the source for other rules, which may have other options.
func (s Source) Under(game games.Info) Source {
	options := games.Options{}
	for _, option := range game.Options {
		value, stored := s.Options[option.Name]
		if !stored {
			value = option.Default
		}
		options[option.Name] = value
	}
	return Source{File: s.File, Options: options, Rules: game.Rules}
}

func sourceKey(key FileKey, revision string) string { return key.String() + "/" + revision }

// Source reads the source of a revision.
func (s Store) Source(ctx context.Context, key FileKey, revision string) (Source, error) {
	return read[Source](ctx, s, SourcesTable, sourceKey(key, revision))
}

// PutSource stores the source of a revision.
func PutSource(key FileKey, revision string, source Source) Change {
	return put(SourcesTable, sourceKey(key, revision), source)
}

// EraseRevision erases the source and the ledgers of a revision, but not its answers.
func EraseRevision(key FileKey, revision Revision) []Change {
	changes := []Change{erase(SourcesTable, sourceKey(key, revision.ID))}
	for _, part := range revision.Parts {
		changes = append(changes, erase(LedgersTable, ledgerKey(key.Ref(revision.ID, part))))
	}
	return changes
}
