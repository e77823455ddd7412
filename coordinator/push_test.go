//go:build unix

package coordinator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/population"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

// digits is a game whose judge is a line of shell, with the answer in $n.
func digits(t *testing.T, judge string, moreManifest ...string) api.Push {
	t.Helper()
	manifest := "name: digits\nproblems: '*.in'\nanswer_ending: .out\njudge: sh judge.sh {answer}\n" + strings.Join(moreManifest, "\n")
	if !strings.Contains(manifest, "direction") {
		manifest += "\ndirection: maximise"
	}
	return packageOf(t, map[string]string{plugin.ManifestName: manifest, "judge.sh": `read n < "$1"; ` + judge, "split.sh": "exit 1"})
}

const (
	asItIs   = `echo $n`
	belowTen = `[ $n -lt 10 ] && echo $n || echo invalid: too high`
)

// keptPackages is how many of a game's packages the farm keeps.
const keptPackages = 4

var digitsFile = games.File{Name: "a.in", Data: []byte("any")}

// withHost is restart for a coordinator that takes games.
func (r rig) withHost(allowCommands bool, settings ...string) rig {
	r.t.Helper()
	options := r.options(toygame.Tour{}, settings...)
	options.Host.AllowCommands = allowCommands
	return r.open(options)
}

// digitsRig has the answers 5 and 12.
func digitsRig(t *testing.T, settings ...string) (rig, wire.Ref) {
	t.Helper()
	r := newRig(t, toygame.Tour{}).withHost(true, settings...)
	r.push(digits(t, asItIs), api.New)
	ref := r.add(digitsFile, api.New)
	r.claim(ref, "5", 5)
	r.claim(ref, "12", 12)
	return r, ref
}

func shown(score *json.Number) string {
	if score == nil {
		return "-"
	}
	return score.String()
}

func expectMove(t *testing.T, moves []api.Rescored, want string) {
	t.Helper()
	var got []string
	for _, m := range moves {
		got = append(got, fmt.Sprintf("%s %s>%s, %d replaced, %d lost", m.Name, shown(m.Before), shown(m.Score), m.Replaced, m.Rejected))
	}
	if strings.Join(got, "; ") != want {
		t.Errorf("the moves are %q, want %q", got, want)
	}
}

func TestRulesChangeAndGoBack(t *testing.T) {
	r, old := digitsRig(t, "keep.runners_up=0", "keep.rejects=0", "keep.history=2")
	before := r.contents()
	dry := digits(t, belowTen)
	dry.DryRun = true
	expectMove(t, r.push(dry, api.Revised).Problems, "a 12>5, 1 replaced, 1 lost")
	r.expectContents(before)

	expectMove(t, r.push(digits(t, belowTen), api.Revised).Problems, "a 12>5, 1 replaced, 1 lost")
	r.expectBest("a", "5", "5")
	r.claim(old, "8", 800)
	r.expectBest("a", "8", "8")
	expectMove(t, r.push(digits(t, belowTen), api.Unchanged).Problems, "")

	r.push(digits(t, asItIs, "direction: minimise"), api.Revised)
	r.expectBest("a", "5", "5")
	r = r.withHost(true)
	expectMove(t, r.push(digits(t, asItIs), api.Revised).Problems, "a 5>12, 1 replaced, 0 lost")
	r.expectBest("a", "12", "12")
	if r.status().Revision != old.Revision {
		t.Errorf("going back gave the revision %s, want %s", r.status().Revision, old.Revision)
	}
	r.expectTidyStore()
}

func TestRulesThatMoveNoScoreKeepTheHistoryAndThePopulation(t *testing.T) {
	r, ref := digitsRig(t)
	member := population.Member{Answer: []byte("9"), Score: new(int64(9)), Done: true, Origin: searched}
	member.Hash = member.ID()
	r.dispatcher.MergePopulation(ref, records.Population{Work: map[string]api.Work{"evolve": {Steps: 1000}}, Members: population.Population{member}}, false)
	before := r.part().Ledger
	isMember := func(m population.Member) bool { return string(m.Answer) == "9" }

	for _, judge := range []string{asItIs + " # reworded", asItIs} {
		r.push(digits(t, judge), api.Revised)
		check(t, r.dispatcher.Save(t.Context()))
		r = r.withHost(true)
		sameEntry := func(a, b records.Entry) bool { return a.Hash == b.Hash && a.Judged.Equal(b.Judged) }
		if after := r.part().Ledger; len(after.History) != 2 || !slices.EqualFunc(after.Entries(), before.Entries(), sameEntry) {
			t.Errorf("the ledger was %+v, and is %+v", before, after)
		}
		if r.status().Steps != 1000 || !slices.ContainsFunc(r.members(), isMember) {
			t.Errorf("%d steps are left, and the members %+v", r.status().Steps, r.members())
		}
	}

	r.push(digits(t, `[ $n = 5 ] && echo 6 || echo $n`), api.Revised)
	if len(r.part().Ledger.History) != 1 || r.status().Steps != 0 || slices.ContainsFunc(r.members(), isMember) {
		t.Errorf("after a score has moved, the history is %+v, with %d steps", r.part().Ledger.History, r.status().Steps)
	}
}

func TestGoingBackCarriesNothingOverIfALaterAnswerMoves(t *testing.T) {
	r, _ := digitsRig(t)
	r.push(digits(t, `[ $n = 1 ] && echo 2 || echo $n`), api.Revised)
	offer := bests.Offer{Sender: bests.FromUser, Problem: r.part().Ref, Data: []byte("1"), Origin: searched}
	_, err := r.bests.Offer(t.Context(), offer)
	check(t, err)
	r.dispatcher.MergePopulation(r.part().Ref, records.Population{Work: map[string]api.Work{"evolve": {Steps: 1000}}}, false)
	r.push(digits(t, asItIs), api.Revised)
	if steps := r.status().Steps; steps != 0 {
		t.Errorf("%d steps of the other rules are left", steps)
	}
}

func TestTheBestOutlastsAnyNumberOfFaultyRules(t *testing.T) {
	r, _ := digitsRig(t, "keep.revisions=2", "keep.rejects=1")
	for i := range keptPackages + 2 {
		r.push(digits(t, "echo invalid: bug "+strconv.Itoa(i)), api.Revised)
	}
	r.push(digits(t, asItIs), api.Revised)
	r.expectBest("a", "12", "12")
	if contents := r.keys(records.ContentsTable); len(contents) != keptPackages {
		t.Errorf("%d judges are stored, want %d", len(contents), keptPackages)
	}
	r.expectTidyStore()
}

func TestFaultyRulesChangeNothingUnlessForced(t *testing.T) {
	r, _ := digitsRig(t)
	before := r.contents()
	crashing := digits(t, `[ $n = 12 ] && { echo oops >&2; exit 3; }; echo $n`)
	unloadable := digits(t, asItIs, "split: sh split.sh {file} {parts}", "join: sh split.sh {parts}")
	for cause, push := range map[string]api.Push{"oops": crashing, "exit code 1": unloadable} {
		if fault := r.push(push, api.Failed).Problems[0].Error; !strings.Contains(fault, cause) {
			t.Errorf("the push failed with %q, want %q", fault, cause)
		}
		r.expectContents(before)
	}

	unloadable.Force, crashing.Force = true, true
	r.push(unloadable, api.Revised)
	for _, r := range []rig{r, r.withHost(true)} {
		r.expectBest("a", "12", "12")
		if r.status().Rest != api.LeftBehind {
			t.Errorf("the problem that cannot be loaded rests as %q", r.status().Rest)
		}
	}
	r.push(crashing, api.Revised)
	r.expectBest("a", "5", "5")
	r.push(digits(t, asItIs), api.Revised)
	r.expectBest("a", "12", "12")
	if r.status().Resting {
		t.Errorf("it still rests: %s", r.status().Rest)
	}
}

func TestAProblemThatIsLeftBehindKeepsItsDecimals(t *testing.T) {
	r, _ := digitsRig(t)
	for i := range keptPackages + 1 {
		unloadable := digits(t, "echo "+strconv.Itoa(i), "decimals: 1", "split: sh split.sh {file} {parts}", "join: sh split.sh {parts}")
		unloadable.Force = true
		r.push(unloadable, api.Revised)
	}
	r.withHost(true).expectBest("a", "12", "12")
}

func TestClaimsDuringAPushAreJudgedUnderItsRules(t *testing.T) {
	r, old := digitsRig(t)
	var claiming sync.WaitGroup
	claiming.Go(func() {
		for _, score := range []int64{13, 14, 15} {
			if receipt, err := r.Claim(t.Context(), claimOf(old, strconv.FormatInt(score, 10), score)); err != nil || !receipt.Settled {
				t.Errorf("the claim of %d got %+v, %v", score, receipt, err)
			}
			if _, err := r.Detail(t.Context(), "a", ""); err != nil {
				t.Error(err)
			}
		}
	})
	r.push(digits(t, "echo ${n}0"), api.Revised)
	claiming.Wait()
	r.expectBest("a", "15", "150")
}

func TestAnInterruptedPushChangesNothing(t *testing.T) {
	r, _ := digitsRig(t)
	before := r.contents()
	judging := t.TempDir() + "/judging"
	check(t, syscall.Mkfifo(judging, 0o600))
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		_, _ = os.ReadFile(judging)
		interrupt()
	}()
	if _, err := r.Push(ctx, digits(t, "echo > "+judging+"; exec sleep 600")); !errors.Is(err, context.Canceled) {
		t.Errorf("the push gave %v", err)
	}
	r.expectContents(before)
	r.expectBest("a", "12", "12")
}

func TestAPushThatIsCutOffLeavesOldRulesOrNew(t *testing.T) {
	for writes, want := range []string{"12", "12", "5", "5"} {
		r, _ := digitsRig(t)
		r.claim(r.add(games.File{Name: "b.in"}, api.New), "12", 12)
		r.watch(writes)
		if _, err := r.Push(t.Context(), digits(t, belowTen)); !errors.Is(err, store.ErrAway) || !strings.Contains(err.Error(), "push again") {
			t.Errorf("after %d writes the push gave %v", writes, err)
		}
		if b := r.reports.Problem(r.bests.Files()[1]); b.Resting != (want == "5") {
			t.Errorf("after %d writes, the file that is under the old rules rests as %q", writes, b.Rest)
		}
		r.disk.free()
		r = r.withHost(true)
		r.expectBest("a", want, want)
		_, err := r.Push(t.Context(), digits(t, asItIs))
		check(t, err)
		r.expectBest("b", "12", "12")
		r.expectTidyStore()
	}
}

func TestWithoutAllowCommandsNoneRuns(t *testing.T) {
	witness := t.TempDir() + "/ran"
	r, ref := digitsRig(t)
	r.push(digits(t, asItIs+"; [ $n = 13 ] && touch "+witness+"; true"), api.Revised)
	r = r.withHost(false)
	r.expectBest("a", "12", "12")
	if r.status().Rest != api.NeedsCommands {
		t.Errorf("it rests as %q", r.status().Rest)
	}
	if receipt, err := r.Claim(t.Context(), claimOf(ref, "13", 13)); receipt.Settled || err != nil {
		t.Errorf("a claim got %+v, %v; it should wait", receipt, err)
	}
	_, importErr := r.Import(t.Context(), "a", []byte("13"))
	_, addErr := r.Add(t.Context(), api.Upload{File: games.File{Name: "b.in"}})
	_, pushErr := r.Push(t.Context(), digits(t, belowTen))
	for _, err := range []error{importErr, addErr, pushErr} {
		if err == nil || !strings.Contains(err.Error(), "--allow-commands") {
			t.Errorf("got %v, want the cure", err)
		}
	}
	if exists(witness) {
		t.Error("the judge ran")
	}
	r.withHost(true).claim(ref, "13", 13)
	if !exists(witness) {
		t.Error("the judge leaves no trace, so the test shows nothing")
	}
}

func TestUnsuitablePackagesAreRefused(t *testing.T) {
	r, _ := digitsRig(t)
	damaged := digits(t, belowTen)
	damaged.Contents = map[string][]byte{damaged.Package.Files[0].Hash: []byte("other")}
	replacing := digits(t, asItIs)
	replacing.Package.Manifest.Name = "tour"
	for cause, push := range map[string]api.Push{
		"it is empty":          {},
		"did not arrive whole": damaged,
		"compiled in, and":     replacing,
		"remove the rules":     solversFor(t, "digits", "greedy", "1"),
		"no game absent":       solversFor(t, "absent", "greedy", "1"),
		"name of a strategy":   solversFor(t, "tour", "auto", "1"),
	} {
		if _, err := r.Push(t.Context(), push); !errors.Is(err, problemfile.ErrUnusable) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestOnlyWhatTheFarmLacksIsSent(t *testing.T) {
	r, ref := digitsRig(t)
	slower := digits(t, asItIs, "solvers: [{name: mine, command: 'sh split.sh {problem}'}]")
	judge, solver := slower.Package.Files[0].Hash, slower.Package.Files[1].Hash
	if lacks, err := r.Lacks(t.Context(), []string{judge, solver}); err != nil || !slices.Equal(lacks, []string{solver}) {
		t.Errorf("the farm lacks %q (%v), want only the solver", lacks, err)
	}
	delete(slower.Contents, judge)
	expectMove(t, r.push(slower, api.Updated).Problems, "")
	r.claim(ref, "13", 13)
	r.expectBest("a", "13", "13")
}

func TestAPushedGameIsBackedUp(t *testing.T) {
	r, _ := digitsRig(t)
	r.push(digits(t, belowTen), api.Revised)
	archive := r.backup()
	wary := newRig(t, toygame.Tour{}).withHost(false)
	wary.restore(archive)
	if len(wary.bests.Files()) > 0 {
		t.Error("scores are shown that no judge here has confirmed")
	}
	direct := newRig(t, toygame.Tour{}).withHost(true)
	direct.restore(archive)
	direct.expectNothingMore(archive)
	for _, moved := range []rig{direct, wary.withHost(true)} {
		moved.expectBest("a", "5", "5")
		moved.push(digits(t, asItIs), api.Revised)
		moved.expectBest("a", "12", "12")
	}
}

func TestScoresAtBothEnds(t *testing.T) {
	low := strconv.Itoa(math.MinInt64)
	high := strconv.Itoa(math.MaxInt64)
	r, ref := digitsRig(t)
	r.claim(ref, high, math.MaxInt64)
	_, err := r.Import(t.Context(), "a", []byte(low))
	check(t, err)
	expectMove(t, r.push(digits(t, asItIs, "direction: minimise"), api.Revised).Problems, "a "+high+">"+low+", 1 replaced, 0 lost")
	moved := newRig(t, toygame.Tour{}).withHost(true)
	moved.restore(r.backup())
	moved.expectBest("a", low, low)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
