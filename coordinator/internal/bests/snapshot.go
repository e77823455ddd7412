package bests

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/wire"
)

// A File is a problem file's current revision and its answers, at one moment. It never changes.
type File struct {
	Key    records.FileKey
	Record records.File
	Game   games.Game
	Loaded *problemfile.Loaded
	// Unloadable says why Game is only a stub, and is empty if it is the real one.
	Unloadable api.Rest
	Parts      []*Part
	// Score combines the bests of the parts. It is nil until they give one.
	Score *int64

	// version rises with every change but an offer's, since any such may change a verdict.
	version uint64
	// versionTime is when the file got that version.
	versionTime time.Time
}

// A Part is one problem of a File. It never changes.
type Part struct {
	Ref  wire.Ref
	Info games.Info
	problemfile.Part
	Ledger records.Ledger

	// judgeFailures counts the offers in a row on which the judge failed.
	judgeFailures int
}

// Revision is the ID of the current revision.
func (f *File) Revision() string { return f.Record.Current().ID }

// Part returns the named part, or nil.
func (f *File) Part(name string) *Part {
	if i := slices.IndexFunc(f.Parts, func(p *Part) bool { return p.Name == name }); i >= 0 {
		return f.Parts[i]
	}
	return nil
}

// FindPart is Part with an error for a user.
func (f *File) FindPart(name string) (*Part, error) {
	if p := f.Part(name); p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("%w: %s has no part %q", api.ErrUnknownProblem, f.Key.Name, name)
}

// ShownScore is Score as users see it. It is nil for a nil File.
func (f *File) ShownScore() *json.Number {
	if f == nil {
		return nil
	}
	return api.Number(f.Loaded.Info, f.Score)
}

// withParts returns a copy in which some parts take the place of those with their names.
func (f *File) withParts(parts ...*Part) *File {
	next := *f
	next.Parts = slices.Clone(f.Parts)
	scores := map[string]int64{}
	for i, p := range next.Parts {
		if j := slices.IndexFunc(parts, func(other *Part) bool { return other.Name == p.Name }); j >= 0 {
			next.Parts[i] = parts[j]
		}
		if best := next.Parts[i].Best(); best != nil {
			scores[p.Name] = best.Score
		}
	}
	next.Score = f.Loaded.Combine(scores)
	return &next
}

func (p *Part) withLedger(ledger records.Ledger) *Part {
	next := *p
	next.Ledger = ledger
	return &next
}

// Best returns nil if the part is unsolved.
func (p *Part) Best() *records.Entry { return p.Ledger.Best() }

// BeatenBy reports whether a score would be a new best.
func (p *Part) BeatenBy(score int64) bool {
	return p.Best() == nil || p.Info.Direction.Better(score, p.Best().Score)
}

// loadFile reads a source with its game. The result has no record and no answers yet.
func loadFile(ctx context.Context, game games.Game, key records.FileKey, source records.Source) (*File, error) {
	loaded, err := problemfile.Load(ctx, game, source.File, source.Options)
	if err != nil {
		return nil, err
	}
	f := &File{Key: key, Game: game, Loaded: loaded}
	revision := source.RevisionID()
	for _, part := range loaded.Parts {
		f.Parts = append(f.Parts, &Part{Ref: key.Ref(revision, part.Name), Info: loaded.Info, Part: part})
	}
	return f, nil
}

// File returns nil if no such file is loaded.
func (b *Bests) File(key records.FileKey) *File {
	if w := b.writerOf(key); w != nil {
		return w.current.Load()
	}
	return nil
}

// Files lists the loaded files, in natural order.
func (b *Bests) Files() []*File {
	writers := b.sortedWriters()
	files := make([]*File, len(writers))
	for i, w := range writers {
		files[i] = w.current.Load()
	}
	return files
}

// LookUp finds the file that a user names as NAME or GAME/NAME.
func (b *Bests) LookUp(name string) (*File, error) {
	name = norm.NFC.String(name)
	if game, name, qualified := strings.Cut(name, "/"); qualified {
		if f := b.File(records.FileKey{Game: game, Name: name}); f != nil {
			return f, nil
		}
	}
	var found *File
	for _, info := range b.registry.State().Games.Infos() {
		f := b.File(records.FileKey{Game: info.Name, Name: name})
		if f == nil {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("%w %q: say %s or %s", api.ErrUnknownProblem, name, found.Key, f.Key)
		}
		found = f
	}
	if found == nil {
		return nil, fmt.Errorf("%w %q: status lists the farm's problems", api.ErrUnknownProblem, name)
	}
	return found, nil
}

// Read calls read with a loaded file's snapshot. An answer of the snapshot may be
// beaten and erased before it is read; read is then called again with a newer one.
func (b *Bests) Read(key records.FileKey, read func(*File) error) error {
	w := b.writerOf(key)
	for {
		f := w.current.Load()
		err := read(f)
		if !errors.Is(err, records.ErrNotFound) {
			return err
		}
		w.committing.Lock()
		latest := w.current.Load()
		w.committing.Unlock()
		if latest == f {
			return err
		}
	}
}

// ReadBests returns a loaded file's snapshot, and the best answer to each of its solved parts.
func (b *Bests) ReadBests(ctx context.Context, key records.FileKey) (f *File, answers map[string][]byte, err error) {
	err = b.Read(key, func(latest *File) (err error) {
		f = latest
		answers = map[string][]byte{}
		for _, p := range f.Parts {
			if p.Best() == nil {
				continue
			}
			if answers[p.Name], err = b.store.Answer(ctx, p.Ref, p.Best().Hash); err != nil {
				return err
			}
		}
		return nil
	})
	return f, answers, err
}
