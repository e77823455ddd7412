package replica_test

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
)

// toySchema has immutable texts, and records that may name a text as "text:NAME".
type toySchema struct{}

const (
	texts   store.Table = "texts"
	records store.Table = "records"
	scratch store.Table = "scratch"
)

func (toySchema) Tables() []replica.Table {
	return []replica.Table{{Name: texts, Noun: "text", Immutable: true}, {Name: records, Noun: "record"}}
}
func (toySchema) Uncopied() []store.Table          { return []store.Table{scratch} }
func (toySchema) IDKey() replica.Key               { return replica.Key{Table: records, Name: "id"} }
func (toySchema) ID(record []byte) (string, error) { return string(record), nil }

func (toySchema) Check(_ replica.Key, value []byte) error {
	if string(value) == "damaged" {
		return codec.ErrDamaged
	}
	return nil
}

func (toySchema) Merge(_ replica.Key, versions replica.Versions, _ map[replica.Key][]byte) []byte {
	if versions.ReplicaIsLater {
		return versions.Replica
	}
	return versions.Store
}

func (toySchema) WithoutCode(_ replica.Key, copied, _ []byte) []byte { return copied }

func (toySchema) Needs(_ replica.Key, record []byte) []replica.Key {
	if name, ok := strings.CutPrefix(string(record), "text:"); ok {
		return []replica.Key{{Table: texts, Name: name}}
	}
	return nil
}

func (toySchema) Without(replica.Key, []byte, map[replica.Key]bool) []byte { return []byte("no text") }

type opener func(context.Context) (store.Store, error)

func boltIn(folder string) opener {
	return func(context.Context) (store.Store, error) { return store.OpenBolt(filepath.Join(folder, "farm.db")) }
}

// open keeps the replica within a folder.
func open(tb testing.TB, folder string, primary opener) *replica.Store {
	tb.Helper()
	replicas := replica.Folder{Path: filepath.Join(folder, "replica"), Schema: toySchema{}, Log: slog.New(slog.DiscardHandler)}
	s, err := replicas.Open(tb.Context(), replica.Embedded, primary)
	check(tb, err)
	tb.Cleanup(func() { check(tb, s.Close()) })
	check(tb, s.Write(tb.Context(), set(records, "id", "toy")))
	return s
}

func set(table store.Table, key, value string) store.Change {
	return store.Change{Table: table, Key: key, Value: []byte(value)}
}

// expect takes an empty value for a missing key.
func expect(t *testing.T, from store.Reader, wanted ...store.Change) {
	t.Helper()
	for _, want := range wanted {
		got, err := from.Get(t.Context(), want.Table, want.Key)
		if err != nil && !errors.Is(err, store.ErrNotFound) || string(got) != string(want.Value) {
			t.Errorf("%s/%s is %q (%v), want %q", want.Table, want.Key, got, err, want.Value)
		}
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
