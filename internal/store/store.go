// Package store keeps a farm's data in Redis or in a bbolt file. It knows
// tables, keys and bytes; the coordinator gives them their meaning.
package store

import (
	"context"
	"errors"
)

// A Reader is the reading half of a Store.
type Reader interface {
	// Get returns ErrNotFound if the key has no value.
	Get(ctx context.Context, table Table, key string) ([]byte, error)
	// Keys lists a table's keys in order.
	Keys(ctx context.Context, table Table) ([]string, error)
	// All returns a whole table by key, in one request. It is for tables of small values.
	All(ctx context.Context, table Table) (map[string][]byte, error)
}

// A Store has one writer: the coordinator that opened it. Its methods may be
// called concurrently.
type Store interface {
	Reader
	// Write makes all of the changes or none, and returns once they are on
	// disk. After an error either may be so, but whichever a later call finds
	// is final, and writing again is harmless.
	Write(ctx context.Context, changes ...Change) error
	// Fault says why the store cannot be written to at the moment, as far as
	// that is known without asking it.
	Fault() error
	// Lost is closed once another coordinator has taken the store over, or some of
	// its data is gone. Nothing more can be written; it must be opened again.
	Lost() <-chan struct{}
	Close() error
}

// A Table is a set of keys, named by a plain word.
type Table string

// A Change sets a key, or deletes it if Value is empty.
type Change struct {
	Table Table
	Key   string
	Value []byte
}

var (
	// ErrNotFound means that a key has no value.
	ErrNotFound = errors.New("not in the store")
	// ErrAway marks a failure that may pass: the store is unreachable, starting or full.
	ErrAway = errors.New("the store is not available")
	// ErrInUse means that another coordinator has the store.
	ErrInUse = errors.New("another coordinator has this farm's store")
)
