package coordinator

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

func packageOf(t *testing.T, files map[string]string) api.Push {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	p, contents, err := plugin.Read(folder)
	check(t, err)
	push, err := api.PushOf(t.Context(), p, contents)
	check(t, err)
	return push
}

func solversFor(t *testing.T, game, solver, version string) api.Push {
	t.Helper()
	manifest := "name: " + game + "\nsolvers: [{name: " + solver + ", command: 'sh solver.sh {problem}'}]"
	return packageOf(t, map[string]string{plugin.ManifestName: manifest, "solver.sh": "echo " + version})
}

func (r rig) push(push api.Push, want api.Change) api.Pushed {
	r.t.Helper()
	pushed, err := r.Push(r.t.Context(), push)
	if err != nil || pushed.Change != want {
		r.t.Fatalf("the push gave %+v, %v; want it %s", pushed, err, want)
	}
	return pushed
}

func (r rig) revoke(revocation api.Revocation) api.Revoked {
	r.t.Helper()
	revoked, err := r.Revoke(r.t.Context(), revocation)
	check(r.t, err)
	return revoked
}

// newBuild pushes a version of the solver "mine".
func (r rig) newBuild(version string, want api.Change) string {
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

func TestARevokedAnswerStaysAway(t *testing.T) {
	r := newRig(t, numbers{})
	first := r.add(numbersFile, api.New)
	r.claim(first, "5", 5)
	r.claim(first, "9", 9)
	edited := games.File{Name: numbersFile.Name, Data: []byte("edited")}
	second := r.add(edited, api.Revised)
	check(t, r.Save(t.Context()))
	if revoked := r.revoke(api.Revocation{Name: "any"}); revoked.Answers[0] != records.Hash([]byte("9")) || revoked.Problems[0].Rejected != 1 {
		t.Errorf("revoking gave %+v", revoked)
	}

	for way, try := range map[string]func(){
		"a restart":      func() { r = r.restart(numbers{}) },
		"a resent claim": func() { r.claim(second, "9", 9) },
		"a late claim":   func() { r.claim(first, "9", 9) },
		"going back":     func() { r.add(numbersFile, api.Revised) },
		"a new revision": func() { r.add(games.File{Name: numbersFile.Name, Data: []byte("again")}, api.Revised) },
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

	r.revoke(api.Revocation{Name: "any", Answer: records.Hash([]byte("5"))[:6]})
	if _, err := r.Submission(t.Context(), "any"); !errors.Is(err, api.ErrUnsolved) {
		t.Errorf("with nothing left, got %v", err)
	}
	r.revoke(api.Revocation{Name: "any", Undo: true})
	r.expectBest("any", "9", "9")
	r.expectTidyStore()
}

func TestRevokingABuildLeavesTheBestOfTheOthers(t *testing.T) {
	r := newRig(t, numbers{}, "keep.history=1", "keep.runners_up=1")
	ref := r.add(numbersFile, api.New)
	sound := r.newBuild("1", api.New)
	faulty := r.newBuild("2", api.Updated)
	r.claim(ref, "3", 3)
	for score := range int64(5) {
		r.claimBy(faulty, ref, 100+score)
	}
	r.claimBy(sound, ref, 7)
	r.claimBy(sound, ref, 6)

	if revoked := r.revoke(api.Revocation{Build: "mine"}); revoked.Build != faulty {
		t.Errorf("the solver's name revoked %+v, want its latest build %s", revoked, faulty)
	}
	r.claimBy(faulty, ref, 200)
	r.expectBest("any", "7", "7")
	if slices.ContainsFunc(r.members(), func(m population.Member) bool { return m.Origin.Build == faulty }) {
		t.Error("the build's members are still there")
	}
	r.revoke(api.Revocation{Build: "numbers/" + sound[:6]})
	r = r.restart(numbers{})
	r.expectBest("any", "3", "3")
	if pushed := r.push(solversFor(t, "numbers", "mine", "1"), api.Updated); len(pushed.Warnings) != 1 || !r.registry.State().Records["numbers"].BuildIsRevoked(sound) {
		t.Errorf("pushing a revoked build gave %+v", pushed)
	}

	r.claimBy(r.newBuild("3", api.Updated), ref, 7)
	r.expectBest("any", "7", "7")
	r.revoke(api.Revocation{Build: faulty, Undo: true})
	r.expectBest("any", "104", "104")
	r.expectTidyStore()
}

func TestAnOlderBackupBringsNoRevokedParent(t *testing.T) {
	from := newRig(t, numbers{})
	to := newRig(t, numbers{})
	ref := from.add(numbersFile, api.New)
	from.claim(ref, "5", 5)
	from.claim(ref, "9", 9)
	to.claim(to.add(numbersFile, api.New), "9", 9)
	to.revoke(api.Revocation{Name: "any"})
	to.restore(from.backup())
	to.expectBest("any", "5", "5")
	if len(to.members()) != 1 {
		t.Errorf("the population is %+v", to.members())
	}
}

func TestNoImportBringsARevokedAnswerBack(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	claim := claimOf(r.add(street(0, 1, 2, 3), api.New), inOrder, 6)
	claim.Origin = population.Origin{Strategy: "mine", Build: r.push(solversFor(t, "tour", "mine", "1"), api.New).Game.Builds[0].Build}
	_, err := r.Claim(t.Context(), claim)
	check(t, err)
	refused := func() {
		t.Helper()
		for _, answer := range []string{inOrder, " 1  2 3 0\r\n"} {
			if _, err := r.Import(t.Context(), "street", []byte(answer)); !errors.Is(err, games.ErrInvalid) {
				t.Errorf("importing %q gave %v", answer, err)
			}
		}
	}
	r.revoke(api.Revocation{Build: "mine"})
	refused()
	r.revoke(api.Revocation{Build: "mine", Undo: true})
	r.revoke(api.Revocation{Name: "street"})
	refused()
}

func TestBuildsBestsAreBounded(t *testing.T) {
	r := newRig(t, numbers{games.Minimise}, "keep.runners_up=1", "keep.builds=2")
	ref := r.add(numbersFile, api.New)
	for score := range int64(9) {
		r.claimBy("build"+strconv.FormatInt(score/2, 10), ref, score)
	}
	if kept := scoresOf(r.ledger(ref).RunnersUp); !slices.Equal(kept, []int64{1, 2, 4}) {
		t.Errorf("the runners-up are %v", kept)
	}
}

func TestAVagueRevocationChangesNothing(t *testing.T) {
	r := newRig(t, toygame.Regions{})
	r.claim(r.add(isle, api.New), inOrder, 6)
	before := r.contents()
	for cause, revocation := range map[string]api.Revocation{
		"either a problem or a build": {},
		"choose one with --part":      {Name: "isle"},
		"at least 6 digits":           {Name: "isle", Answer: records.Hash([]byte(inOrder))[:3]},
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
	r.claim(r.add(street(0, 1, 2, 3, 4), api.New), "2 1 4 3 0", 10)
	r.add(street(0, 1, 2, 3), api.Revised)
	if members := r.members(); len(members) != 1 || !slices.Equal(members[0].Trace.Moves(), []games.Move{2, 1}) || r.status().Score != nil {
		t.Errorf("the population is %+v, want only the two cities before the one that is gone", members)
	}
}

func TestARestoreFollowsTheLaterOfARevocationAndAnUndo(t *testing.T) {
	for name, revocation := range map[string]api.Revocation{"an answer": {Name: "any"}, "a build": {Build: "mine"}} {
		t.Run(name, func(t *testing.T) {
			from := newRig(t, numbers{})
			to := newRig(t, numbers{})
			ref := from.add(numbersFile, api.New)
			from.claim(ref, "5", 5)
			from.claimBy(from.newBuild("1", api.New), ref, 9)
			to.newBuild("1", api.New)
			from.revoke(revocation)
			revoked := from.backup()
			to.restore(revoked)
			to.expectBest("any", "5", "5")

			revocation.Undo = true
			to.revoke(revocation)
			to.restore(revoked)
			to.expectBest("any", "9", "9")
			from.restore(to.backup())
			from.expectBest("any", "9", "9")
		})
	}
}
