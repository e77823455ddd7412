package store_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestOpeningSaysWhatIsWrongAndHidesThePassword(t *testing.T) {
	t.Parallel()
	absent := testenv.FreeAddress(t)
	guarded := testenv.StartRedis(t, "--requirepass", "secret").Address
	// This one quotes the password, in its complaint about an unknown command.
	quoting := testenv.StartRedis(t, "--rename-command", "HELLO", "", "--rename-command", "AUTH", "").Address
	for _, c := range []struct {
		url, want string
		passing   bool
	}{
		{"redis://:secret@" + absent + "/first", store.ErrAddress.Error(), false},
		{"http://:secret@" + absent, store.ErrAddress.Error(), false},
		{"redis://secret#1@" + absent, store.ErrAddress.Error(), false},
		{"redis://:secret@" + absent, absent + " cannot be reached", true},
		{"redis://" + guarded, "wants a password", false},
		{"redis://:secret2@" + guarded, "refuses the user name or password", false},
		{"redis://:secret@" + guarded + "/99", "no database of that number", false},
		{"redis://:secret@" + quoting, "unknown command", false},
	} {
		_, err := store.OpenRedis(t.Context(), c.url, store.RedisOptions{})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") || errors.Is(err, store.ErrAway) != c.passing {
			t.Errorf("%s: got %v, want %q, no password, and ErrAway to be %t", c.url, err, c.want, c.passing)
		}
	}
}

func TestSentinelAndClusterAreRefusedByName(t *testing.T) {
	t.Parallel()
	_, busPort, _ := strings.Cut(testenv.FreeAddress(t), ":")
	node := testenv.StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", busPort).Address
	sentinel := testenv.StartSentinel(t).Address
	for url, want := range map[string]string{
		node: "Redis Cluster", node + "/1": "Redis Cluster", "redis+cluster://" + node: "Redis Cluster",
		sentinel: "Redis Sentinel", "redis+sentinel://" + sentinel: "Redis Sentinel",
	} {
		_, openErr := store.OpenRedis(t.Context(), url, store.RedisOptions{})
		reader, readErr := store.ReadRedis(url)
		if readErr == nil {
			_, readErr = reader.Keys(t.Context(), "t")
			_ = reader.Close()
		}
		for _, err := range []error{openErr, readErr} {
			if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, store.ErrAway) {
				t.Errorf("%s: got %v, want a lasting error with %q", url, err, want)
			}
		}
	}
}

func TestAUserWhoMayNotAskForInfoCanOpenAStore(t *testing.T) {
	write(t, newRig(t, "--rename-command", "INFO", ""), set("t", "k", "1"))
}

func TestALargeValueCrossesASlowLinkWhileTheLeaseHolds(t *testing.T) {
	testenv.Slow(t)
	r := newRig(t)
	write(t, r, set("t", "k", "1"))
	// Each way takes longer than both the lease and the client's timeout.
	const bytesPerSecond = 500_000
	value := strings.Repeat("x", 7*bytesPerSecond)
	r.link.Throttle(bytesPerSecond)
	crossed := make(chan error, 1)
	var got []byte
	go func() {
		err := r.Write(t.Context(), set("t", "k", value))
		if err == nil {
			got, err = r.Get(t.Context(), "t", "k")
		}
		crossed <- err
	}()
	eventually(t, "the value to cross", func() bool {
		if !r.leased() {
			t.Fatal("the lease has run out")
		}
		return len(crossed) > 0
	})
	if err := <-crossed; err != nil || string(got) != value {
		t.Errorf("got %d of %d bytes, and %v", len(got), len(value), err)
	}
}

func TestASilentLinkEndsALargeTransfer(t *testing.T) {
	t.Parallel()
	link := testenv.NewProxy(t, testenv.StartRedis(t).Address)
	s := opener(func() (store.Store, error) {
		return store.OpenRedis(t.Context(), link.Address+"?write_timeout=500ms", store.RedisOptions{})
	}).must(t)
	write(t, s, set("t", "k", "1"))
	link.Hold()
	expectAway(t, s.Write(t.Context(), set("t", "k", strings.Repeat("x", 16<<20))), "does not answer")
}

func TestALinkThatBreaksAtAnyMomentMayPass(t *testing.T) {
	t.Parallel()
	link := testenv.NewProxy(t, "")
	// The reset races with the dial, the first write and the first read.
	for range 300 {
		if _, err := store.OpenRedis(t.Context(), link.Address, store.RedisOptions{}); !errors.Is(err, store.ErrAway) {
			t.Fatalf("got %v, want ErrAway", err)
		}
	}
}

func TestAReplicaIsAwayUntilItIsPromoted(t *testing.T) {
	r := newRig(t)
	master := testenv.NewProxy(t, "")
	host, port, _ := strings.Cut(master.Address, ":")
	r.do("REPLICAOF", host, port)
	expectAway(t, r.Write(t.Context(), set("t", "k", "1")), "read-only replica")
	expect(t, r, set("t", "k", ""))
	r.do("REPLICAOF", "NO", "ONE")
	eventually(t, "the fault to pass", func() bool { return r.Fault() == nil })
}

func TestARedisThatCannotSaveIsAwayButCanBeRead(t *testing.T) {
	folder := t.TempDir()
	r := newRig(t, "--dir", folder, "--appendonly", "no", "--save", "3600 1")
	write(t, r, set("t", "k", "1"))
	if err := os.Remove(folder); err != nil {
		t.Fatal(err)
	}
	r.do("BGSAVE")
	eventually(t, "a fault", func() bool { return r.Fault() != nil })
	expectAway(t, r.Write(t.Context(), set("t", "k", "2")), "cannot write to its disk")
	expect(t, r, set("t", "k", "1"))
}

func TestProgressShowsARedisThatHasGoneBack(t *testing.T) {
	server := testenv.StartRedis(t, "--appendonly", "no")
	stored, err := store.OpenRedis(t.Context(), server.Address, store.RedisOptions{})
	check(t, err)
	reader, err := store.ReadRedis(server.Address)
	check(t, err)
	defer func() { check(t, reader.Close()) }()
	admin := redis.NewClient(&redis.Options{Addr: server.Address})
	defer func() { check(t, admin.Close()) }()
	look := func() (progress store.Progress) {
		eventually(t, "Redis to answer", func() bool {
			progress, err = reader.Progress(t.Context())
			return err == nil
		})
		return progress
	}
	opened := look()
	check(t, admin.Save(t.Context()).Err())
	write(t, stored, set("t", "k", "1"))
	written := look()
	check(t, stored.Close())
	if released := look(); !written.Follows(opened) || !released.Follows(written) {
		t.Errorf("%+v, %+v and %+v do not follow each other", opened, written, released)
	}
	server.Kill()
	server.Restart()
	if back := look(); back.Follows(written) {
		t.Errorf("%+v follows %+v", back, written)
	}
	check(t, admin.FlushAll(t.Context()).Err())
	if empty := look(); empty.Follows(opened) {
		t.Errorf("%+v follows %+v", empty, opened)
	}
}

func TestOnlyItsOwnerMayOpenAStoreThatHasJustLostATable(t *testing.T) {
	address := testenv.StartRedis(t).Address
	options := store.RedisOptions{Watched: []store.Table{"t"}, Owner: "leader"}
	stored, err := store.OpenRedis(t.Context(), address, options)
	check(t, err)
	write(t, stored, set("t", "k", "1"))
	admin := redis.NewClient(&redis.Options{Addr: address})
	check(t, errors.Join(admin.Del(t.Context(), "{evofarm}:t").Err(), admin.Close()))
	<-stored.Lost()
	check(t, stored.Close())
	if _, err := store.OpenRedis(t.Context(), address, store.RedisOptions{Owner: "standby"}); !errors.Is(err, store.ErrInUse) {
		t.Errorf("a standby got %v", err)
	}
	stored, err = store.OpenRedis(t.Context(), address, options)
	check(t, err)
	check(t, stored.Close())
}
