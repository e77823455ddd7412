package store_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
)

// An opener opens the same data each time.
type opener func() (store.Store, error)

func onEachStore(t *testing.T, test func(*testing.T, opener)) {
	t.Parallel()
	t.Run("bbolt", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "farm.db")
		test(t, func() (store.Store, error) { return store.OpenBolt(path) })
	})
	t.Run("Redis", func(t *testing.T) {
		url := testenv.Redis(t)
		test(t, func() (store.Store, error) { return store.OpenRedis(t.Context(), url, store.RedisOptions{}) })
	})
}

func (open opener) must(t *testing.T) store.Store {
	t.Helper()
	s, err := open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func set(table store.Table, key, value string) store.Change {
	return store.Change{Table: table, Key: key, Value: []byte(value)}
}

func write(t *testing.T, s store.Store, changes ...store.Change) {
	t.Helper()
	if err := s.Write(t.Context(), changes...); err != nil {
		t.Fatal(err)
	}
}

// expect checks that the store is as the changes would leave it.
func expect(t *testing.T, s store.Store, changes ...store.Change) {
	t.Helper()
	for _, want := range changes {
		got, err := s.Get(t.Context(), want.Table, want.Key)
		if !bytes.Equal(got, want.Value) || errors.Is(err, store.ErrNotFound) != (len(want.Value) == 0) {
			t.Errorf("%s/%q is %.40q, %v; want %.40q", want.Table, want.Key, got, err, want.Value)
		}
	}
}

func TestOddKeysAndBinaryValuesSurviveReopening(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		keys := []string{"plain", "Plain", "a/b/", "two words", "é", "{tag}*", "\x00\xff\r\n", "007", "7", strings.Repeat("long", 200)}
		changes := []store.Change{set("large", "plain", strings.Repeat("\x00\x01\xfe\xff", 1<<18))}
		for _, key := range keys {
			changes = append(changes, set("odd", key, "\x00"+key))
		}
		first := open.must(t)
		write(t, first, changes...)
		if err := first.Close(); err != nil {
			t.Fatal(err)
		}

		second := open.must(t)
		expect(t, second, changes...)
		slices.Sort(keys)
		if got, err := second.Keys(t.Context(), "odd"); err != nil || !slices.Equal(got, keys) {
			t.Errorf("the keys are %q, %v; want %q", got, err, keys)
		}
	})
}

func TestChangesApplyInOrderAndEmptyOnesDelete(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		s := open.must(t)
		write(t, s)
		write(t, s, set("t", "gone", "1"), set("t", "back", "1"), set("other", "gone", "1"))
		write(t, s, store.Change{Table: "t", Key: "gone"}, set("t", "back", ""), set("t", "back", "2"), set("t", "never", ""))
		expect(t, s, set("t", "gone", ""), set("t", "back", "2"), set("t", "never", ""), set("other", "gone", "1"), set("absent", "k", ""))
		if keys, err := s.Keys(t.Context(), "absent"); err != nil || len(keys) > 0 {
			t.Errorf("a table that was never written has %q, %v", keys, err)
		}
	})
}

func TestNoReaderSeesHalfABatch(t *testing.T) {
	testenv.Slow(t)
	onEachStore(t, func(t *testing.T, open opener) {
		const batches = 50
		s := open.must(t)
		written := make(chan error, 1)
		go func() {
			var err error
			for i := uint16(1); i <= batches && err == nil; i++ {
				count := string(binary.BigEndian.AppendUint16(nil, i))
				err = s.Write(t.Context(), set("first", "count", count), set("last", "count", count))
			}
			written <- err
		}()
		for len(written) == 0 {
			first, _ := s.Get(t.Context(), "first", "count")
			if last, _ := s.Get(t.Context(), "last", "count"); bytes.Compare(last, first) < 0 {
				t.Errorf("batch %v has begun, but only %v has ended", first, last)
			}
		}
		if err := <-written; err != nil {
			t.Fatal(err)
		}
	})
}

func TestAFailedBatchChangesNothing(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		s := open.must(t)
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		if err := s.Write(ended, set("t", "a", "1"), set("u", "b", "1")); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want a cancellation", err)
		}
		expect(t, s, set("t", "a", ""), set("u", "b", ""))
	})
}

func TestASecondOpenerIsTurnedAwayUntilTheFirstCloses(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		first := open.must(t)
		if _, err := open(); !errors.Is(err, store.ErrInUse) {
			t.Fatalf("the second got %v, want ErrInUse", err)
		}
		write(t, first, set("t", "first", "1"))
		if err := first.Close(); err != nil {
			t.Fatal(err)
		}
		expect(t, open.must(t), set("t", "first", "1"))
	})
}

func TestASoundStoreHasNoFault(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		s := open.must(t)
		write(t, s, set("t", "k", "1"))
		if fault := s.Fault(); fault != nil {
			t.Errorf("got %v", fault)
		}
	})
}

func TestABoltFaultLastsUntilAWriteSucceeds(t *testing.T) {
	s := opener(func() (store.Store, error) { return store.OpenBolt(filepath.Join(t.TempDir(), "farm.db")) }).must(t)
	err := s.Write(t.Context(), set("t", strings.Repeat("too long", 1<<13), "1"))
	if err == nil || !errors.Is(s.Fault(), err) {
		t.Errorf("the write gave %v, and the fault is %v", err, s.Fault())
	}
	write(t, s, set("t", "k", "1"))
	if s.Fault() != nil {
		t.Errorf("the fault is still %v", s.Fault())
	}
}

func TestATruncatedBoltFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "farm.db")
	s, err := store.OpenBolt(path)
	if err != nil {
		t.Fatal(err)
	}
	write(t, s, set("answers", "long", strings.Repeat("R", 1<<20)))
	if err := errors.Join(s.Close(), os.Truncate(path, 1<<19)); err != nil {
		t.Fatal(err)
	}
	if _, err := store.OpenBolt(path); err == nil || !strings.Contains(err.Error(), path+": it is damaged (it is cut short") {
		t.Errorf("got %v", err)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
