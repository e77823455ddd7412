package bests

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
)

// A Cause says why a file has a new snapshot.
type Cause int

// The causes.
const (
	// Loaded means that a stored revision has been read, or read again with another game.
	Loaded Cause = iota
	// Revised means that the file is new, or has another revision than before.
	Revised
	// Added means that the same file was added again, which forgives its failures.
	Added
	// Updated means that the file was removed, or that the same rules came from another package.
	Updated
	// Offered means that answers were judged and stored, or that the judge failed or recovered.
	Offered
	// Revoked means that answers were revoked, or let back in.
	Revoked
	// Restored means that a backup brought answers or revisions.
	Restored
)

// An Event tells of a file's new snapshot.
type Event struct {
	Cause Cause
	// Before is nil if the file was not loaded.
	Before, File *File
	// Unmoved names the parts of a Revised file that have the same problem and the same scores as Before.
	Unmoved []string
	// Answers has those that have just been judged for File, valid or not. It reads
	// one at a time, and may be used only until the subscriber returns.
	Answers iter.Seq[Answer]
}

// An Answer is a ledger's entry with its bytes.
type Answer struct {
	records.Entry
	Part string
	Data []byte

	// warnings are the judge's. cause is the error of which Fault is the text.
	warnings []string
	cause    error
	// judgeWorks means that the judge failed on this answer, but can score others.
	judgeWorks bool
	// took is the judge's time.
	took time.Duration
}

// Err is nil for a valid answer, games.ErrInvalid for an invalid one, and records.ErrJudge if the judge failed.
func (a Answer) Err() error { return a.cause }

// Subscribe has notify called after each change to a file, in order for that file.
// It is for start-up, before Load. notify may read from Bests, but not change it.
func (b *Bests) Subscribe(notify func(context.Context, Event)) {
	b.subscribers = append(b.subscribers, notify)
}

// publish runs a write, and only then shows the file's new snapshot and tells the subscribers.
// write and event.Answers may be nil.
func (b *Bests) publish(ctx context.Context, w *writer, event Event, write func() error) error {
	event.Before = w.current.Load()
	if event.Cause != Offered {
		event.File.versionTime = time.Now()
		if event.Before != nil {
			event.File.version = event.Before.version + 1
		}
	}
	if err := w.swap(event.File, write); err != nil {
		return err
	}
	if event.Before == nil {
		b.mu.Lock()
		b.writers[w.key] = w
		b.sorted = nil
		b.mu.Unlock()
	}
	b.retries.note(event)
	if event.Answers == nil {
		event.Answers = slices.Values([]Answer(nil))
	}
	for _, notify := range b.subscribers {
		notify(context.WithoutCancel(ctx), event)
	}
	return nil
}

func (w *writer) swap(next *File, write func() error) error {
	w.committing.Lock()
	defer w.committing.Unlock()
	if write != nil {
		if err := write(); err != nil {
			return err
		}
	}
	w.current.Store(next)
	return nil
}

// storedAnswers reads the answers that a file has, and that an earlier snapshot of its revision lacks.
func (b *Bests) storedAnswers(ctx context.Context, before, f *File) iter.Seq[Answer] {
	return func(yield func(Answer) bool) {
		for _, p := range f.Parts {
			var had map[string]bool
			if before != nil {
				had = before.Part(p.Name).Ledger.Hashes()
			}
			for _, e := range p.Ledger.Entries() {
				if had[e.Hash] {
					continue
				}
				// A subscriber only seeds the search, which can do without an answer that cannot be read.
				data, err := b.store.Answer(context.WithoutCancel(ctx), p.Ref, e.Hash)
				if err == nil && !yield(Answer{Entry: e, Part: p.Name, Data: data}) {
					return
				}
			}
		}
	}
}
