package coordinator

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/population"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// storeFormat is the encoding of every value in the store. The names of the
// records' fields are a part of it.
var storeFormat = codec.Format{Name: "stored data", Version: 1}

// The tables, each with its keys and values.
const (
	farmTable        store.Table = "farm"        // farmKey: farmRecord; amendmentsKey: []configs.Amendment
	filesTable       store.Table = "files"       // game/name: fileRecord
	sourcesTable     store.Table = "sources"     // game/name/revision: sourceRecord
	ledgersTable     store.Table = "ledgers"     // game/name/revision/part: ledger
	answersTable     store.Table = "answers"     // game/name/revision/part/hash: the answer's bytes
	populationsTable store.Table = "populations" // game/name/part: populationRecord

	farmKey       = "id"
	amendmentsKey = "amendments"
)

type farmRecord struct{ ID string }

type fileRecord struct {
	Game, Name string
	Removed    bool
	// Watched is the hash of the version last taken from a watched folder.
	Watched string
	// Revisions are those that are kept, the current one last.
	Revisions []revisionRecord
}

type revisionRecord struct {
	ID    string
	Parts []string
}

func (r fileRecord) current() revisionRecord { return r.Revisions[len(r.Revisions)-1] }

type sourceRecord struct {
	File    games.File
	Options games.Options
	Rules   int
}

// revisionID covers all that can change a score. It is a part of the stored
// format, so it escapes all but ASCII: what %q leaves alone grows with Unicode.
func (s sourceRecord) revisionID() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %+q\n", s.Rules, s.Options)
	hash.Write(s.File.Data)
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}

// under returns the source for other rules, which may have other options.
func (s sourceRecord) under(game games.Info) sourceRecord {
	options := games.Options{}
	for _, option := range game.Options {
		value, stored := s.Options[option.Name]
		if !stored {
			value = option.Default
		}
		options[option.Name] = value
	}
	return sourceRecord{File: s.File, Options: options, Rules: game.Rules}
}

// A populationRecord is all that the search has learnt about a problem beside
// its bests. It is saved every few seconds, so a crash loses a little of it.
type populationRecord struct {
	Revision string
	Members  population.Population
	// Work is by strategy.
	Work map[string]Work
	// Copies counts the extra copies earned, by event.
	Copies map[string]int64
	// Parents counts the members drawn for jobs, and ParentsMet does so by event.
	Parents    int64
	ParentsMet map[string]int64
	// Leads are replaced whole, as Members are.
	Leads []lead
	// Memories are by strategy.
	Memories map[string]memory `cbor:",omitempty"`
	// Runs are by solver.
	Runs map[string]pastRun `cbor:",omitempty"`
}

// clone returns a record whose maps are its own, and never nil.
func (r populationRecord) clone() populationRecord {
	r.Work, r.Copies, r.ParentsMet = cloneMap(r.Work), cloneMap(r.Copies), cloneMap(r.ParentsMet)
	r.Memories, r.Runs = cloneMap(r.Memories), cloneMap(r.Runs)
	return r
}

func cloneMap[Value any](original map[string]Value) map[string]Value {
	return maps.Collect(maps.All(original))
}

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
