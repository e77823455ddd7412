package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// padded is numbers, with anything after a space. A problem file that holds a
// number makes the higher answers invalid.
type padded struct {
	numbers
	rules int
	// panicsOn is an answer that gets no verdict.
	panicsOn string
	ceiling  int64
}

func (p padded) Info() games.Info {
	info := p.numbers.Info()
	info.Rules = p.rules
	return info
}

func (p padded) Load(_ context.Context, source games.Source) (games.Problem, error) {
	_, _ = fmt.Sscan(string(source.File.Data), &p.ceiling) // Any other text sets no ceiling.
	return p, nil
}

func (p padded) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	number, _, _ := strings.Cut(string(answer), " ")
	if number == p.panicsOn {
		panic("out of luck")
	}
	verdict, err := p.numbers.Judge(ctx, []byte(number))
	if p.ceiling > 0 && verdict.Score > p.ceiling {
		return games.Verdict{}, games.Invalid("too high")
	}
	return verdict, err
}

func paddedAnswer(score int64, size int) string {
	return fmt.Sprint(score, strings.Repeat(" ", size))
}

func numbersWith(text string) games.File {
	return games.File{Name: numbersFile.Name, Data: []byte(text)}
}

// editOften pushes the file's revisions so far beyond keep.revisions, each with new rejects.
func (r rig) editOften(ceiling int) {
	r.t.Helper()
	for edit := range 4 {
		ref := r.add(numbersWith(fmt.Sprint(ceiling, " edit ", edit)), api.Revised)
		for reject := range 3 {
			r.claim(ref, fmt.Sprint("x", edit, reject), 1000)
		}
	}
	r.expectTidyStore()
}

func (r rig) expectScores(ref wire.Ref, want ...int64) {
	r.t.Helper()
	if got := scoresOf(r.ledger(ref).Ranking()); !slices.Equal(got, want) {
		r.t.Errorf("the valid answers score %v, want %v", got, want)
	}
}

var tight = []string{"keep.revisions=1", "keep.rejects=0", "keep.megabytes=0"}

func TestALedgerIsBoundedAndLeavesNothingBehind(t *testing.T) {
	for _, keep := range []struct{ history, runnersUp, rejects int }{{4, 3, 2}, {1, 0, 0}} {
		r := newRig(t, numbers{games.Maximise}, fmt.Sprint("keep.history=", keep.history),
			fmt.Sprint("keep.runners_up=", keep.runnersUp), fmt.Sprint("keep.rejects=", keep.rejects))
		ref := r.add(numbersFile, api.New)
		for score := int64(2); score <= 20; score += 2 {
			for _, answer := range []string{strconv.FormatInt(score, 10), strconv.FormatInt(score-1, 10), fmt.Sprint("not ", score)} {
				r.claim(ref, answer, 100)
				r.expectTidyStore()
			}
		}
		r.expectBest("any", "20", "20")
		l := r.ledger(ref)
		history := scoresOf(l.History)
		runnersUp := scoresOf(l.RunnersUp)
		if len(history) != keep.history || !slices.IsSorted(history) || !slices.Equal(runnersUp, []int64{19, 18, 17}[:keep.runnersUp]) {
			t.Errorf("%+v: the history is %v, and the runners-up are %v", keep, history, runnersUp)
		}
		if len(l.Rejects) != keep.rejects || l.Has(records.Hash([]byte("not 20"))) != (keep.rejects > 0) {
			t.Errorf("%+v: the rejects are %+v", keep, l.Rejects)
		}
	}
}

func TestABestOutlivesRevisionsThatRejectIt(t *testing.T) {
	r := newRig(t, padded{}, tight...)
	r.claim(r.add(numbersFile, api.New), "9", 9)
	r.editOften(5)
	r.add(numbersFile, api.Revised)
	r.expectBest("any", "9", "9")
}

func TestUndoBringsBackAnAnswerOfAnyRevision(t *testing.T) {
	for _, revokedFirst := range []bool{true, false} {
		r := newRig(t, padded{}, tight...)
		first := r.add(numbersFile, api.New)
		r.claim(first, "7", 7)
		r.claim(first, "9", 9)
		if !revokedFirst {
			r.add(numbersWith("edited"), api.Revised)
		}
		r.revoke(api.Revocation{Name: "any"})
		r.expectBest("any", "7", "7")
		r.editOften(5)
		r.add(numbersFile, api.Revised)
		if revokedFirst {
			r.expectBest("any", "7", "7")
		}
		r.revoke(api.Revocation{Name: "any", Undo: true})
		r.expectBest("any", "9", "9")
	}
}

func TestAnOldRevisionWhoseBestIsRevokedKeepsTheNextToo(t *testing.T) {
	r := newRig(t, padded{}, "keep.revisions=2", "keep.rejects=0")
	first := r.add(numbersFile, api.New)
	for _, score := range []int64{6, 7, 9} {
		r.claim(first, fmt.Sprint(score), score)
	}
	r.add(numbersWith("edited"), api.Revised)
	r.revoke(api.Revocation{Name: "any"})
	r.editOften(5)
	r.expectScores(first, 9, 7)
	r.add(numbersFile, api.Revised)
	r.expectBest("any", "7", "7")
}

func TestRevokedBuildsAndTheirForerunnersOutliveEveryBound(t *testing.T) {
	r := newRig(t, padded{}, tight...)
	ref := r.add(numbersFile, api.New)
	r.claim(ref, "3", 3)
	builds := []string{r.newBuild("1", api.New), r.newBuild("2", api.Updated)}
	for i, build := range builds {
		for _, score := range []int64{1, 2, 3, 0} {
			r.claimBy(build, ref, int64(10*(i+1))+score)
		}
	}
	r.revoke(api.Revocation{Build: builds[1]})
	r.expectBest("any", "13", "13")
	r.revoke(api.Revocation{Build: builds[0]})
	r.editOften(100)
	r.expectBest("any", "3", "3")

	moved := newRig(t, padded{}, tight...)
	moved.restore(r.backup())
	for _, r := range []rig{r, moved} {
		if l := r.ledger(r.add(numbersWith("last"), api.Revised)); len(l.Rejects) != len(builds) {
			t.Errorf("the rejects are %+v, want the best of each build", l.Rejects)
		}
		r.revoke(api.Revocation{Build: builds[0], Undo: true})
		r.expectBest("any", "13", "13")
		r.revoke(api.Revocation{Build: builds[1], Undo: true})
		r.expectBest("any", "23", "23")
	}
}

func TestALedgerThatIsNotJudgedYetIsNotThinned(t *testing.T) {
	from := newRig(t, padded{})
	ref := from.add(numbersFile, api.New)
	from.claim(ref, "5", 5)
	from.claim(ref, "9", 9)
	to := newRig(t, padded{rules: 2}, tight...)
	to.restore(from.backup(), flatter)
	to.editOften(1)
	to = to.restart(padded{})
	to.add(numbersFile, api.Revised)
	to.expectBest("any", "9", "9")
}

func TestAJudgeThatFailsCostsNoRevisionItsBest(t *testing.T) {
	from := newRig(t, padded{})
	ref := from.add(numbersFile, api.New)
	from.claim(ref, "5", 5)
	from.claim(ref, "9", 9)
	archive := from.backup()
	retry := func(r rig) { r.retryUntil(func() bool { return r.part().Best().Score == 9 }) }
	restore := func(r rig) { r.restore(archive) }
	for name, way := range map[string]struct{ fail, heal func(rig) }{
		"a restore, and a start": {restore, retry},
		"two restores":           {restore, restore},
		"a revision, and a start": {func(r rig) {
			r.restart(padded{}).restore(archive)
			r.restart(padded{panicsOn: "9"}, tight...).editOften(100)
		}, retry},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, padded{panicsOn: "9"}, tight...)
			way.fail(r)
			r = r.restart(padded{panicsOn: "9"}, tight...)
			r.claim(r.part().Ref, "6", 6)
			r.retryUntil(func() bool { return true })
			r.expectBest("any", "6", "6")
			r = r.restart(padded{}, tight...)
			way.heal(r)
			r.expectBest("any", "9", "9")
			r.expectTidyStore()
		})
	}
}

func TestLargeAnswersAreBoundedByBytes(t *testing.T) {
	const size = 400 << 10
	for _, sizesStored := range []bool{true, false} {
		r := newRig(t, padded{})
		ref := r.add(numbersFile, api.New)
		for score := int64(1); score <= 7; score++ {
			r.claim(ref, paddedAnswer(score, size), score)
		}
		if !sizesStored {
			unmeasured := r.ledger(ref).Rewritten(func(e records.Entry) (records.Entry, bool) {
				e.Size = 0
				return e, true
			})
			check(t, r.store.Write(t.Context(), records.PutLedger(ref, unmeasured, unmeasured)...))
		}
		r = r.restart(padded{}, "keep.megabytes=1")
		r.claim(ref, paddedAnswer(8, size), 8)
		r.expectScores(ref, 8, 7, 6, 5)
		next := r.restart(padded{}, "keep.megabytes=0").add(numbersWith("edited"), api.Revised)
		r.expectScores(ref, 8, 7)
		r.expectScores(next, 8, 7)
		r.restart(padded{}).expectTidyStore()
	}
}

// A writeWatch notes the largest write, and fails once no writes are left.
type writeWatch struct{ largest, writes int }

// watch also checks, between writes, that no ledger is stored before what it names.
func (r rig) watch(writes int) *writeWatch {
	w := &writeWatch{writes: writes}
	r.disk.beforeWrite = func(changes []store.Change) error {
		r.expectWholeLedgers()
		size := 0
		for _, change := range changes {
			size += len(change.Value)
		}
		w.largest = max(w.largest, size)
		if size == 0 {
			return nil
		}
		w.writes--
		if w.writes < 0 {
			return store.ErrAway
		}
		return nil
	}
	return w
}

func (r rig) expectWholeLedgers() {
	answers := r.keys(records.AnswersTable)
	sources := r.keys(records.SourcesTable)
	for _, key := range r.keys(records.LedgersTable) {
		names := strings.Split(key, "/")
		ref := wire.Ref{Game: names[0], Name: names[1], Revision: names[2], Part: names[3]}
		for hash := range r.ledger(ref).Hashes() {
			if !slices.Contains(answers, answerKey(ref, hash)) || !slices.Contains(sources, sourceKey(ref)) {
				r.t.Errorf("the ledger %s is stored before its source or its answer %s", key, hash)
			}
		}
	}
}

func TestALongHistoryIsWrittenInBatches(t *testing.T) {
	testenv.Slow(t)
	const size = records.BatchBytes / 2
	from := newRig(t, padded{}, "population.size=1")
	ref := from.add(numbersFile, api.New)
	for score := int64(1); score <= 5; score++ {
		from.claim(ref, paddedAnswer(score, size), score)
	}
	archive := from.backup()
	to := newRig(t, padded{}, "population.size=1")
	for _, step := range []struct {
		rig rig
		do  func() error
	}{
		{from, func() error {
			_, err := from.Add(t.Context(), api.Upload{File: numbersWith("edited")})
			return err
		}},
		{to, func() error {
			problem, err := archive.Problem(archive.Problems[0])
			check(t, err)
			_, err = to.Restore(t.Context(), problem)
			return err
		}},
	} {
		watched := step.rig.watch(1)
		if err := step.do(); !errors.Is(err, store.ErrAway) {
			t.Errorf("with room for one write, got %v", err)
		}
		step.rig.expectTidyStore()
		watched.writes = 100
		check(t, step.do())
		step.rig.expectScores(step.rig.part().Ref, 5, 4, 3, 2, 1)
		if watched.largest >= 3*size {
			t.Errorf("one write had %d bytes", watched.largest)
		}
	}
}

func TestADamagedStoreIsBackedUpAndRevised(t *testing.T) {
	r := newRig(t, padded{})
	first := r.add(numbersFile, api.New)
	r.claim(first, "5", 5)
	second := r.add(numbersWith("edited"), api.Revised)
	r.claim(second, "7", 7)
	r.claim(second, "9", 9)
	check(t, r.store.Write(t.Context(),
		store.Change{Table: records.SourcesTable, Key: sourceKey(first)},
		store.Change{Table: records.AnswersTable, Key: answerKey(second, records.Hash([]byte("7")))}))

	archive := r.backup()
	if warnings := strings.Join(archive.Warnings, "\n"); !strings.Contains(warnings, "lacks revision "+first.Revision) || !strings.Contains(warnings, "lacks an answer") {
		t.Errorf("the warnings are %q", warnings)
	}
	to := newRig(t, padded{})
	to.restore(archive)
	to.expectScores(second, 9, 5)
	to.expectTidyStore()
	r.expectScores(r.add(numbersWith("again"), api.Revised), 9, 5)
}

func TestAFarmRemembersEveryFarmThatWasRestoredIntoIt(t *testing.T) {
	first := newRig(t, numbers{})
	second := newRig(t, numbers{})
	third := newRig(t, numbers{})
	second.add(numbersFile, api.New)
	third.add(numbersFile, api.New)
	second.restore(first.backup())
	third.restore(second.backup())
	third.restore(third.backup())
	want := []string{second.ID(), first.ID()}
	moved := newRig(t, numbers{})
	moved.restore(third.backup())
	for _, r := range []rig{third, third.restart(numbers{}), moved} {
		if farm := r.registry.State().Farm; farm.ID != third.ID() || !slices.Equal(farm.Restored, want) {
			t.Errorf("the farm is %q, want it to remember %q", farm, want)
		}
	}
}
