package coordinator

import (
	"context"
	"crypto/rand"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
)

// Schema is the replica.Schema of a coordinator's store.
type Schema struct {
	// Games are those that are compiled in.
	Games problemfile.Catalogue
}

// Tables is replica.Schema.Tables.
func (Schema) Tables() []replica.Table {
	return []replica.Table{
		{Name: farmTable},
		{Name: contentsTable, Noun: "game file", Immutable: true},
		{Name: gamesTable, Noun: "game"},
		{Name: answersTable, Noun: "answer", Immutable: true},
		{Name: sourcesTable, Noun: "problem file", Immutable: true},
		{Name: ledgersTable, Noun: "score"},
		{Name: filesTable, Noun: "problem"},
	}
}

// Uncopied is replica.Schema.Uncopied.
func (Schema) Uncopied() []store.Table { return []store.Table{populationsTable} }

// IDKey is replica.Schema.IDKey.
func (Schema) IDKey() replica.Key { return replica.Key{Table: farmTable, Name: farmKey} }

// ID is replica.Schema.ID.
func (Schema) ID(record []byte) (string, error) {
	farm, err := codec.Decode[farmRecord](storeFormat, record)
	return farm.ID, err
}

func newFarmID() string { return strings.ToLower(rand.Text()[:8]) }

// Reset closes a store, and puts a new, empty farm in the place of its own.
func Reset(ctx context.Context, stored *replica.Store) error {
	return stored.Reset(ctx, codec.Encode(storeFormat, farmRecord{ID: newFarmID()}))
}

// Check is replica.Schema.Check.
func (Schema) Check(key replica.Key, value []byte) (err error) {
	named := path.Base(key.Name)
	actual := named
	switch {
	case key.Table == answersTable || key.Table == contentsTable:
		var content []byte
		content, err = codec.Decode[[]byte](storeFormat, value)
		actual = hashOf(content)
	case key.Table == sourcesTable:
		var source sourceRecord
		source, err = codec.Decode[sourceRecord](storeFormat, value)
		actual = source.revisionID()
	case key.Table == ledgersTable:
		_, err = codec.Decode[ledger](storeFormat, value)
	case key.Table == filesTable:
		_, err = codec.Decode[fileRecord](storeFormat, value)
	case key.Table == gamesTable:
		_, err = codec.Decode[gameRecord](storeFormat, value)
	case key.Name == farmKey:
		_, err = codec.Decode[farmRecord](storeFormat, value)
	case key.Name == amendmentsKey:
		_, err = codec.Decode[[]configs.Amendment](storeFormat, value)
	}
	if err == nil && actual != named {
		return fmt.Errorf("%w %s: it does not match its hash", codec.ErrDamaged, storeFormat.Name)
	}
	return err
}

// decoded returns the zero value for a record that is missing or damaged.
func decoded[T any](record []byte) (value T) {
	if sound, err := codec.Decode[T](storeFormat, record); err == nil {
		return sound
	}
	return value
}

// Merge takes the later version of a record, and adds any best that only the
// earlier has. That happens if a second coordinator went on from a store that had lost it.
func (s Schema) Merge(key replica.Key, versions replica.Versions, merged map[replica.Key][]byte) []byte {
	later, earlier := versions.Store, versions.Replica
	if versions.ReplicaIsLater {
		later, earlier = earlier, later
	}
	switch key.Table {
	case ledgersTable:
		l := decoded[ledger](later)
		if best := decoded[ledger](earlier).best(); best != nil && !l.has(best.Hash) && !s.isBeaten(key, *best, l, merged) {
			// Unjudged makes the coordinator put the entries in order.
			l.RunnersUp = append(l.RunnersUp, *best)
			l.Unjudged = true
			return codec.Encode(storeFormat, l)
		}
	case filesTable:
		file := decoded[fileRecord](later)
		if lacking := revisionsWithAnswers(decoded[fileRecord](earlier), file, merged); len(lacking) > 0 {
			file.Revisions = slices.Concat(lacking, file.Revisions)
			return codec.Encode(storeFormat, file)
		}
	}
	return later
}

// isBeaten is false unless the game is known, and a ledger's best is as good as an entry.
func (s Schema) isBeaten(key replica.Key, e entry, by ledger, merged map[replica.Key][]byte) bool {
	if by.best() == nil || by.Unjudged {
		return false
	}
	name, _, _ := strings.Cut(key.Name, "/")
	var infos []games.Info
	if game, err := s.Games.Game(name); err == nil {
		infos = append(infos, game.Info())
	}
	// The key does not tell which package's rules the ledger has.
	for _, kept := range decoded[gameRecord](merged[replica.Key{Table: gamesTable, Name: name}]).Packages {
		if kept.Package.Manifest.HasRules() {
			infos = append(infos, kept.Info)
		}
	}
	return len(infos) > 0 && !slices.ContainsFunc(infos, func(info games.Info) bool { return info.Direction.Better(e.Score, by.best().Score) })
}

// revisionsWithAnswers lists the revisions of a file that have a best, and that another version lacks.
func revisionsWithAnswers(file, other fileRecord, merged map[replica.Key][]byte) []revisionRecord {
	return slices.DeleteFunc(file.Revisions, func(revision revisionRecord) bool {
		return other.has(revision.ID) || !slices.ContainsFunc(revision.Parts, func(part string) bool {
			key := replica.Key{Table: ledgersTable, Name: ledgerKey(fileKey{file.Game, file.Name}.ref(revision.ID, part))}
			l := decoded[ledger](merged[key])
			return len(l.History)+len(l.RunnersUp) > 0 || slices.ContainsFunc(l.Rejects, entry.mayBeBest)
		})
	})
}

// WithoutCode is replica.Schema.WithoutCode.
func (Schema) WithoutCode(key replica.Key, copied, stored []byte) []byte {
	if key.Table != gamesTable {
		return copied
	}
	game := decoded[gameRecord](copied)
	game.Packages = decoded[gameRecord](stored).Packages
	return codec.Encode(storeFormat, game)
}

// Needs is replica.Schema.Needs.
func (Schema) Needs(key replica.Key, record []byte) (needed []replica.Key) {
	need := func(table store.Table, name string) { needed = append(needed, replica.Key{Table: table, Name: name}) }
	switch key.Table {
	case ledgersTable:
		for _, e := range decoded[ledger](record).entries() {
			need(answersTable, key.Name+"/"+e.Hash)
		}
	case filesTable:
		file := decoded[fileRecord](record)
		for _, revision := range file.Revisions {
			for _, part := range revision.Parts {
				ref := fileKey{file.Game, file.Name}.ref(revision.ID, part)
				need(sourcesTable, sourceKey(ref))
				need(ledgersTable, ledgerKey(ref))
			}
		}
	case gamesTable:
		for _, kept := range decoded[gameRecord](record).Packages {
			for _, file := range kept.Package.Files {
				need(contentsTable, file.Hash)
			}
		}
	}
	return needed
}

// Without is replica.Schema.Without. A file's record stays as it is, so that its
// answers are found when the file is added again.
func (Schema) Without(key replica.Key, record []byte, gone map[replica.Key]bool) []byte {
	switch key.Table {
	case ledgersTable:
		isGone := func(e entry) bool { return gone[replica.Key{Table: answersTable, Name: key.Name + "/" + e.Hash}] }
		l := decoded[ledger](record)
		l.Unjudged = l.Unjudged || l.best() != nil && isGone(*l.best())
		l.History = slices.DeleteFunc(l.History, isGone)
		l.RunnersUp = slices.DeleteFunc(l.RunnersUp, isGone)
		l.Rejects = slices.DeleteFunc(l.Rejects, isGone)
		return codec.Encode(storeFormat, l)
	case gamesTable:
		// All go, or an earlier package would come into force.
		game := decoded[gameRecord](record)
		game.Packages = nil
		return codec.Encode(storeFormat, game)
	}
	return record
}
