// Package records has every stored type and key. No other package reads or writes the store.
//
// The cbor tags, the table names and the forms of the keys are the stored format.
// A field may be added, but a tag never changes.
package records

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/store"
)

var format = codec.Format{Name: "stored data", Version: 1}

// The tables, each with its keys and values.
const (
	FarmTable        store.Table = "farm"        // idKey: Farm; amendmentsKey: []configs.Amendment; changesKey: ChangeLog
	FilesTable       store.Table = "files"       // game/name: File
	SourcesTable     store.Table = "sources"     // game/name/revision: Source
	LedgersTable     store.Table = "ledgers"     // game/name/revision/part: Ledger
	AnswersTable     store.Table = "answers"     // game/name/revision/part/hash: the answer's bytes
	PopulationsTable store.Table = "populations" // game/name/part: Population
	MembersTable     store.Table = "members"     // game/name/part/number: a further piece of a large Population
	RunsTable        store.Table = "runs"        // number: a page of the log of solvers' runs
	StudiesTable     store.Table = "studies"     // game/solver: tuner.Study
	SubmissionsTable store.Table = "submissions" // game/name: Submissions
	GamesTable       store.Table = "games"       // game: Game
	ContentsTable    store.Table = "contents"    // hash: the bytes of a package's file
)

// A Store reads and writes typed values.
type Store struct{ tables store.Store }

// On returns the records in a store.
func On(tables store.Store) Store { return Store{tables} }

// A Change is one part of a Write. The Put and Erase functions make them.
type Change = store.Change

// ErrNotFound means that a key has no value.
var ErrNotFound = store.ErrNotFound

// IsLost reports whether a read failed because the value is missing or damaged.
func IsLost(err error) bool { return errors.Is(err, ErrNotFound) || errors.Is(err, codec.ErrDamaged) }

// Write makes all of the changes or none.
func (s Store) Write(ctx context.Context, changes ...Change) error {
	if len(changes) == 0 {
		return nil
	}
	return s.tables.Write(ctx, changes...)
}

// Fault says why nothing can be stored, as far as that is known without asking the store.
func (s Store) Fault() error { return s.tables.Fault() }

// Hash is the SHA-256 by which an answer is known.
func Hash(data []byte) string { return digest.Of(data) }

func read[T any](ctx context.Context, from Store, table store.Table, key string) (value T, err error) {
	data, err := from.tables.Get(ctx, table, key)
	if err == nil {
		value, err = codec.Decode[T](format, data)
	}
	if err != nil {
		err = fmt.Errorf("reading %s/%s: %w", table, key, err)
	}
	return value, err
}

// readOrZero returns the zero value for a key that has none.
func readOrZero[T any](ctx context.Context, from Store, table store.Table, key string) (T, error) {
	value, err := read[T](ctx, from, table, key)
	if errors.Is(err, ErrNotFound) {
		return value, nil
	}
	return value, err
}

func put[T any](table store.Table, key string, value T) Change {
	return Change{Table: table, Key: key, Value: codec.Encode(format, value)}
}

func erase(table store.Table, key string) Change { return Change{Table: table, Key: key} }
