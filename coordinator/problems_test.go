package coordinator

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/codec"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestRemoveRestsAProblemAndKeepsItsAnswer(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.claim(r.add(street(0, 1, 2, 3), api.New), inOrder, 6)
	check(t, r.Remove(t.Context(), "street"))

	r = r.restart(toygame.Tour{})
	r.expectBest("street", inOrder, "6")
	if !r.status().Resting {
		t.Error("the problem is not resting")
	}
	r.add(street(0, 1, 2, 3), api.Unchanged)
	if r.status().Resting {
		t.Error("the problem still rests")
	}
}

func TestNames(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	options := r.options(toygame.Tour{})
	options.Games = append(options.Games, toygame.Regions{})
	r = r.open(options)
	for _, name := range []string{"town10", "town2", "caf\u00e9"} {
		r.add(toygame.Cities(name, 3, 1), api.New)
	}
	r.add(toygame.Atlas("town2", 3, "all"), api.New)
	for name, want := range map[string]error{
		"cafe\u0301": nil, "tour/town2": nil, "town2": api.ErrUnknownProblem, "regions/town10": api.ErrUnknownProblem, "": api.ErrUnknownProblem,
	} {
		if err := r.Remove(t.Context(), name); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", name, err, want)
		}
	}
	status, err := r.Status(t.Context())
	check(t, err)
	var names []string
	for _, problem := range status.Problems {
		names = append(names, problem.Game+"/"+problem.Name)
	}
	if want := []string{"regions/town2", "tour/caf\u00e9", "tour/town2", "tour/town10"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestAnImportIsJudgedFirstAndJoinsThePopulation(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), api.New)
	if _, err := r.Import(t.Context(), "street", []byte("1 0")); !errors.Is(err, games.ErrInvalid) {
		t.Errorf("an invalid answer got %v", err)
	}
	if judged, err := r.Judge(t.Context(), "street", []byte(inOrder)); err != nil || !judged.Better || len(r.keys(records.AnswersTable)) > 0 {
		t.Errorf("judging alone got %+v, %v, and stored %q", judged, err, r.keys(records.AnswersTable))
	}
	for _, answer := range []string{inOrder, swapped} {
		if imported, err := r.Import(t.Context(), "street", []byte(answer)); err != nil || imported.Better != (answer == inOrder) {
			t.Errorf("%q got %+v, %v", answer, imported, err)
		}
	}
	r.expectBest("street", inOrder, "6")
	members := r.members()
	if len(members) == 0 || !slices.Equal(members[0].Trace.Moves(), []games.Move{1, 2, 3, 0}) || members[0].Origin.Strategy != "import" {
		t.Errorf("the population is %+v", members)
	}
}

func TestAFileHasAScoreOnceAllPartsDo(t *testing.T) {
	r := newRig(t, toygame.Regions{})
	r.claim(r.add(isle, api.New), inOrder, 6)
	if half, err := r.Submission(t.Context(), "isle"); err != nil || half.Problem.Score != nil || half.Problem.Solved != 1 || half.Problem.Parts != 2 {
		t.Errorf("got %+v, %v", half, err)
	}
	imported, err := r.Import(t.Context(), "isle", []byte("north: "+swapped+"\nsouth: "+swapped))
	if err != nil || !imported.Better || *imported.Score != "0.16" {
		t.Errorf("got %+v, %v", imported, err)
	}
	r.expectBest("isle", "north: "+inOrder+"\nsouth: "+swapped+"\n", "0.14")
}

func TestACrashCostsNeitherTheIDNorTheBestMember(t *testing.T) {
	before := newRig(t, toygame.Tour{})
	before.claim(before.add(street(0, 1, 2, 3), api.New), inOrder, 6)
	after := before.restart(toygame.Tour{})
	if after.ID() != before.ID() || after.status().Members != 1 {
		t.Errorf("farm %s became %s, with %+v", before.ID(), after.ID(), after.status())
	}
}

func TestAFailedSaveIsMadeGood(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.claim(r.add(street(0, 1, 2, 3), api.New), inOrder, 6)
	r.disk.fill()
	if err := r.Save(t.Context()); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
	r.disk.free()
	check(t, r.Save(t.Context()))
	if saved := r.keys(records.PopulationsTable); len(saved) != 1 {
		t.Errorf("saved %q", saved)
	}
}

func TestAnUnknownGamesProblemsWaitInTheStore(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.claim(r.add(street(0, 1, 2, 3), api.New), inOrder, 6)
	if files := r.restart(numbers{}).bests.Files(); len(files) != 0 {
		t.Errorf("the farm has %d files", len(files))
	}
	r.restart(toygame.Tour{}).expectBest("street", inOrder, "6")
}

func TestNewerStoredDataIsRefusedByName(t *testing.T) {
	for _, table := range []store.Table{records.FarmTable, records.FilesTable, records.SourcesTable, records.LedgersTable, records.AnswersTable, records.PopulationsTable} {
		r := newRig(t, toygame.Tour{})
		r.claim(r.add(street(0, 1, 2, 3), api.New), inOrder, 6)
		if table == records.PopulationsTable {
			check(t, r.Save(t.Context()))
		}
		newer := store.Change{Table: table, Key: r.keys(table)[0], Value: codec.Encode(codec.Format{Version: 200}, "anything")}
		check(t, r.store.Write(t.Context(), newer))
		c, err := Open(t.Context(), r.options(toygame.Tour{}))
		if err == nil && table == records.AnswersTable {
			_, err = c.Submission(t.Context(), "street")
			c.Close()
		}
		if !errors.Is(err, codec.ErrNewer) || !strings.Contains(err.Error(), "stored data version 200") {
			t.Errorf("%s: got %v", table, err)
		}
	}
}

func TestVersionsOfOneNewFileMayBeAddedAtOnce(t *testing.T) {
	r := newRig(t, toygame.Tour{}, "keep.revisions=8")
	var adding sync.WaitGroup
	for end := range 8 {
		adding.Go(func() {
			if _, err := r.Add(t.Context(), api.Upload{File: street(0, 1, 2+end)}); err != nil {
				t.Error(err)
			}
		})
	}
	adding.Wait()
	if revisions := r.bests.Files()[0].Record.Revisions; len(revisions) != 8 {
		t.Errorf("the revisions are %v", revisions)
	}
	r.expectTidyStore()
}
