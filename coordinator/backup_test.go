package coordinator

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"

	"github.com/fxamacker/cbor/v2"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/population"
)

// storedTables are all that a backup covers.
func storedTables() []store.Table {
	tables := []store.Table{records.PopulationsTable, records.MembersTable}
	for _, table := range Schema(nil).Tables() {
		tables = append(tables, table.Name)
	}
	return tables
}

func newRedisRig(t *testing.T, game games.Game, settings ...string) rig {
	t.Helper()
	stored, err := store.OpenRedis(t.Context(), testenv.Redis(t), store.RedisOptions{})
	check(t, err)
	return rigOn(t, stored).restart(game, settings...)
}

func (r rig) backup() *backup.Reader {
	r.t.Helper()
	var data bytes.Buffer
	check(r.t, r.Backup(r.t.Context(), &data))
	archive, err := backup.Open("farm.zip", bytes.NewReader(data.Bytes()), int64(data.Len()))
	check(r.t, err)
	check(r.t, archive.Check(r.t.Context()))
	return archive
}

// restore lets edit change each problem on its way.
func (r rig) restore(archive *backup.Reader, edit ...func(*backup.Problem)) (results []api.Restored) {
	r.t.Helper()
	check(r.t, r.TakeID(r.t.Context(), archive.ID))
	for _, listing := range archive.Games {
		game, err := archive.Game(listing)
		check(r.t, err)
		_, err = r.RestoreGame(r.t.Context(), game)
		check(r.t, err)
	}
	_, err := r.RestoreSettings(r.t.Context(), archive.Farm)
	check(r.t, err)
	for _, listing := range archive.Problems {
		problem, err := archive.Problem(listing)
		check(r.t, err)
		for _, change := range edit {
			change(&problem)
		}
		restored, err := r.Restore(r.t.Context(), problem)
		check(r.t, err)
		results = append(results, restored)
	}
	return results
}

// contents is the whole store, decoded with no knowledge of its records.
func (r rig) contents() map[string]any {
	r.t.Helper()
	check(r.t, r.Save(r.t.Context()))
	all := map[string]any{}
	for _, table := range storedTables() {
		for _, key := range r.keys(table) {
			data, err := r.disk.Get(r.t.Context(), table, key)
			check(r.t, err)
			var value any
			check(r.t, cbor.Unmarshal(data[1:], &value))
			all[string(table)+"/"+key] = value
		}
	}
	delete(all, "farm/changes") // The log of changes of settings is safe to lose, and is left out of a backup.
	return all
}

func (r rig) expectContents(want map[string]any) {
	r.t.Helper()
	got := r.contents()
	keys := maps.Clone(got)
	maps.Copy(keys, want)
	for key := range keys {
		if !reflect.DeepEqual(got[key], want[key]) {
			r.t.Errorf("%s is\n%v\nwant\n%v", key, got[key], want[key])
		}
	}
}

// expectNothingMore restores an archive that the farm has had.
func (r rig) expectNothingMore(archive *backup.Reader) {
	r.t.Helper()
	before := r.contents()
	for _, result := range r.restore(archive) {
		if result.Change != api.Unchanged || result.Answers+result.Revisions > 0 {
			r.t.Errorf("restoring again gave %+v", result)
		}
	}
	r.expectContents(before)
}

func (r rig) amend(match, key, value string) {
	r.t.Helper()
	_, err := r.Amend(r.t.Context(), api.SettingsChange{Match: match, Set: []api.KeyValue{{Key: key, Value: value}}, By: "ann"})
	check(r.t, err)
}

// work gives the first file's first part some counts and a member.
func (r rig) work(steps int64, member uint64) {
	ref := r.part().Ref
	r.dispatcher.MergePopulation(ref, records.Population{
		Revision: ref.Revision, Work: map[string]api.Work{"evolve": {Steps: steps, CPUSeconds: 0.1}},
		Parents: steps, Copies: map[string]int64{"nearest": steps}, ParentsMet: map[string]int64{"nearest": steps},
		Members: population.Population{{Trace: population.Pack([]games.Move{1}), Hash: member, Guide: -1.5, Niche: member, Met: []uint32{1}, Origin: searched}},
	}, false)
}

// fill gives a farm of tours some of everything that a store can hold.
func (r rig) fill() rig {
	r.t.Helper()
	first := r.add(street(0, 2, 1, 3), api.New)
	r.claim(first, inOrder, 8)
	r.claim(first, swapped, 6)
	r.claim(first, "1 2 3 4 0", 1)
	r.add(street(0, 1, 2, 3), api.Revised)
	r.work(1<<53+1, 77)
	_, err := r.Add(r.t.Context(), api.Upload{File: toygame.Cities("unsolved", 5, 1), Watched: true})
	check(r.t, err)
	check(r.t, r.Remove(r.t.Context(), "unsolved"))
	r.amend("", "job.time", "50ms")
	r.amend("s*", "priority", "3")
	return r
}

func TestARestoredStoreIsTheSame(t *testing.T) {
	type opener func(*testing.T, games.Game, ...string) rig
	for name, way := range map[string][2]opener{"bbolt to Redis": {newRig, newRedisRig}, "Redis to bbolt": {newRedisRig, newRig}} {
		t.Run(name, func(t *testing.T) {
			from := way[0](t, toygame.Regions{})
			from.claim(from.add(isle, api.New), inOrder, 6)
			from.amend("", "games.regions.options.tolls", "0-1")
			check(t, from.Save(t.Context()))
			// The backup's program lacks one of the games, and has members that are not saved yet.
			from = from.restart(toygame.Tour{}).fill()
			from.push(solversFor(t, "tour", "mine", "1"), api.New)
			from.revoke(api.Revocation{Build: "mine"})
			from.claim(from.add(games.File{Name: "lane.cities", Data: street(0, 1, 2, 3).Data}, api.New), inOrder, 6)
			from.revoke(api.Revocation{Name: "lane"})
			from.reportTurn("street", from.takeTurn("street", api.Pace{}), refused)
			from.reportTurn("street", from.takeTurn("street", api.Pace{}), api.ContestReply{State: api.Pending, Ticket: "t1"})
			archive := from.backup()

			to := way[1](t, toygame.Tour{})
			options := to.options(toygame.Tour{}, "keep.revisions=1", "keep.runners_up=0", "population.size=1")
			options.Games = append(options.Games, toygame.Regions{})
			to = to.open(options)
			for _, result := range to.restore(archive) {
				if result.Change != api.New || len(result.Warnings) > 0 {
					t.Errorf("restoring gave %+v", result)
				}
			}
			to.expectContents(from.contents())
			to.expectBest("street", inOrder, "6")
			to.expectNothingMore(archive)
			for _, table := range storedTables() {
				// Only a population of many megabytes needs the members table.
				if len(to.keys(table)) == 0 && table != records.MembersTable {
					t.Errorf("the test has put nothing in %s", table)
				}
			}
		})
	}
}

// Whoever makes this fail must teach Backup and Restore the new data, and give fill some.
func TestABackupCoversEveryStoredField(t *testing.T) {
	for record, covered := range map[reflect.Type]string{
		reflect.TypeFor[records.Farm]():        "ID Restored",
		reflect.TypeFor[records.Game]():        "Packages Builds Revoked Decided",
		reflect.TypeFor[records.Package]():     "Package Pushed Info",
		reflect.TypeFor[records.File]():        "Game Name Removed Watched Revisions",
		reflect.TypeFor[records.Revision]():    "ID Parts",
		reflect.TypeFor[records.Source]():      "File Options Rules",
		reflect.TypeFor[records.Ledger]():      "History RunnersUp Rejects Unjudged",
		reflect.TypeFor[records.Entry]():       "Hash Score Outcome Fault Origin Judged Size Lesser",
		reflect.TypeFor[population.Member]():   "Trace Snapshot Hash Score Done Guide Niche Met Origin Answer",
		reflect.TypeFor[records.Submissions](): "Turns Failures Log Refused Again",
		reflect.TypeFor[records.Sent]():        "Turn Revision Answers FileHash Score ScoreText Began Ended Open State Official Ticket Reason",
		// Those from Suggestions on are safe to lose, and are left out.
		reflect.TypeFor[records.Population](): "Revision Members Work Copies Parents ParentsMet Suggestions Strategies Solvers Runs Planners Builds Offered Revocations",
	} {
		var fields []string
		for _, field := range reflect.VisibleFields(record) {
			fields = append(fields, field.Name)
		}
		if strings.Join(fields, " ") != covered {
			t.Errorf("%s has the fields %q, but a backup covers %q", record, fields, covered)
		}
	}
}

// A stalledWriter tells when it is first written to, and then blocks.
type stalledWriter struct {
	ctx     context.Context
	stalled chan struct{}
}

func (w stalledWriter) Write([]byte) (int, error) {
	close(w.stalled)
	<-w.ctx.Done()
	return 0, io.ErrClosedPipe
}

func TestAStalledBackupHoldsNothingUp(t *testing.T) {
	r := newRig(t, numbers{})
	// The file is too large for any buffer on its way.
	large := games.File{Name: "large.txt", Data: make([]byte, 1<<20)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(large.Data)
	ref := r.add(large, api.New)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	out := stalledWriter{ctx, make(chan struct{})}
	ended := make(chan error)
	go func() { ended <- r.Backup(t.Context(), out) }()
	<-out.stalled

	r.claim(ref, "7", 7)
	r.add(numbersFile, api.New)
	check(t, r.Save(t.Context()))
	cancel()
	if err := <-ended; !errors.Is(err, io.ErrClosedPipe) || !strings.Contains(err.Error(), "backing up numbers/large") {
		t.Errorf("the backup ended with %v", err)
	}
}
