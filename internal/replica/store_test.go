package replica_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
)

// A rig is a Store whose primary can be held up, or made to lose its replies.
type rig struct {
	*replica.Store
	t       *testing.T
	folder  string
	primary *faultyStore
}

type faultyStore struct {
	store.Store
	// replies, unless it is nil, gives the result of each write, after the write has landed.
	replies chan error
	writes  int
}

func (f *faultyStore) Write(ctx context.Context, changes ...store.Change) error {
	f.writes++
	if err := f.Store.Write(ctx, changes...); err != nil || f.replies == nil {
		return err
	}
	select {
	case err := <-f.replies:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func withRig(t *testing.T, test func(t *testing.T, r rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := rig{t: t, folder: t.TempDir(), primary: &faultyStore{}}
		r.Store = open(t, r.folder, func(ctx context.Context) (_ store.Store, err error) {
			r.primary.Store, err = boltIn(r.folder)(ctx)
			return r.primary, err
		})
		synctest.Wait()
		r.primary.replies = make(chan error)
		r.primary.writes = 0
		test(t, r)
	})
}

// start returns once a write is under way or in the queue.
func (r rig) start(ctx context.Context, changes ...store.Change) <-chan error {
	result := make(chan error, 1)
	go func() { result <- r.Write(ctx, changes...) }()
	synctest.Wait()
	return result
}

// expectEverywhere checks the Store, and then each of the two files alone.
func (r rig) expectEverywhere(wanted ...store.Change) {
	r.t.Helper()
	synctest.Wait()
	expect(r.t, r, wanted...)
	check(r.t, r.Close())
	files, err := filepath.Glob(filepath.Join(r.folder, "replica", "*.db"))
	check(r.t, err)
	for _, path := range []string{files[0], filepath.Join(r.folder, "farm.db")} {
		file, err := store.OpenBolt(path)
		check(r.t, err)
		expect(r.t, file, wanted...)
		check(r.t, file.Close())
	}
}

func expectError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestConcurrentWritesShareOneCommit(t *testing.T) {
	withRig(t, func(t *testing.T, r rig) {
		var changes []store.Change
		var results []<-chan error
		for i := range 50 {
			changes = append(changes, set(records, strconv.Itoa(i), "value"))
			results = append(results, r.start(t.Context(), changes[i]))
		}
		if slices.ContainsFunc(results, func(result <-chan error) bool { return len(result) > 0 }) {
			t.Error("a write was acknowledged before the store had replied")
		}
		close(r.primary.replies)
		for _, result := range results {
			check(t, <-result)
		}
		if r.primary.writes != 2 {
			t.Errorf("the store took %d writes, want the first and one for all others", r.primary.writes)
		}
		r.expectEverywhere(changes...)
	})
}

func TestAWriteThatFailedButLandedNeverTakesEffect(t *testing.T) {
	withRig(t, func(t *testing.T, r rig) {
		first := r.start(t.Context(), set(records, "kept", "old"), set(texts, "a", "text"))
		r.primary.replies <- nil
		check(t, <-first)
		failing := []store.Change{set(records, "kept", "new"), set(records, "added", "new"), set(texts, "a", "")}
		failed := r.start(t.Context(), failing...)
		expect(t, r.primary, failing...)
		r.primary.replies <- store.ErrAway
		expectError(t, <-failed, store.ErrAway)
		before := []store.Change{set(records, "kept", "old"), set(records, "added", ""), set(texts, "a", "text")}
		expect(t, r, before...)
		close(r.primary.replies)
		check(t, r.Write(t.Context(), set(records, "later", "1")))
		r.expectEverywhere(before...)
	})
}

func TestACallerWhoGivesUpHarmsNoOther(t *testing.T) {
	withRig(t, func(t *testing.T, r rig) {
		first := r.start(t.Context(), set(records, "first", "1"))
		queuedCtx, cancelQueued := context.WithCancel(t.Context())
		sentCtx, cancelSent := context.WithCancel(t.Context())
		queued := r.start(queuedCtx, set(records, "queued", "1"))
		patient := r.start(t.Context(), set(records, "shared", "patient"))
		sent := r.start(sentCtx, set(records, "shared", "given up"), set(records, "sent", "1"))
		cancelQueued()
		expectError(t, <-queued, context.Canceled)
		r.primary.replies <- nil
		check(t, <-first)
		synctest.Wait()
		expect(t, r.primary, set(records, "sent", "1"))
		cancelSent()
		expectError(t, <-sent, context.Canceled)
		close(r.primary.replies)
		check(t, <-patient)
		r.expectEverywhere(set(records, "shared", "patient"), set(records, "queued", ""), set(records, "sent", ""))
	})
}

func TestAWriteThatIsRefusedHarmsNoOther(t *testing.T) {
	withRig(t, func(t *testing.T, r rig) {
		first := r.start(t.Context(), set(records, "first", "1"))
		before := r.start(t.Context(), set(records, "before", "1"))
		refused := r.start(t.Context(), set(records, "refused", "1"), set(records, strings.Repeat("k", 1<<16), "1"))
		after := r.start(t.Context(), set(records, "after", "1"))
		close(r.primary.replies)
		check(t, errors.Join(<-first, <-before, <-after))
		if <-refused == nil {
			t.Error("a key that is too long was stored")
		}
		r.expectEverywhere(set(records, "before", "1"), set(records, "refused", ""), set(records, "after", "1"))
	})
}

func TestClosingEndsTheWritesThatWait(t *testing.T) {
	withRig(t, func(t *testing.T, r rig) {
		sent := r.start(t.Context(), set(records, "sent", "1"))
		queued := r.start(t.Context(), set(records, "queued", "1"))
		check(t, r.Close())
		for _, err := range []error{<-sent, <-queued} {
			if err == nil || !strings.Contains(err.Error(), "closed") {
				t.Errorf("got %v, want that the store is closed", err)
			}
		}
	})
}

func TestALaterWriteWinsOverAStampFromAClockThatWasAhead(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "farm.db")
	bolt, err := store.OpenBolt(path)
	check(t, err)
	ahead := codec.Encode(codec.Format{Version: 1}, time.Now().Add(time.Hour).UnixNano())
	check(t, bolt.Write(t.Context(), set(records, "id", "toy"), set(records, "k", "old"), set("stamps", "records/k", string(ahead))))
	check(t, bolt.Close())
	snapshot, err := os.ReadFile(path)
	check(t, err)

	s := open(t, folder, boltIn(folder))
	check(t, s.Write(t.Context(), set(records, "k", "new")))
	check(t, s.Close())
	check(t, os.WriteFile(path, snapshot, 0o600))
	expect(t, open(t, folder, boltIn(folder)).Primary(), set(records, "k", "new"))
}

func TestEitherCopyIsMadeAnewFromTheOther(t *testing.T) {
	for _, lost := range []string{"farm.db", "replica"} {
		folder := t.TempDir()
		s := open(t, folder, boltIn(folder))
		changes := []store.Change{set(texts, "a", "text"), set(records, "k", "text:a")}
		check(t, s.Write(t.Context(), changes...))
		check(t, s.Close())
		check(t, os.RemoveAll(filepath.Join(folder, lost)))

		s = open(t, folder, boltIn(folder))
		expect(t, s, changes...)
		expect(t, s.Primary(), changes...)
		all, err := s.All(t.Context(), records)
		check(t, err)
		if names := slices.Sorted(maps.Keys(all)); !slices.Equal(names, []string{"id", "k"}) {
			t.Errorf("without %s, the records are %q", lost, names)
		}
		if repaired := len(s.Repairs()) > 0; repaired != (lost == "farm.db") {
			t.Errorf("without %s, the repairs are %v", lost, s.Repairs())
		}
	}
}
