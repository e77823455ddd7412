//go:build unix

package coordinator

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"

	"github.com/redis/go-redis/v9"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// A site is a data folder, and the way to its store.
type site struct {
	t      *testing.T
	data   string
	place  replica.Place
	open   func(context.Context) (store.Store, error)
	admin  *redis.Client
	server *testenv.RedisServer
}

func embeddedSite(t *testing.T) site {
	s := site{t: t, data: t.TempDir()}
	s.open = func(context.Context) (store.Store, error) { return store.OpenBolt(s.file()) }
	return s
}

// redisSite has a Redis that keeps only what it is told to save.
func redisSite(t *testing.T) site {
	server := testenv.StartRedis(t, "--appendonly", "no")
	s := site{t: t, data: t.TempDir(), place: "redis", server: server, admin: redis.NewClient(&redis.Options{Addr: server.Address})}
	t.Cleanup(func() { _ = s.admin.Close() })
	s.open = func(ctx context.Context) (store.Store, error) {
		return store.OpenRedis(ctx, server.Address, store.RedisOptions{Watched: replica.Watched(Schema(nil)), Seize: true})
	}
	return s
}

func (s site) file() string { return filepath.Join(s.data, "farm.db") }

func (s site) folder() replica.Folder {
	schema := Schema(problemfile.Catalogue{toygame.Tour{}})
	return replica.Folder{Path: filepath.Join(s.data, "replica"), Schema: schema, Log: slog.New(slog.DiscardHandler)}
}

func (s site) start() rig {
	s.t.Helper()
	stored, err := s.folder().Open(s.t.Context(), s.place, s.open)
	check(s.t, err)
	return rigOn(s.t, stored).withHost(true)
}

// snapshot returns the way to put the store back to what it is now.
func (s site) snapshot() (rollBack func()) {
	if s.server != nil {
		check(s.t, s.admin.Save(s.t.Context()).Err())
		return func() {
			s.server.Kill()
			s.server.Restart()
		}
	}
	content, err := os.ReadFile(s.file())
	check(s.t, err)
	return func() { check(s.t, os.WriteFile(s.file(), content, 0o600)) }
}

// contents has all that a store keeps of a farm, but for its populations.
func contents(t *testing.T, from store.Reader) map[replica.Key]string {
	t.Helper()
	all := map[replica.Key]string{}
	for _, table := range Schema(nil).Tables() {
		names, err := from.Keys(t.Context(), table.Name)
		check(t, err)
		for _, name := range names {
			value, err := from.Get(t.Context(), table.Name, name)
			check(t, err)
			all[replica.Key{Table: table.Name, Name: name}] = string(value)
		}
	}
	return all
}

func (r rig) primary() store.Store { return r.replica.Primary() }

func (r rig) stop() { check(r.t, r.disk.Close()) }

func (r rig) expectRepair(phrase string) {
	r.t.Helper()
	if repairs := r.StoreStatus().Repairs; len(repairs) != 1 || !strings.Contains(repairs[0].What, phrase) {
		r.t.Errorf("the repairs are %q, want one with %q", repairs, phrase)
	}
}

// busyFarm changes everything that a farm stores, after a snapshot.
func (s site) busyFarm() (r rig, rollBack func()) {
	t := s.t
	r = s.start()
	r.push(digits(t, belowTen), api.New)
	r.claim(r.add(digitsFile, api.New), "5", 5)
	r.claim(r.add(street(0, 1, 2, 3), api.New), swapped, 8)
	rollBack = s.snapshot()

	r.push(digits(t, asItIs), api.Revised)
	ref := r.add(digitsFile, api.Unchanged)
	r.claim(ref, "12", 12)
	r.claim(ref, "99", 99)
	_, err := r.Revoke(t.Context(), api.Revocation{Name: "a"})
	check(t, err)
	r.claim(r.add(street(0, 1, 2, 3), api.Unchanged), inOrder, 6)
	check(t, r.Remove(t.Context(), "street"))
	r.claim(r.add(games.File{Name: "late.in"}, api.New), "7", 7)
	r.expectSend("late", "7", accepted)
	_, err = r.Amend(t.Context(), api.SettingsChange{Set: []api.KeyValue{{Key: "priority", Value: "3"}}})
	check(t, err)
	return r, rollBack
}

func TestAStoreIsHealedFromItsPrivateCopy(t *testing.T) {
	type mishap struct {
		newSite func(*testing.T) site
		inflict func(s site, rollBack func())
		says    string
	}
	goBack := func(_ site, rollBack func()) { rollBack() }
	mishaps := map[string]mishap{
		"Redis goes back":  {redisSite, goBack, "gone back in time"},
		"Redis is emptied": {redisSite, func(s site, _ func()) { check(s.t, s.admin.FlushAll(s.t.Context()).Err()) }, "was empty"},
		"an older file":    {embeddedSite, goBack, "gone back in time"},
		"a deleted file":   {embeddedSite, func(s site, _ func()) { check(s.t, os.Remove(s.file())) }, "was empty or missing"},
		"a file cut short": {embeddedSite, func(s site, _ func()) { check(s.t, os.Truncate(s.file(), 3<<12)) }, "was damaged"},
	}
	for _, table := range Schema(nil).Tables() {
		evict := func(s site, _ func()) { check(s.t, s.admin.Del(s.t.Context(), "{evofarm}:"+string(table.Name)).Err()) }
		mishaps["Redis evicts "+string(table.Name)] = mishap{redisSite, evict, "lost a table"}
	}
	for name, m := range mishaps {
		for when, running := range map[string]bool{"running": true, "stopped": false} {
			t.Run(name+", "+when, func(t *testing.T) {
				t.Parallel()
				s := m.newSite(t)
				r, rollBack := s.busyFarm()
				want := contents(t, r.primary())
				id := r.ID()
				if running {
					m.inflict(s, rollBack)
					r.expectBest("a", "12", "12")
					// A write waits for the repair. It may first meet a dead connection.
					for err := store.ErrAway; errors.Is(err, store.ErrAway); {
						err = r.store.Write(t.Context(), store.Change{Table: records.FarmTable, Key: "nothing"})
					}
				} else {
					r.stop()
					m.inflict(s, rollBack)
					r = s.start()
				}
				if got := contents(t, r.primary()); !maps.Equal(got, want) || r.ID() != id {
					t.Errorf("farm %s has %d values, and was farm %s with %d, or they differ", r.ID(), len(got), id, len(want))
				}
				r.expectBest("a", "12", "12")
				r.expectBest("street", inOrder, "6")
				r.expectRepair(m.says)
			})
		}
	}
}

func TestAFarmOutlastsTheDeletionOfItsWholeDataFolder(t *testing.T) {
	s := embeddedSite(t)
	r, _ := s.busyFarm()
	check(t, os.RemoveAll(s.data))
	r.claim(r.add(digitsFile, api.Unchanged), "20", 20)
	r.stop()
	r = s.start()
	r.expectBest("a", "20", "20")
	r.expectBest("late", "7", "7")
}

func TestAnyOnePageOfEitherFileMayBeZeroed(t *testing.T) {
	const page = 4096
	s := embeddedSite(t)
	r := s.start()
	r.claim(r.add(street(0, 1, 2, 3), api.New), swapped, 8)
	long := inOrder + strings.Repeat(" ", 3*page)
	r.claim(r.add(street(0, 1, 2, 3), api.Unchanged), long, 6)
	r.stop()
	copies, err := filepath.Glob(filepath.Join(s.folder().Path, "*.db"))
	check(t, err)
	for _, path := range []string{s.file(), copies[0]} {
		whole, err := os.ReadFile(path)
		check(t, err)
		for at := 0; at < len(bytes.TrimRight(whole, "\x00")); at += page {
			clone := embeddedSite(t)
			check(t, os.CopyFS(clone.data, os.DirFS(s.data)))
			damaged := bytes.Clone(whole)
			clear(damaged[at : at+page])
			check(t, os.WriteFile(clone.data+strings.TrimPrefix(path, s.data), damaged, 0o600))
			healed := clone.start()
			healed.expectBest("street", long, "6")
			healed.stop()
		}
	}
}

func TestAStaleCopyTakesNothingBack(t *testing.T) {
	first := redisSite(t)
	r, _ := first.busyFarm()
	r.stop()
	second := first
	second.data = t.TempDir()
	r = second.start()
	r.add(street(0, 1, 2, 3), api.Unchanged)
	_, err := r.Revoke(t.Context(), api.Revocation{Name: "a", Undo: true})
	check(t, err)
	_, err = r.Revoke(t.Context(), api.Revocation{Name: "late"})
	check(t, err)
	want := contents(t, r.primary())
	if behind, err := first.folder().StandBy(t.Context(), first.place, r.primary()); behind || err != nil {
		t.Errorf("the standby finds the store behind: %v, %v", behind, err)
	}
	r.stop()

	r = first.start()
	if got := contents(t, r.primary()); !maps.Equal(got, want) || len(r.StoreStatus().Repairs) > 0 {
		t.Errorf("the store has changed, with the repairs %q", r.StoreStatus().Repairs)
	}
	r.expectBest("a", "99", "99")
}

func TestTwoCoordinatorsThatWentOnFromOneSnapshotLoseNoBest(t *testing.T) {
	first := redisSite(t)
	r, rollBack := first.busyFarm()
	r.stop()
	rollBack()
	second := first
	second.data = t.TempDir()
	r = second.start()
	r.claim(r.add(street(0, 1, 2, 3), api.Unchanged), "1 3 2 0 ", 7)
	r.claim(r.add(games.File{Name: "other.in"}, api.New), "3", 3)
	r.claim(r.add(games.File{Name: "late.in", Data: []byte("revised")}, api.New), "4", 4)
	if behind, err := first.folder().StandBy(t.Context(), first.place, r.primary()); !behind || err != nil {
		t.Errorf("the standby finds the store behind: %v, %v", behind, err)
	}
	r.stop()

	r = first.start()
	r.expectBest("a", "12", "12")
	r.expectBest("other", "3", "3")
	if score := r.bests.File(records.FileKey{Game: "tour", Name: "street"}).ShownScore(); shown(score) != "6" {
		t.Errorf("street scores %s", shown(score))
	}
	r.add(games.File{Name: "late.in"}, api.Revised)
	r.expectBest("late", "7", "7")
	if behind, err := second.folder().StandBy(t.Context(), first.place, r.primary()); behind || err != nil {
		t.Errorf("the other would take the store back: %v, %v", behind, err)
	}
}

func TestTwoCoordinatorsThatWentOnFromOneSnapshotLoseNoRevocation(t *testing.T) {
	first := redisSite(t)
	r, rollBack := first.busyFarm()
	r.stop()
	rollBack()
	second := first
	second.data = t.TempDir()
	r = second.start()
	r.push(digits(t, asItIs), api.Revised)
	r.claim(r.add(digitsFile, api.Unchanged), "8", 8)
	r.revoke(api.Revocation{Name: "street"})
	r.stop()

	r = first.start()
	r.expectBest("a", "12", "12")
	if revoked := r.registry.State().Records; len(revoked["digits"].Revoked) != 1 || len(revoked["tour"].Revoked) != 1 {
		t.Errorf("the games are %+v", revoked)
	}
	r.revoke(api.Revocation{Name: "a", Undo: true})
	r.expectBest("a", "99", "99")
}

func TestNoCodeIsTakenFromAFolderThatOthersMayWrite(t *testing.T) {
	for name, folder := range map[string]string{"the data folder": ".", "the copy's folder": "replica"} {
		t.Run(name, func(t *testing.T) {
			s := embeddedSite(t)
			r, _ := s.busyFarm()
			r.stop()
			check(t, errors.Join(os.Remove(s.file()), os.Chmod(filepath.Join(s.data, folder), 0o777)))
			r = s.start()
			if r.registry.State().Package("digits") != nil {
				t.Error("the package was taken")
			}
			r.expectRepair("push them again")
			r.expectBest("street", inOrder, "6")
			r.push(digits(t, asItIs), api.New)
			r.expectBest("a", "12", "12")
		})
	}
}

func TestAStoreWithNoCopyOpensWithoutItsLostTable(t *testing.T) {
	for _, table := range []store.Table{records.AnswersTable, records.SourcesTable} {
		t.Run(string(table), func(t *testing.T) {
			s := redisSite(t)
			r := s.start()
			r.claim(r.add(street(0, 1, 2, 3), api.New), inOrder, 6)
			r.stop()
			check(t, errors.Join(os.RemoveAll(s.folder().Path), s.admin.Del(t.Context(), "{evofarm}:"+string(table)).Err()))
			r = s.start()
			r.expectRepair("no copy here has 1 ")
			_, err := r.Add(t.Context(), api.Upload{File: street(0, 1, 2, 3)})
			check(t, err)
			_, err = r.Import(t.Context(), "street", []byte(inOrder))
			check(t, err)
			if got := shown(r.status().Score); got != "6" {
				t.Errorf("the score is %s", got)
			}
		})
	}
}

func TestAResetOutlastsASnapshotOfTheOldFarm(t *testing.T) {
	s := redisSite(t)
	r, rollBack := s.busyFarm()
	old := r.ID()
	check(t, Reset(t.Context(), r.replica))
	r = s.start()
	if r.ID() == old || len(contents(t, r.primary())) != 1 || len(r.StoreStatus().Repairs) > 0 {
		t.Fatalf("farm %s has become %s, with %d values", old, r.ID(), len(contents(t, r.primary())))
	}
	r.claim(r.add(street(0, 2, 1, 3), api.New), swapped, 6)
	want := contents(t, r.primary())
	r.stop()
	rollBack()
	if got := contents(t, s.start().primary()); !maps.Equal(got, want) {
		t.Errorf("the store has %d values, want the new farm's %d", len(got), len(want))
	}
}

func TestAFarmWorksWhileItsCopyCannotBeWritten(t *testing.T) {
	s := redisSite(t)
	// No folder can be made through a link to nowhere, not even by root.
	target := filepath.Join(t.TempDir(), "disk")
	check(t, os.Symlink(target, s.folder().Path))
	r := s.start()
	r.claim(r.add(street(0, 1, 2, 3), api.New), swapped, 8)
	if status := r.StoreStatus(); status.StoreFault != "" || !strings.Contains(status.CopyFault, "is behind") {
		t.Errorf("got %+v", status)
	}
	check(t, os.Mkdir(target, 0o700))
	r.claim(r.add(street(0, 1, 2, 3), api.Unchanged), inOrder, 6)
	if fault := r.StoreStatus().CopyFault; fault != "" {
		t.Errorf("the fault is still %q", fault)
	}
	r.stop()
	check(t, s.admin.FlushAll(t.Context()).Err())
	s.start().expectBest("street", inOrder, "6")
}
