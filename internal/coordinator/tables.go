package coordinator

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// storeFormat is the encoding of every value in the store.
var storeFormat = codec.Format{Name: "stored data", Version: 1}

// The tables, each with its keys and values.
const (
	farmTable        store.Table = "farm"        // farmKey: farmRecord; amendmentsKey: []configs.Amendment
	filesTable       store.Table = "files"       // game/name: fileRecord
	sourcesTable     store.Table = "sources"     // game/name/revision: sourceRecord
	ledgersTable     store.Table = "ledgers"     // game/name/revision/part: ledger
	answersTable     store.Table = "answers"     // game/name/revision/part/hash: the answer's bytes
	populationsTable store.Table = "populations" // game/name/part: populationRecord
	gamesTable       store.Table = "games"       // game: gameRecord
	contentsTable    store.Table = "contents"    // hash: the bytes of a package's file

	farmKey       = "id"
	amendmentsKey = "amendments"
)

type fileKey struct{ game, name string }

func (k fileKey) String() string { return k.game + "/" + k.name }

func (k fileKey) ref(revision, part string) wire.Ref {
	return wire.Ref{Game: k.game, Name: k.name, Revision: revision, Part: part}
}

func fileKeyOf(ref wire.Ref) fileKey             { return fileKey{ref.Game, ref.Name} }
func sourceKey(ref wire.Ref) string              { return fileKeyOf(ref).String() + "/" + ref.Revision }
func ledgerKey(ref wire.Ref) string              { return sourceKey(ref) + "/" + ref.Part }
func answerKey(ref wire.Ref, hash string) string { return ledgerKey(ref) + "/" + hash }
func populationKey(ref wire.Ref) string          { return fileKeyOf(ref).String() + "/" + ref.Part }

func hashOf(answer []byte) string { return fmt.Sprintf("%x", sha256.Sum256(answer)) }

func read[T any](ctx context.Context, from store.Store, table store.Table, key string) (value T, err error) {
	data, err := from.Get(ctx, table, key)
	if err == nil {
		value, err = codec.Decode[T](storeFormat, data)
	}
	if err != nil {
		err = fmt.Errorf("reading %s/%s: %w", table, key, err)
	}
	return value, err
}

func put[T any](table store.Table, key string, value T) store.Change {
	return store.Change{Table: table, Key: key, Value: codec.Encode(storeFormat, value)}
}

func erase(table store.Table, key string) store.Change {
	return store.Change{Table: table, Key: key}
}

func ignoreNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}
