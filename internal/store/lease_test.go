package store_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
)

const leaseKey = "{evofarm}:lease"

// A rig is a Redis with a store on it, whose link can be broken.
type rig struct {
	store.Store
	t      *testing.T
	server *testenv.RedisServer
	link   *testenv.Proxy
	admin  *redis.Client
}

func newRig(t *testing.T, args ...string) rig {
	t.Helper()
	t.Parallel()
	r := rig{t: t, server: testenv.StartRedis(t, args...)}
	r.link = testenv.NewProxy(t, r.server.Address)
	r.admin = redis.NewClient(&redis.Options{Addr: r.server.Address})
	t.Cleanup(func() { _ = r.admin.Close() })
	r.Store = opener(func() (store.Store, error) {
		return store.OpenRedis(t.Context(), r.link.Address, store.RedisOptions{Watched: []store.Table{"t"}})
	}).must(t)
	return r
}

// rival opens the same Redis by another way.
func (r rig) rival() (store.Store, error) {
	return store.OpenRedis(r.t.Context(), r.server.Address, store.RedisOptions{})
}

func (r rig) do(command ...any) {
	r.t.Helper()
	if err := r.admin.Do(r.t.Context(), command...).Err(); err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) leased() bool { return r.admin.Exists(r.t.Context(), leaseKey).Val() == 1 }

func (r rig) lost() bool {
	select {
	case <-r.Lost():
		return true
	default:
		return false
	}
}

// writeInVain makes a write that is held up on its way, and then mends the link.
func (r rig) writeInVain(change store.Change) {
	r.t.Helper()
	r.link.Hold()
	ctx, cancel := context.WithTimeout(r.t.Context(), 200*time.Millisecond)
	defer cancel()
	expectAway(r.t, r.Write(ctx, change), "does not answer")
	r.link.Mend()
}

// letLand returns once Redis has dealt with all that was held up.
func (r rig) letLand() {
	r.link.Release()
	// Redis reads every ready socket in each turn, so the second reply comes after them all.
	r.do("PING")
	r.do("PING")
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(40 * time.Second); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func expectAway(t *testing.T, err error, cause string) {
	t.Helper()
	if !errors.Is(err, store.ErrAway) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want ErrAway with %q", err, cause)
	}
}

func TestWhoeverWaitsLearnsWhoHasTheLease(t *testing.T) {
	r := newRig(t)
	host, _ := os.Hostname()
	want := fmt.Sprintf("process %d on %s", os.Getpid(), host)
	if _, err := r.rival(); !errors.Is(err, store.ErrInUse) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want ErrInUse with %q", err, want)
	}
}

func TestALeaseThatRanOutDeposesNobody(t *testing.T) {
	r := newRig(t)
	r.do("DEL", leaseKey)
	write(t, r, set("t", "k", "1"))
	eventually(t, "a renewal", r.leased)
	if r.lost() {
		t.Errorf("the store is lost: %v", r.Fault())
	}
}

func TestARivalTakesOverFromAHolderThatIsCutOff(t *testing.T) {
	testenv.Slow(t)
	r := newRig(t)
	write(t, r, set("t", "k", "first"))
	r.writeInVain(set("t", "k", "late"))
	r.link.Hold()
	eventually(t, "the lease to run out", func() bool { return !r.leased() })
	expectAway(t, r.Fault(), "does not answer")
	rival := opener(r.rival).must(t)
	write(t, rival, set("t", "k", "second"))

	r.letLand()
	eventually(t, "the holder to find out", r.lost)
	if err := r.Write(t.Context(), set("t", "k", "deposed")); !errors.Is(err, store.ErrInUse) || !errors.Is(r.Fault(), store.ErrInUse) {
		t.Errorf("got %v with the fault %v, want ErrInUse", err, r.Fault())
	}
	if err := r.Close(); err != nil || !r.leased() {
		t.Errorf("closing gave %v, or freed the rival's lease", err)
	}
	expect(t, rival, set("t", "k", "second"))
}

func TestALateWriteDoesNotUndoALaterOne(t *testing.T) {
	r := newRig(t)
	write(t, r, set("t", "k", "first"))
	r.writeInVain(set("t", "k", "late"))
	write(t, r, set("t", "k", "latest"))
	r.letLand()
	expect(t, r, set("t", "k", "latest"))
}

func TestALateWriteDoesNotChangeWhatWasRead(t *testing.T) {
	testenv.Slow(t)
	r := newRig(t)
	write(t, r, set("t", "k", "first"))
	r.writeInVain(set("t", "k", "late"))
	eventually(t, "a read", func() bool {
		_, err := r.Get(t.Context(), "t", "k")
		return err == nil
	})
	r.letLand()
	expect(t, r, set("t", "k", "first"))
}

func TestAStoreOutlastsARestartOfRedis(t *testing.T) {
	r := newRig(t)
	write(t, r, set("t", "k", "1"))
	r.link.Cut()
	r.server.Kill()
	_, err := r.Get(t.Context(), "t", "k")
	expectAway(t, err, r.link.Address)
	_, err = r.Keys(t.Context(), "t")
	expectAway(t, err, r.link.Address)
	expectAway(t, r.Write(t.Context(), set("t", "k", "2")), r.link.Address)
	expectAway(t, r.Fault(), r.link.Address)

	r.server.Restart()
	r.link.Mend()
	eventually(t, "the fault to pass", func() bool { return r.Fault() == nil })
	expect(t, r, set("t", "k", "1"))
}

func TestAStoreIsLostWithItsData(t *testing.T) {
	testenv.Slow(t)
	for name, command := range map[string][]any{
		"all of it":        {"FLUSHALL"},
		"one table":        {"DEL", "{evofarm}:t"},
		"its latest write": {"HINCRBY", "{evofarm}:writer", "writes", -1},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			write(t, r, set("t", "k", "1"))
			r.do(command...)
			eventually(t, "the store to find out", r.lost)
			expectAway(t, r.Write(t.Context(), set("t", "k", "2")), "lost data")
			if err := r.Close(); err != nil {
				t.Fatal(err)
			}
			write(t, opener(r.rival).must(t), set("t", "k", "3"))
		})
	}
}

func TestAFullRedisCanBeLeasedAndRead(t *testing.T) {
	r := newRig(t)
	write(t, r, set("t", "k", "1"))
	r.do("CONFIG", "SET", "maxmemory", 1)
	expectAway(t, r.Write(t.Context(), set("t", "k", ""), set("t", "other", "2")), "is full")
	r.do("DEL", leaseKey)
	eventually(t, "a renewal", r.leased)
	expectAway(t, r.Fault(), "is full")
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}

	rival := opener(r.rival).must(t)
	expect(t, rival, set("t", "k", "1"), set("t", "other", ""))
	expectAway(t, rival.Write(t.Context(), set("t", "k", "2")), "is full")
	r.do("CONFIG", "SET", "maxmemory", 0)
	write(t, rival, set("t", "k", "2"))
	if rival.Fault() != nil {
		t.Errorf("the fault is still %v", rival.Fault())
	}
}

func TestNothingWaitsForASilentRedisOnceItIsCancelled(t *testing.T) {
	t.Parallel()
	link := testenv.NewProxy(t, testenv.StartRedis(t).Address)
	s := opener(func() (store.Store, error) {
		return store.OpenRedis(t.Context(), link.Address+"?read_timeout=1h", store.RedisOptions{})
	}).must(t)
	write(t, s, set("t", "k", "1"))
	link.Hold()
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if err := s.Write(ctx, set("t", "k", "2")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	if err := s.Close(); err != nil {
		t.Error(err)
	}
}
