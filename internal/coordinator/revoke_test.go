package coordinator

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

func packageOf(t *testing.T, files map[string]string) Push {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	p, contents, err := plugin.Read(folder)
	check(t, err)
	push, err := PushOf(t.Context(), p, contents)
	check(t, err)
	return push
}

func solversFor(t *testing.T, game, solver, version string) Push {
	t.Helper()
	manifest := "name: " + game + "\nsolvers: [{name: " + solver + ", command: 'sh solver.sh {problem}'}]"
	return packageOf(t, map[string]string{plugin.ManifestName: manifest, "solver.sh": "echo " + version})
}

func (r rig) push(push Push, want Change) Pushed {
	r.t.Helper()
	pushed, err := r.Push(r.t.Context(), push)
	if err != nil || pushed.Change != want {
		r.t.Fatalf("the push gave %+v, %v; want it %s", pushed, err, want)
	}
	return pushed
}

func (r rig) revoke(revocation Revocation) Revoked {
	r.t.Helper()
	revoked, err := r.Revoke(r.t.Context(), revocation)
	check(r.t, err)
	return revoked
}

// newBuild pushes a version of the solver "mine".
func (r rig) newBuild(version string, want Change) string {
	r.t.Helper()
	return r.push(solversFor(r.t, "numbers", "mine", version), want).Game.Builds[0].Build
}

func (r rig) claimBy(build string, ref wire.Ref, score int64) {
	r.t.Helper()
	claim := claimOf(ref, strconv.FormatInt(score, 10), score)
	claim.Origin = population.Origin{Strategy: "mine", Build: build}
	if receipt, err := r.Claim(r.t.Context(), claim); err != nil || !receipt.Settled {
		r.t.Fatalf("the claim of %d got %+v, %v", score, receipt, err)
	}
}

func (r rig) members() population.Population { return r.sortedFiles()[0].problems[0].learnt.Members }

func TestARevokedAnswerStaysAway(t *testing.T) {
	r := newRig(t, numbers{})
	first := r.add(numbersFile, New)
	r.claim(first, "5", 5)
	r.claim(first, "9", 9)
	edited := games.File{Name: numbersFile.Name, Data: []byte("edited")}
	second := r.add(edited, Revised)
	check(t, r.Save(t.Context()))
	if revoked := r.revoke(Revocation{Name: "any"}); revoked.Answers[0] != hashOf([]byte("9")) || revoked.Problems[0].Rejected != 1 {
		t.Errorf("revoking gave %+v", revoked)
	}

	for way, try := range map[string]func(){
		"a restart":      func() { r = r.restart(numbers{}) },
		"a resent claim": func() { r.claim(second, "9", 9) },
		"a late claim":   func() { r.claim(first, "9", 9) },
		"going back":     func() { r.add(numbersFile, Revised) },
		"a new revision": func() { r.add(games.File{Name: numbersFile.Name, Data: []byte("again")}, Revised) },
		"an import": func() {
			if _, err := r.Import(t.Context(), "any", []byte("9")); !errors.Is(err, games.ErrInvalid) {
				t.Errorf("importing it gave %v", err)
			}
		},
	} {
		try()
		r.expectBest("any", "5", "5")
		if slices.ContainsFunc(r.members(), func(m population.Member) bool { return string(m.Answer) == "9" }) {
			t.Errorf("after %s it is in the population", way)
		}
	}

	r.revoke(Revocation{Name: "any", Answer: hashOf([]byte("5"))[:6]})
	if _, err := r.Submission(t.Context(), "any"); !errors.Is(err, ErrUnsolved) {
		t.Errorf("with nothing left, got %v", err)
	}
	r.revoke(Revocation{Name: "any", Undo: true})
	r.expectBest("any", "9", "9")
	r.expectTidyStore()
}

func TestRevokingABuildLeavesTheBestOfTheOthers(t *testing.T) {
	r := newRig(t, numbers{}, "keep.history=1", "keep.runners_up=1")
	ref := r.add(numbersFile, New)
	sound := r.newBuild("1", New)
	faulty := r.newBuild("2", Updated)
	r.claim(ref, "3", 3)
	for score := range int64(5) {
		r.claimBy(faulty, ref, 100+score)
	}
	r.claimBy(sound, ref, 7)
	r.claimBy(sound, ref, 6)

	if revoked := r.revoke(Revocation{Build: "mine"}); revoked.Build != faulty {
		t.Errorf("the solver's name revoked %+v, want its latest build %s", revoked, faulty)
	}
	r.claimBy(faulty, ref, 200)
	r.expectBest("any", "7", "7")
	if slices.ContainsFunc(r.members(), func(m population.Member) bool { return m.Origin.Build == faulty }) {
		t.Error("the build's members are still there")
	}
	r.revoke(Revocation{Build: "numbers/" + sound[:6]})
	r = r.restart(numbers{})
	r.expectBest("any", "3", "3")
	if pushed := r.push(solversFor(t, "numbers", "mine", "1"), Updated); len(pushed.Warnings) != 1 || !r.revoked("numbers", sound) {
		t.Errorf("pushing a revoked build gave %+v", pushed)
	}

	r.claimBy(r.newBuild("3", Updated), ref, 7)
	r.expectBest("any", "7", "7")
	r.revoke(Revocation{Build: faulty, Undo: true})
	r.expectBest("any", "104", "104")
	r.expectTidyStore()
}

func TestNoJobInFlightBringsARevokedBuildsAnswerBack(t *testing.T) {
	r := newRig(t, numbers{})
	ref := r.add(numbersFile, New)
	faulty := r.newBuild("1", New)
	sound := r.newBuild("2", Updated)
	r.claimBy(sound, ref, 3)
	r.claimBy(faulty, ref, 9)
	p := r.sortedFiles()[0].problems[0]
	parents := r.members()
	before := time.Now().Add(-time.Second)
	r.jobs["search"] = &lease{problem: p, made: before}
	r.jobs["solver"] = &lease{problem: p, made: before, run: &run{start: 1}}
	r.revoke(Revocation{Build: faulty})

	_, err := r.collect(t.Context(), wire.Result{Job: "search", Survivors: parents})
	check(t, err)
	echo := wire.Claim{Problem: ref, Answer: []byte("9"), Origin: population.Origin{Strategy: "other", Build: sound, Ancestor: "mine"}, Draft: &wire.Draft{Job: "solver"}}
	for _, r := range []rig{r, r.restart(numbers{})} {
		_, err = r.Claim(t.Context(), echo)
		check(t, err)
		r.expectBest("any", "3", "3")
		if len(r.members()) != 1 {
			t.Errorf("the population is %+v", r.members())
		}
	}
}

func TestAnOlderBackupBringsNoRevokedParent(t *testing.T) {
	from := newRig(t, numbers{})
	to := newRig(t, numbers{})
	ref := from.add(numbersFile, New)
	from.claim(ref, "5", 5)
	from.claim(ref, "9", 9)
	to.claim(to.add(numbersFile, New), "9", 9)
	to.revoke(Revocation{Name: "any"})
	to.restore(from.backup())
	to.expectBest("any", "5", "5")
	if len(to.members()) != 1 {
		t.Errorf("the population is %+v", to.members())
	}
}

func TestNoImportBringsARevokedAnswerBack(t *testing.T) {
	r := newSolverRig(t, `[{name: mine, command: mine}]`)
	refused := func() {
		t.Helper()
		for _, answer := range []string{inOrder, " 1  2 3 0\r\n"} {
			if _, err := r.Import(t.Context(), "street", []byte(answer)); !errors.Is(err, games.ErrInvalid) {
				t.Errorf("importing %q gave %v", answer, err)
			}
		}
	}
	r.host("a", 2, plugin.Platform)
	r.answerInOrder(r.expectRun("a"))
	r.revoke(Revocation{Build: "mine"})
	refused()
	r.revoke(Revocation{Build: "mine", Undo: true})
	r.revoke(Revocation{Name: "street"})
	refused()
}

func TestRevokingABuildSparesTheSameAnswerFromItsSuccessor(t *testing.T) {
	r := newSolverRig(t, `[{name: mine, command: mine}]`)
	r.host("a", 2, plugin.Platform)
	old := r.expectRun("a")
	r.answerInOrder(old)
	r.push(solversFor(t, "tour", "mine", "2"), Updated)
	r.answerInOrder(r.expectRun("a"))

	r.revoke(Revocation{Build: old.job.Origin.Build})
	r.pass(time.Minute)
	r.answerInOrder(r.expectRun("a"))
	r.expectBest("street", inOrder, "6")
}

func TestBuildsBestsAreBounded(t *testing.T) {
	r := newRig(t, numbers{games.Minimise}, "keep.runners_up=1", "keep.builds=2")
	ref := r.add(numbersFile, New)
	for score := range int64(9) {
		r.claimBy("build"+strconv.FormatInt(score/2, 10), ref, score)
	}
	if kept := mapEach(r.ledger(ref).RunnersUp, func(e entry) int64 { return e.Score }); !slices.Equal(kept, []int64{1, 2, 4}) {
		t.Errorf("the runners-up are %v", kept)
	}
}

func TestAVagueRevocationChangesNothing(t *testing.T) {
	r := newRig(t, toygame.Regions{})
	r.claim(r.add(isle, New), inOrder, 6)
	before := r.contents()
	for cause, revocation := range map[string]Revocation{
		"either a problem or a build": {},
		"choose one with --part":      {Name: "isle"},
		"at least 6 digits":           {Name: "isle", Answer: hashOf([]byte(inOrder))[:3]},
		"no answer yet":               {Name: "isle", Part: "south"},
		"no solver or build":          {Build: "mine"},
		"no such answer":              {Name: "isle", Undo: true},
	} {
		if _, err := r.Revoke(t.Context(), revocation); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v gave %v, want %q", revocation, err, cause)
		}
	}
	r.expectContents(before)
}

func TestTheLegalStartOfABrokenTraceBecomesAParent(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.claim(r.add(street(0, 1, 2, 3, 4), New), "2 1 4 3 0", 10)
	r.add(street(0, 1, 2, 3), Revised)
	if members := r.members(); len(members) != 1 || !slices.Equal(members[0].Trace.Moves(), []games.Move{2, 1}) || r.status().Score != nil {
		t.Errorf("the population is %+v, want only the two cities before the one that is gone", members)
	}
}

// endless is numbers with a judge that never returns from the answer 13.
type endless struct {
	numbers
	release <-chan struct{}
}

func (e endless) Load(context.Context, games.Source) (games.Problem, error) { return e, nil }

func (e endless) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	if string(answer) == "13" {
		<-e.release
	}
	return e.numbers.Judge(ctx, answer)
}

func TestAJudgeThatNeverReturnsIsGivenUp(t *testing.T) {
	game := endless{release: t.Context().Done()}
	r := newRig(t, game, "judge_time=1ms")
	ref := r.add(numbersFile, New)
	if _, err := r.Import(t.Context(), "any", []byte("13")); !overran(err) {
		t.Errorf("the import gave %v", err)
	}
	for try := 1; try <= failureLimit; try++ {
		if receipt, err := r.Claim(t.Context(), claimOf(ref, "13", 13)); err != nil || receipt.Settled != (try == failureLimit) {
			t.Errorf("try %d got %+v, %v", try, receipt, err)
		}
	}
	r.restart(numbers{}).add(games.File{Name: numbersFile.Name, Data: []byte("mended")}, Revised)
	r.restart(numbers{}).expectBest("any", "13", "13")
}
