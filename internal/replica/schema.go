// Package replica keeps a private copy of a farm's store in the data folder, and
// heals either of the two from the other.
//
// A write goes to the store and then to the replica, before it is acknowledged.
// Reads come from the replica, so a store that has gone back in time is never
// believed. Whenever the store is opened or has lost data, the two are merged.
package replica

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
)

// A Key names one value in a store.
type Key struct {
	Table store.Table
	Name  string
}

// A Table is one that the replica copies.
type Table struct {
	Name store.Table
	// Noun is what a message calls one value. If it is empty, none is mentioned.
	Noun string
	// Immutable values are named by their content. All others are records.
	Immutable bool
}

// Versions are the two values that a record has. Either is nil if it is missing or damaged.
type Versions struct {
	Store, Replica []byte
	// ReplicaIsLater is true if Replica was written last, or Store is nil.
	ReplicaIsLater bool
}

// A Schema tells what the store's values mean.
type Schema interface {
	// Tables lists the tables to copy. A value needs only values of earlier tables.
	Tables() []Table
	// Uncopied lists the tables that are safe to lose.
	Uncopied() []store.Table
	// IDKey is the record that has the farm's ID, and ID reads it.
	IDKey() Key
	ID(record []byte) (string, error)
	// Check returns an error for a value that is damaged, or of a newer format.
	Check(key Key, value []byte) error
	// Merge returns what a record is to be. merged has the records of earlier tables.
	Merge(key Key, versions Versions, merged map[Key][]byte) []byte
	// WithoutCode returns a replica's record with the programs of the store's, which
	// may be nil. It is for a replica that another user may have written.
	WithoutCode(key Key, replica, stored []byte) []byte
	// Needs lists the values that a record refers to.
	Needs(key Key, record []byte) []Key
	// Without returns a record that does not refer to values which are gone for good.
	Without(key Key, record []byte, gone map[Key]bool) []byte
}

// The replica's own tables.
const (
	// stampsTable has the time of each record's last write, by TABLE/KEY.
	stampsTable store.Table = "stamps"
	// notesTable is copied like the schema's own.
	notesTable store.Table = "notes"
	// placeTable is only in the replica.
	placeTable store.Table = "place"
)

var (
	repairsKey = Key{notesTable, "repairs"}
	// formerKey has the formerFarms.
	formerKey = Key{notesTable, "former"}
	placeKey  = Key{placeTable, "place"}
)

var format = codec.Format{Name: "stored data", Version: 1}

// tables are those of a schema, and the notes.
type tables []Table

func tablesOf(schema Schema) tables { return append(schema.Tables(), Table{Name: notesTable}) }

// Watched lists the tables whose loss a store must notice.
func Watched(schema Schema) []store.Table {
	names := []store.Table{stampsTable}
	for _, table := range tablesOf(schema) {
		names = append(names, table.Name)
	}
	return names
}

// index is -1 for a table that is not copied.
func (t tables) index(name store.Table) int {
	return slices.IndexFunc(t, func(table Table) bool { return table.Name == name })
}

func (t tables) isRecord(key Key) bool {
	i := t.index(key.Table)
	return i >= 0 && !t[i].Immutable
}

// compare puts a value before those that may need it.
func (t tables) compare(a, b Key) int {
	return cmp.Or(cmp.Compare(t.index(a.Table), t.index(b.Table)), cmp.Compare(a.Name, b.Name))
}

func stampKey(record Key) Key { return Key{stampsTable, string(record.Table) + "/" + record.Name} }

func (k Key) set(value []byte) store.Change {
	return store.Change{Table: k.Table, Key: k.Name, Value: value}
}

// get returns nil for a key that has no value.
func get(ctx context.Context, from store.Reader, key Key) ([]byte, error) {
	value, err := from.Get(ctx, key.Table, key.Name)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return value, err
}

// read returns the zero value for a key that has none, or a damaged one.
func read[T any](ctx context.Context, from store.Reader, key Key) (value T, err error) {
	data, err := get(ctx, from, key)
	if err != nil || data == nil {
		return value, err
	}
	value, err = codec.Decode[T](format, data)
	if errors.Is(err, codec.ErrDamaged) {
		return *new(T), nil
	}
	return value, err
}

// getSound is get that takes a damaged value for a missing one.
func getSound(ctx context.Context, schema Schema, from store.Reader, key Key) ([]byte, error) {
	value, err := get(ctx, from, key)
	if err != nil || value == nil {
		return nil, err
	}
	return sound(schema, key, value)
}

// sound returns nil in the place of a damaged value.
func sound(schema Schema, key Key, value []byte) ([]byte, error) {
	if key.Table == notesTable {
		return value, nil
	}
	err := schema.Check(key, value)
	if errors.Is(err, codec.ErrDamaged) {
		return nil, nil
	}
	return value, err
}

// FarmID returns the ID of the farm in a store, or "" if it has none.
func FarmID(ctx context.Context, schema Schema, from store.Reader) (string, error) {
	record, err := getSound(ctx, schema, from, schema.IDKey())
	if err != nil || record == nil {
		return "", err
	}
	return schema.ID(record)
}
