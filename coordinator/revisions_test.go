package coordinator

import (
	"context"
	"errors"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

func TestAnEditedFileHasItsAnswersJudgedAgain(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	first := r.add(street(0, 1, 2, 3), api.New)
	r.claim(first, swapped, 8)
	r.claim(first, inOrder, 6)
	r.claim(first, "1 2 3 4 0", 1)
	r.add(street(0, 1, 2, 3), api.Unchanged)

	r.add(street(0, 20, 10, 30), api.Revised)
	r.expectBest("street", swapped, "60")
	if status := r.status(); status.Origin != searched || status.Members == 0 || status.Revision == first.Revision {
		t.Errorf("the status is %+v", status)
	}
	if old := r.ledger(first).Best(); old.Score != 6 {
		t.Errorf("the first revision's best is %+v", old)
	}

	r.add(street(0, 1, 2, 3, 4), api.Revised)
	r.restart(toygame.Tour{}).expectBest("street", "1 2 3 4 0", "8")
	r.expectTidyStore()
}

func TestGoingBackRestoresARevisionsBest(t *testing.T) {
	r := newRig(t, toygame.Tour{}, "keep.rejects=0")
	first := r.add(street(0, 1, 2, 3), api.New)
	r.claim(first, inOrder, 6)
	r.add(street(0, 1), api.Revised)
	if status := r.status(); status.Score != nil {
		t.Errorf("an answer that no longer fits has the score %s", status.Score)
	}
	if again := r.add(street(0, 1, 2, 3), api.Revised); again != first {
		t.Errorf("the revision is %+v, want %+v", again, first)
	}
	r.expectBest("street", inOrder, "6")
	r.expectTidyStore()
}

func TestOldRevisionsKeepOnlyTheirBests(t *testing.T) {
	r := newRig(t, toygame.Tour{}, "keep.revisions=2")
	r.add(street(0, 1), api.New)
	refs := []wire.Ref{r.add(street(0, 1, 2, 3), api.Revised)}
	r.claim(refs[0], swapped, 8)
	r.claim(refs[0], inOrder, 6)
	for end := 4; end <= 8; end++ {
		check(t, r.Save(t.Context()))
		refs = append(refs, r.add(street(0, 1, 2, end), api.Revised))
		r.expectTidyStore()
	}
	r.expectBest("street", inOrder, "16")
	for i, ref := range refs {
		want := 1
		if i >= len(refs)-2 {
			want = 2
		}
		if l := r.ledger(ref); len(l.Hashes()) != want || l.Best().Score != int64(6+2*i) {
			t.Errorf("revision %d keeps %+v", i, l)
		}
	}
	if sources := r.keys(records.SourcesTable); len(sources) != len(refs) {
		t.Errorf("the sources are %q, want all but that of the unsolved revision", sources)
	}
}

func TestAFailedRevisionChangesNothing(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.claim(r.add(street(0, 1, 2, 3), api.New), inOrder, 6)
	if _, err := r.Add(t.Context(), api.Upload{File: street(0)}); !errors.Is(err, problemfile.ErrUnusable) {
		t.Errorf("a broken file got %v", err)
	}
	r.disk.fill()
	if _, err := r.Add(t.Context(), api.Upload{File: street(0, 1, 2, 4)}); !errors.Is(err, errFull) {
		t.Errorf("a full disk got %v", err)
	}
	r.disk.free()
	r.expectBest("street", inOrder, "6")
	r.expectTidyStore()
}

func TestALateClaimCountsInBothRevisions(t *testing.T) {
	r := newRig(t, toygame.Tour{}, "keep.revisions=2")
	first := r.add(street(0, 1, 2, 3), api.New)
	r.add(street(0, 2, 1, 3), api.Revised)
	r.claim(first, inOrder, 6)
	r.expectBest("street", inOrder, "8")
	if old := r.ledger(first).Best(); old == nil || old.Score != 6 {
		t.Errorf("its own revision's best is %+v", old)
	}

	// If the farm lacks its revision, what it claims says nothing about today's score.
	r.add(street(0, 20, 10, 30), api.Revised)
	unknown := first
	unknown.Revision = "unknown"
	if receipt, err := r.Claim(t.Context(), claimOf(unknown, swapped, 1000)); err != nil || receipt.Settled {
		t.Errorf("a claim that may be the best of a lost revision got %+v, %v", receipt, err)
	}
	r.expectBest("street", swapped, "60")
	r.expectTidyStore()
}

func TestAChangedOptionActsOnlyWhenApplied(t *testing.T) {
	const both = "north: " + inOrder + "\nsouth: " + inOrder + "\n"
	r := newRig(t, toygame.Regions{})
	north := r.add(isle, api.New)
	_, err := r.Import(t.Context(), "isle", []byte(both))
	check(t, err)
	r.claim(north, swapped, 1)

	r = r.restart(toygame.Regions{}, "games.regions.options.tolls=0-1")
	r.expectBest("isle", both, "0.12")
	check(t, r.ApplyOptions(t.Context()))
	r.expectBest("isle", "north: "+swapped+"\nsouth: "+inOrder+"\n", "10.14")
	r.add(isle, api.Unchanged)
	r.expectTidyStore()
}

func TestChangedRulesActAtOpen(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	old := r.add(street(0, 1, 2, 3), api.New)
	r.claim(old, swapped, 8)

	r = r.restart(toygame.Tour{Rules: 2})
	r.expectBest("street", swapped, "16")
	r.claim(old, inOrder, 6)
	r.expectBest("street", inOrder, "12")
	if best := r.ledger(old).Best(); best.Score != 8 {
		t.Errorf("the new rules judged for the old: %+v", best)
	}
	r.restart(toygame.Tour{}).expectBest("street", inOrder, "6")
}

// northOnly is later rules for Regions, with one part fewer and one option more.
type northOnly struct{ toygame.Regions }

func (n northOnly) Info() games.Info {
	info := n.Regions.Info()
	info.Rules = 2
	info.Options = append(info.Options, games.Option{Name: "season", Default: []string{"winter"}})
	return info
}

func (northOnly) Parts(games.File) ([]string, error) { return []string{"north"}, nil }

func TestChangedRulesMayChangePartsAndOptions(t *testing.T) {
	r := newRig(t, toygame.Regions{})
	r.add(isle, api.New)
	_, err := r.Import(t.Context(), "isle", []byte("south: "+inOrder))
	check(t, err)
	check(t, r.Save(t.Context()))

	r = r.restart(northOnly{})
	r.add(isle, api.Unchanged)
	r.expectTidyStore()
}

func TestAJudgeThatFailsOnOldAnswers(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.claim(r.add(street(0, 1, 2, 3), api.New), inOrder, 6)

	// An error may pass, so the problem waits for a better moment.
	failing := r.restart(toygame.Tour{Rules: 2, BeforeJudge: func(context.Context, string, []byte) error { return errors.New("out of ink") }})
	if files := failing.bests.Files(); len(files) != 0 {
		t.Errorf("the farm has %d files", len(files))
	}
	// A panic will not, so it costs only the answer.
	panicking := r.restart(toygame.Tour{Rules: 2, BeforeJudge: func(context.Context, string, []byte) error { panic("no such city") }})
	if status := panicking.status(); status.Score != nil {
		t.Errorf("the score is %s", status.Score)
	}
	r.restart(toygame.Tour{Rules: 3}).expectBest("street", inOrder, "18")
}

func TestAClaimForASourceThatNoRecordNamesIsJudgedOnce(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	stray := r.add(street(0, 1, 2, 3), api.New)
	source := records.Source{File: street(0, 2, 1, 3), Rules: r.part().Info.Rules}
	stray.Revision = source.RevisionID()
	check(t, r.store.Write(t.Context(), records.PutSource(records.KeyOf(stray), stray.Revision, source)))
	if receipt, err := r.Claim(t.Context(), claimOf(stray, inOrder, 8)); err != nil || receipt.Settled {
		t.Errorf("got %+v, %v", receipt, err)
	}
	r.expectBest("street", inOrder, "6")
}
