package coordinator

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func expectResult(t *testing.T, got api.Restored, change api.Change, before, score, warning string) {
	t.Helper()
	said := strings.Join(append(got.Warnings, got.Error), "\n")
	text := fmt.Sprintf("%s %v %v", got.Change, got.Before, got.Score)
	if text != fmt.Sprint(change, " ", before, " ", score) || !strings.Contains(said, warning) || warning == "" && said != "" {
		t.Errorf("restoring gave %s, saying %q; want %s %s %s, saying %q", text, said, change, before, score, warning)
	}
}

const none = "<nil>"

func TestRestoreMergesWithTheSameRevision(t *testing.T) {
	from := newRig(t, toygame.Tour{}).fill()
	archive := from.backup()
	to := newRig(t, toygame.Tour{})
	id := to.ID()
	ref := to.add(street(0, 1, 2, 3), api.New)
	to.claim(ref, "2 3 1 0", 6+2)
	to.work(5, 88)
	to.amend("", "job.time", "70ms")

	results := to.restore(archive)
	expectResult(t, results[0], api.Merged, "6", "6", "")
	expectResult(t, results[1], api.New, none, none, "")
	// An equal answer does not displace the farm's own.
	to.expectBest("street", "2 3 1 0", "6")
	if l := to.ledger(ref); !l.Has(records.Hash([]byte(inOrder))) || len(l.Rejects) != 1 || results[0].Revisions != 1 || to.ID() != id {
		t.Errorf("farm %s has the ledger %+v, after %+v", to.ID(), l, results[0])
	}
	to.expectNothingMore(archive)
	to.expectTidyStore()

	to = to.restart(toygame.Tour{})
	var members []uint64
	for _, m := range to.members() {
		members = append(members, m.Hash)
	}
	if status := to.status(); status.Steps != 1<<53+1 || !slices.Contains(members, 77) || !slices.Contains(members, 88) {
		t.Errorf("the status is %+v, with the members %d", status, members)
	}
	if tuning := to.registry.State().Config.Tuning("tour", "street"); tuning.Job.Time.String() != "70ms" || tuning.Priority != 3 {
		t.Errorf("the settings are %+v", to.registry.State().ConfigStatus())
	}
}

func TestRestoreJudgesUnderTheFarmsRevision(t *testing.T) {
	archive := newRig(t, toygame.Tour{}).fill().backup()
	to := newRig(t, toygame.Tour{})
	ref := to.add(street(0, 1, 2, 3, 4), api.New)
	to.claim(ref, "3 1 4 2 0", 12)
	expectResult(t, to.restore(archive)[0], api.Merged, "12", "8", "differ from the farm's")
	to.expectBest("street", "1 2 3 4 0", "8")
	if status := to.status(); status.Revision != ref.Revision || status.Origin != searched {
		t.Errorf("the status is %+v", status)
	}
	to.expectNothingMore(archive)
	to.expectTidyStore()

	to.add(street(0, 2, 1, 3), api.Revised)
	to.expectBest("street", swapped, "6")
}

// flatter makes every answer claim to be the best there can be.
func flatter(p *backup.Problem) {
	for _, revision := range p.Revisions {
		for i := range revision.Parts {
			read := revision.Parts[i].Read
			revision.Parts[i].Read = func() (backup.Answers, error) {
				answers, err := read()
				history := answers.Ledger.Entries()
				for j := range history {
					history[j].Score = new(int64(-j))
					history[j].Fault = ""
				}
				answers.Ledger = backup.Ledger{History: history}
				return answers, err
			}
		}
	}
}

func TestNoScoreOfABackupIsBelieved(t *testing.T) {
	archive := newRig(t, toygame.Tour{}).fill().backup()
	expectJudged := func(r rig) {
		t.Helper()
		r.expectBest("street", inOrder, "6")
		r.add(street(0, 2, 1, 3), api.Revised)
		r.expectBest("street", swapped, "6")
		r.expectTidyStore()
	}
	to := newRig(t, toygame.Tour{})
	expectResult(t, to.restore(archive, flatter)[0], api.New, none, "6", "the judge disagrees")
	expectJudged(to)

	to = newRig(t, toygame.Tour{})
	to.add(street(0, 1, 2, 3), api.New)
	expectResult(t, to.restore(archive, flatter)[0], api.Merged, none, "6", "the judge disagrees")
	expectJudged(to)

	// A program that lacks the game leaves the judging to one that has it.
	to = newRig(t, numbers{})
	expectResult(t, to.restore(archive, flatter)[0], api.New, none, none, "does not have its game")
	to.expectNothingMore(archive)
	expectJudged(to.restart(toygame.Tour{}))
}

func TestProblemsOfAnUnknownGameMergeToo(t *testing.T) {
	archive := newRig(t, toygame.Tour{}).fill().backup()
	to := newRig(t, toygame.Tour{})
	to.claim(to.add(street(0, 1, 2, 3, 4), api.New), "3 1 4 2 0", 12)
	to = to.restart(numbers{})
	expectResult(t, to.restore(archive)[0], api.Merged, none, none, "does not have its game")
	to.expectNothingMore(archive)
	to.restart(toygame.Tour{}).expectBest("street", "1 2 3 4 0", "8")
}

func TestRestoreUnderOtherRules(t *testing.T) {
	archive := newRig(t, toygame.Tour{}).fill().backup()
	to := newRig(t, toygame.Tour{Rules: 2}, "keep.revisions=1", "keep.runners_up=0")
	expectResult(t, to.restore(archive, flatter)[0], api.New, none, "12", "other rules")
	to.expectNothingMore(archive)
	to.expectTidyStore()
	to.restart(toygame.Tour{}).expectBest("street", inOrder, "6")
}

func TestAProblemThatFailsLeavesNoTrace(t *testing.T) {
	archive := newRig(t, toygame.Tour{}).fill().backup()
	broken := toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error { return errors.New("out of luck") }}
	for cause, attempt := range map[string]struct {
		game games.Game
		edit func(*backup.Problem)
	}{
		"out of luck": {broken, func(*backup.Problem) {}},
		"have been edited": {toygame.Tour{}, func(p *backup.Problem) {
			p.Revisions[0].Data = func() ([]byte, error) { return street(0, 9).Data, nil }
		}},
		"has been edited": {toygame.Tour{}, func(p *backup.Problem) { p.Current().Parts[0].Name = "other" }},
	} {
		to := newRig(t, attempt.game)
		expectResult(t, to.restore(archive, attempt.edit)[0], api.Failed, none, none, cause)
		for key := range to.contents() {
			if strings.Contains(key, "street") {
				t.Errorf("after %q the store has %s", cause, key)
			}
		}
	}
}

func TestMergingLosesNoAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for round := range 12 {
		game := numbers{games.Direction(round % 2)}
		farms := [2]rig{newRig(t, game, "keep.history=3", "keep.runners_up=1"), newRig(t, game, "keep.history=2", "keep.rejects=1")}
		ref := farms[0].add(numbersFile, api.New)
		farms[1].add(numbersFile, api.New)
		for range 12 {
			answer := fmt.Sprint(math.MaxInt64 - random.Int64N(8))
			answer = []string{answer, answer, "+" + answer, "x" + answer}[random.IntN(4)]
			farms[random.IntN(2)].claim(ref, answer, []int64{math.MaxInt64, 0}[round%2])
		}
		all := slices.Concat(farms[0].ledger(ref).Entries(), farms[1].ledger(ref).Entries())
		archive := farms[0].backup()
		farms[1].restore(archive)

		merged := farms[1].ledger(ref)
		for _, e := range all {
			if !merged.Has(e.Hash) || e.Valid() && game.direction.Better(e.Score, merged.Best().Score) || !reflect.DeepEqual(merged.InOrder(game.direction), merged) {
				t.Fatalf("round %d: %+v is lost in %+v", round, e, merged)
			}
		}
		farms[1].expectNothingMore(archive)
		farms[1].expectTidyStore()
	}
}
