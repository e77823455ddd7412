package records

import (
	"context"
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
		{Name: FarmTable},
		{Name: ContentsTable, Noun: "game file", Immutable: true},
		{Name: GamesTable, Noun: "game"},
		{Name: AnswersTable, Noun: "answer", Immutable: true},
		{Name: SourcesTable, Noun: "problem file", Immutable: true},
		{Name: LedgersTable, Noun: "score"},
		{Name: FilesTable, Noun: "problem"},
		{Name: SubmissionsTable, Noun: "submission record"},
	}
}

// Uncopied is replica.Schema.Uncopied.
func (Schema) Uncopied() []store.Table {
	return []store.Table{PopulationsTable, MembersTable, RunsTable, StudiesTable}
}

// IDKey is replica.Schema.IDKey.
func (Schema) IDKey() replica.Key { return replica.Key{Table: FarmTable, Name: idKey} }

// ID is replica.Schema.ID.
func (Schema) ID(record []byte) (string, error) {
	farm, err := codec.Decode[Farm](format, record)
	return farm.ID, err
}

// Reset closes a store, and puts a new, empty farm in the place of its own.
func Reset(ctx context.Context, stored *replica.Store) error {
	return stored.Reset(ctx, codec.Encode(format, NewFarm()))
}

// Check is replica.Schema.Check.
func (Schema) Check(key replica.Key, value []byte) (err error) {
	named := path.Base(key.Name)
	actual := named
	switch {
	case key.Table == AnswersTable || key.Table == ContentsTable:
		var content []byte
		content, err = codec.Decode[[]byte](format, value)
		actual = Hash(content)
	case key.Table == SourcesTable:
		var source Source
		source, err = codec.Decode[Source](format, value)
		actual = source.RevisionID()
	case key.Table == LedgersTable:
		_, err = codec.Decode[Ledger](format, value)
	case key.Table == FilesTable:
		_, err = codec.Decode[File](format, value)
	case key.Table == GamesTable:
		_, err = codec.Decode[Game](format, value)
	case key.Table == SubmissionsTable:
		_, err = codec.Decode[Submissions](format, value)
	case key.Name == idKey:
		_, err = codec.Decode[Farm](format, value)
	case key.Name == amendmentsKey:
		_, err = codec.Decode[[]configs.Amendment](format, value)
	}
	if err == nil && actual != named {
		return fmt.Errorf("%w %s: it does not match its hash", codec.ErrDamaged, format.Name)
	}
	return err
}

// decoded returns the zero value for a record that is missing or damaged.
func decoded[T any](record []byte) (value T) {
	if sound, err := codec.Decode[T](format, record); err == nil {
		return sound
	}
	return value
}

// Merge takes the later version of a record, and adds any best or revocation that only the
// earlier has. That happens if a second coordinator went on from a store that had lost it.
func (s Schema) Merge(key replica.Key, versions replica.Versions, merged map[replica.Key][]byte) []byte {
	later, earlier := versions.Store, versions.Replica
	if versions.ReplicaIsLater {
		later, earlier = earlier, later
	}
	switch key.Table {
	case LedgersTable:
		if l, grew := s.withBestsOf(key, decoded[Ledger](later), decoded[Ledger](earlier), merged); grew {
			return codec.Encode(format, l)
		}
	case GamesTable:
		game := decoded[Game](later)
		if both := game.WithRevocationsOf(decoded[Game](earlier)); !both.HasSameRevocations(game) {
			return codec.Encode(format, both)
		}
	case FilesTable:
		file := decoded[File](later)
		if lacking := revisionsWithAnswers(decoded[File](earlier), file, merged); len(lacking) > 0 {
			file.Revisions = slices.Concat(lacking, file.Revisions)
			return codec.Encode(format, file)
		}
	}
	return later
}

// withBestsOf gives a ledger the best of another, and what an undo or the judge could make its best.
func (s Schema) withBestsOf(key replica.Key, l, other Ledger, merged map[replica.Key][]byte) (_ Ledger, grew bool) {
	if best := other.Best(); best != nil && !l.Has(best.Hash) && !s.isBeaten(key, *best, l, merged) {
		// Unjudged makes the coordinator put the entries in order.
		l.RunnersUp = append(l.RunnersUp, *best)
		l.Unjudged = true
		grew = true
	}
	for _, e := range other.Rejects {
		if e.MayBeBest() && !l.Has(e.Hash) {
			l.Rejects = append(l.Rejects, e)
			grew = true
		}
	}
	return l, grew
}

// isBeaten is false unless the game is known, and a ledger's best is as good as an entry.
func (s Schema) isBeaten(key replica.Key, e Entry, by Ledger, merged map[replica.Key][]byte) bool {
	if by.Best() == nil || by.Unjudged {
		return false
	}
	name, _, _ := strings.Cut(key.Name, "/")
	var infos []games.Info
	if game, err := s.Games.Game(name); err == nil {
		infos = append(infos, game.Info())
	}
	// The key does not tell which package's rules the ledger has.
	for _, kept := range decoded[Game](merged[replica.Key{Table: GamesTable, Name: name}]).Packages {
		if kept.Package.Manifest.HasRules() {
			infos = append(infos, kept.Info)
		}
	}
	return len(infos) > 0 && !slices.ContainsFunc(infos, func(info games.Info) bool { return info.Direction.Better(e.Score, by.Best().Score) })
}

// revisionsWithAnswers lists the revisions of a file that have a best, and that another version lacks.
func revisionsWithAnswers(file, other File, merged map[replica.Key][]byte) []Revision {
	return slices.DeleteFunc(file.Revisions, func(revision Revision) bool {
		return other.Has(revision.ID) || !slices.ContainsFunc(revision.Parts, func(part string) bool {
			key := replica.Key{Table: LedgersTable, Name: ledgerKey(file.Key().Ref(revision.ID, part))}
			l := decoded[Ledger](merged[key])
			return len(l.History)+len(l.RunnersUp) > 0 || slices.ContainsFunc(l.Rejects, Entry.MayBeBest)
		})
	})
}

// WithoutCode is replica.Schema.WithoutCode.
func (Schema) WithoutCode(key replica.Key, copied, stored []byte) []byte {
	if key.Table != GamesTable {
		return copied
	}
	game := decoded[Game](copied)
	game.Packages = decoded[Game](stored).Packages
	return codec.Encode(format, game)
}

// Needs is replica.Schema.Needs.
func (Schema) Needs(key replica.Key, record []byte) (needed []replica.Key) {
	need := func(table store.Table, name string) { needed = append(needed, replica.Key{Table: table, Name: name}) }
	switch key.Table {
	case LedgersTable:
		for _, e := range decoded[Ledger](record).Entries() {
			need(AnswersTable, key.Name+"/"+e.Hash)
		}
	case FilesTable:
		file := decoded[File](record)
		for _, revision := range file.Revisions {
			for _, part := range revision.Parts {
				ref := file.Key().Ref(revision.ID, part)
				need(SourcesTable, sourceKey(file.Key(), revision.ID))
				need(LedgersTable, ledgerKey(ref))
			}
		}
	case GamesTable:
		for _, kept := range decoded[Game](record).Packages {
			for _, file := range kept.Package.Files {
				need(ContentsTable, file.Hash)
			}
		}
	}
	return needed
}

// Without is replica.Schema.Without. A file's record stays as it is, so that its
// answers are found when the file is added again.
func (Schema) Without(key replica.Key, record []byte, gone map[replica.Key]bool) []byte {
	switch key.Table {
	case LedgersTable:
		isGone := func(e Entry) bool { return gone[replica.Key{Table: AnswersTable, Name: key.Name + "/" + e.Hash}] }
		l := decoded[Ledger](record)
		l.Unjudged = l.Unjudged || l.Best() != nil && isGone(*l.Best())
		l.History = slices.DeleteFunc(l.History, isGone)
		l.RunnersUp = slices.DeleteFunc(l.RunnersUp, isGone)
		l.Rejects = slices.DeleteFunc(l.Rejects, isGone)
		return codec.Encode(format, l)
	case GamesTable:
		// All go, or an earlier package would come into force.
		game := decoded[Game](record)
		game.Packages = nil
		return codec.Encode(format, game)
	}
	return record
}
