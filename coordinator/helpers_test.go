package coordinator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A rig is a coordinator on a real store. Its methods fail the test on an error.
type rig struct {
	*Coordinator
	t    *testing.T
	disk *disk
}

// A disk is a store whose writes a test can watch or refuse.
type disk struct {
	store.Store
	beforeWrite func([]store.Change) error
}

func (d *disk) Write(ctx context.Context, changes ...store.Change) error {
	if d.beforeWrite != nil {
		if err := d.beforeWrite(changes); err != nil {
			return err
		}
	}
	return d.Store.Write(ctx, changes...)
}

var errFull = errors.New("the disk is full")

func (d *disk) fill() { d.beforeWrite = func([]store.Change) error { return errFull } }
func (d *disk) free() { d.beforeWrite = nil }

func newRig(t *testing.T, game games.Game, settings ...string) rig {
	t.Helper()
	stored, err := store.OpenBolt(filepath.Join(t.TempDir(), "farm.db"))
	check(t, err)
	return rigOn(t, stored).restart(game, settings...)
}

// rigOn returns a rig that has no coordinator yet.
func rigOn(t *testing.T, stored store.Store) rig {
	t.Cleanup(func() { _ = stored.Close() })
	return rig{t: t, disk: &disk{Store: stored}}
}

// restart opens another coordinator on the same store, as after a crash.
func (r rig) restart(game games.Game, settings ...string) rig {
	r.t.Helper()
	return r.open(r.options(game, settings...))
}

func (r rig) open(options Options) rig {
	r.t.Helper()
	c, err := Open(r.t.Context(), options)
	check(r.t, err)
	r.t.Cleanup(c.Close)
	return rig{c, r.t, r.disk}
}

func (r rig) options(game games.Game, settings ...string) Options {
	known := problemfile.Catalogue{game}
	replicated, _ := r.disk.Store.(*replica.Store)
	host := &plugin.Host{Folder: r.t.TempDir()}
	r.t.Cleanup(func() { check(r.t, host.Close()) })
	return Options{
		Store: r.disk, Replica: replicated, Games: known, Host: host,
		Config: toyconfig.Load(r.t, known, settings...), Log: slog.New(slog.DiscardHandler),
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// add returns the Ref of the file's first part.
func (r rig) add(file games.File, want api.Change) wire.Ref {
	r.t.Helper()
	added, err := r.Add(r.t.Context(), api.Upload{File: file})
	check(r.t, err)
	if added.Change != want {
		r.t.Errorf("%s is %s, want %s", file.Name, added.Change, want)
	}
	return r.bests.File(records.FileKey{Game: added.Problem.Game, Name: added.Problem.Name}).Parts[0].Ref
}

var searched = population.Origin{Strategy: "evolve", Seed: 7, Worker: "laptop", Config: "abcd", Parent: 9, Mate: 1<<53 + 1}

func claimOf(ref wire.Ref, answer string, score int64) wire.Claim {
	return wire.Claim{Problem: ref, Answer: []byte(answer), Score: score, Origin: searched}
}

func (r rig) claim(ref wire.Ref, answer string, score int64) {
	r.t.Helper()
	if receipt, err := r.Claim(r.t.Context(), claimOf(ref, answer, score)); err != nil || !receipt.Settled {
		r.t.Fatalf("the claim of %q got %+v, %v", answer, receipt, err)
	}
}

// status is that of the farm's first file.
func (r rig) status() api.ProblemStatus { return r.reports.Problem(r.bests.Files()[0]) }

// part is the first part of the farm's first file.
func (r rig) part() *bests.Part { return r.bests.Files()[0].Parts[0] }

func (r rig) members() population.Population {
	learnt, _ := r.dispatcher.Population(r.part().Ref)
	return learnt.Members
}

// retryUntil lets the judge try again on the answers on which it failed, until the problem is as wanted.
func (r rig) retryUntil(wanted func() bool) {
	changed := make(chan struct{}, 1)
	defer r.Subscribe(func(string) {
		select {
		case changed <- struct{}{}:
		default:
		}
	})()
	ctx, cancel := context.WithCancel(r.t.Context())
	var retrying sync.WaitGroup
	retrying.Go(func() { r.bests.RetryRegularly(ctx) })
	for <-changed; !wanted(); {
		<-changed
	}
	cancel()
	retrying.Wait()
}

func (r rig) expectBest(name, answer, score string) {
	r.t.Helper()
	best, err := r.Submission(r.t.Context(), name)
	check(r.t, err)
	if string(best.Data) != answer || best.Problem.Score == nil || best.Problem.Score.String() != score {
		r.t.Errorf("the best of %s is %q at %v, want %q at %s", name, best.Data, best.Problem.Score, answer, score)
	}
}

func (r rig) ledger(ref wire.Ref) records.Ledger {
	r.t.Helper()
	l, err := r.store.Ledger(r.t.Context(), ref)
	check(r.t, err)
	return l
}

func (r rig) keys(table store.Table) []string {
	r.t.Helper()
	keys, err := r.disk.Keys(r.t.Context(), table)
	check(r.t, err)
	return keys
}

// expectTidyStore checks that the store has all that its files refer to, and nothing else.
func (r rig) expectTidyStore() {
	r.t.Helper()
	wanted := map[store.Table]map[string]bool{records.SourcesTable: {}, records.LedgersTable: {}, records.AnswersTable: {}, records.PopulationsTable: {}}
	saved := r.keys(records.PopulationsTable)
	for _, f := range r.bests.Files() {
		for _, revision := range f.Record.Revisions {
			for _, part := range revision.Parts {
				ref := f.Key.Ref(revision.ID, part)
				wanted[records.SourcesTable][sourceKey(ref)], wanted[records.LedgersTable][ledgerKey(ref)] = true, true
				for _, e := range r.ledger(ref).Entries() {
					wanted[records.AnswersTable][answerKey(ref, e.Hash)] = true
				}
			}
		}
		for _, p := range f.Parts {
			if key := f.Key.String() + "/" + p.Name; slices.Contains(saved, key) {
				wanted[records.PopulationsTable][key] = true
			}
		}
	}
	for table, keys := range wanted {
		if got, want := r.keys(table), slices.Sorted(maps.Keys(keys)); !slices.Equal(got, want) {
			r.t.Errorf("%s has %q, want %q", table, got, want)
		}
	}
}

// numbers is a game with only the core of the contract: an answer is its own score.
type numbers struct{ direction games.Direction }

var numbersFile = games.File{Name: "any.txt"}

func (n numbers) Info() games.Info {
	return games.Info{Name: "numbers", Direction: n.direction, AnswerEnding: ".number"}
}

func (numbers) Recognise(games.File) bool                                   { return true }
func (n numbers) Load(context.Context, games.Source) (games.Problem, error) { return n, nil }

func (numbers) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	score, err := strconv.ParseInt(string(answer), 10, 64)
	if err != nil {
		return games.Verdict{}, games.Invalid("%q is no number", answer)
	}
	return games.Verdict{Score: score}, nil
}

// line returns cities along one street, where a tour's length is easily seen.
func line(heading string, places ...int) string {
	lines := []string{heading}
	for _, place := range places {
		lines = append(lines, fmt.Sprint(place, " 0"))
	}
	return strings.Join(lines, "\n") + "\n"
}

func street(places ...int) games.File {
	return games.File{Name: "street.cities", Data: []byte(line("cities", places...))}
}

// On street(0, 1, 2, 3) the first tour is 6 long and the second 8. On
// street(0, 2, 1, 3) it is the other way round.
const (
	inOrder = "1 2 3 0"
	swapped = "2 1 3 0"
)

// isle has two regions like street(0, 1, 2, 3).
var isle = games.File{Name: "isle.atlas", Data: []byte(line("region north", 0, 1, 2, 3) + line("region south", 0, 1, 2, 3))}

func sourceKey(ref wire.Ref) string { return ref.Game + "/" + ref.Name + "/" + ref.Revision }
func ledgerKey(ref wire.Ref) string { return sourceKey(ref) + "/" + ref.Part }

func answerKey(ref wire.Ref, hash string) string { return ledgerKey(ref) + "/" + hash }

func scoresOf(entries []records.Entry) (scores []int64) {
	for _, e := range entries {
		scores = append(scores, e.Score)
	}
	return scores
}
