package coordinator

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

const turnTimeout = time.Minute

var (
	accepted = api.ContestReply{State: api.Accepted}
	refused  = api.ContestReply{State: api.Refused, Reason: "too long"}
	failed   = api.ContestReply{State: api.Unsent, Reason: "exit code 1"}
)

// newSubmitRig has a problem of the game numbers for each NAME=ANSWER.
func newSubmitRig(t *testing.T, game games.Game, answers ...string) rig {
	r := newRig(t, game)
	for _, given := range answers {
		name, answer, _ := strings.Cut(given, "=")
		r.add(games.File{Name: name + ".txt"}, api.New)
		r.give(name, answer)
	}
	return r
}

func (r rig) give(name string, answers ...string) {
	r.t.Helper()
	for _, answer := range answers {
		_, err := r.Import(r.t.Context(), name, []byte(answer))
		check(r.t, err)
	}
}

func (r rig) takeTurn(name string, pace api.Pace) api.Turn {
	r.t.Helper()
	turn, err := r.TakeTurn(r.t.Context(), api.TurnRequest{Name: name, Pace: pace, Timeout: turnTimeout})
	check(r.t, err)
	return turn
}

func (r rig) reportTurn(name string, turn api.Turn, reply api.ContestReply) api.Sent {
	r.t.Helper()
	sent, err := r.ReportTurn(r.t.Context(), api.TurnReport{Name: name, Turn: turn.ID, ContestReply: reply})
	check(r.t, err)
	return sent
}

// expectSend takes a turn with no pace, checks its answer, and ends it with a reply.
func (r rig) expectSend(name, answer string, reply api.ContestReply) api.Turn {
	r.t.Helper()
	turn := r.takeTurn(name, api.Pace{})
	if string(turn.Data) != answer {
		r.t.Fatalf("the turn of %s has %q, want %q", name, turn.Data, answer)
	}
	r.reportTurn(name, turn, reply)
	return turn
}

// expectQueue takes each unsent problem as NAME+WAIT.
func (r rig) expectQueue(pace api.Pace, want string) {
	r.t.Helper()
	queue, err := r.SubmitQueue(r.t.Context(), pace)
	check(r.t, err)
	var words []string
	for _, q := range queue.Unsent {
		words = append(words, strings.TrimSuffix(fmt.Sprintf("%s+%v", q.Name, q.Wait), "+0s"))
	}
	if got := strings.Join(words, " "); got != want {
		r.t.Errorf("the queue is %q, want %q", got, want)
	}
}

func (r rig) expectSubmitted(state api.SubmitState, reason string) {
	r.t.Helper()
	if got := r.status().Submitted; got == nil || got.State != state || got.Reason != reason {
		r.t.Errorf("the status is %+v, want %s and %q", got, state, reason)
	}
}

// summed is a ranked game whose points are its scores.
type summed struct{ numbers }

func (summed) Points(score int64, _ *int64) float64 { return float64(score) }

func TestTheMostPointsAreSentFirst(t *testing.T) {
	for want, game := range map[string]games.Game{"c a b": numbers{}, "b a c": summed{}} {
		r := newSubmitRig(t, game, "a=10", "b=1000", "c=5")
		r.expectQueue(api.Pace{}, "b a c")
		r.expectSend("a", "10", accepted)
		r.expectSend("b", "1000", accepted)
		r.give("a", "20")
		r.give("b", "1100")
		r.expectQueue(api.Pace{}, want)
	}
}

func TestThePaceCountsFromTheEndOfATurnAndOutlastsARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pace := api.Pace{Interval: 3 * time.Second, ProblemInterval: 5 * time.Minute}
		r := newSubmitRig(t, numbers{}, "a=2", "b=1")
		turn := r.takeTurn("a", pace)
		time.Sleep(10 * time.Second)
		if r.takeTurn("b", pace).ID != "" {
			t.Error("two turns are open")
		}
		r.reportTurn("a", turn, accepted)
		r.give("a", "3")
		r = r.restart(numbers{})
		r.expectQueue(pace, "b+3s a+5m0s")
		time.Sleep(3*time.Second - time.Nanosecond)
		if r.takeTurn("b", pace).ID != "" {
			t.Error("a turn came early")
		}
		time.Sleep(time.Nanosecond)
		if r.takeTurn("a", pace).ID != "" || r.takeTurn("b", pace).ID == "" {
			t.Error("the pause for a problem does not hold for that problem alone")
		}
	})
}

func TestATurnThatIsNeverReportedMayHaveArrived(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newSubmitRig(t, numbers{}, "a=1")
		r.expectSend("a", "1", accepted)
		r.give("a", "2")
		r.takeTurn("a", api.Pace{})
		_, err := r.Revoke(t.Context(), api.Revocation{Name: "a"})
		check(t, err)
		r = r.restart(numbers{})
		r.expectQueue(api.Pace{}, "a+1m1s")
		time.Sleep(turnTimeout + time.Second)
		r.expectSend("a", "1", accepted)
		r.expectQueue(api.Pace{}, "")
	})
}

func TestATurnThatEndsAfterALaterOneIsFollowedByTheBest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newSubmitRig(t, numbers{}, "a=1")
		late := r.takeTurn("a", api.Pace{})
		r.give("a", "2")
		time.Sleep(turnTimeout + time.Second)
		r.expectSend("a", "2", accepted)
		r.reportTurn("a", late, accepted)
		r.expectSend("a", "2", accepted)
		r.expectQueue(api.Pace{}, "")
	})
}

func TestPausesGrowWithFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pace := api.Pace{Interval: time.Second}
		r := newSubmitRig(t, numbers{}, "a=4", "b=3", "c=2", "d=1")
		for range 3 {
			r.expectSend("a", "4", failed)
		}
		r.expectSubmitted(api.Unsent, failed.Reason)
		r.expectQueue(pace, "a+8s b+1s c+1s d+1s")
		r.expectSend("b", "3", failed)
		r.expectSend("c", "2", failed)
		r.expectQueue(pace, "a+8s b+4s c+4s d+4s")
		r.expectSend("d", "1", accepted)
		r.expectQueue(pace, "a+8s b+2s c+2s")
		for range 100 {
			r.expectSend("a", "4", failed)
		}
		r.expectQueue(pace, "a+1m0s b+2s c+2s")
	})
}

func TestNoTurnIsGrantedPastTheLimitOrTheDeadline(t *testing.T) {
	r := newSubmitRig(t, numbers{}, "a=1", "b=1")
	r.expectSend("a", "1", failed)
	for want, pace := range map[string]api.Pace{"limit of 1 submission": {Limit: 1}, "deadline": {Deadline: time.Now()}} {
		queue, err := r.SubmitQueue(t.Context(), pace)
		check(t, err)
		if !strings.Contains(queue.Closed, want) || r.takeTurn("b", pace).ID != "" {
			t.Errorf("%+v leaves the queue %+v", pace, queue)
		}
	}
	if r.takeTurn("b", api.Pace{Limit: 2, Deadline: time.Now().Add(time.Hour)}).ID == "" {
		t.Error("no turn is granted within both")
	}
}

func TestARefusedAnswerIsFollowedByTheNextBest(t *testing.T) {
	r := newSubmitRig(t, numbers{}, "a=1")
	if r.status().Submitted != nil {
		t.Error("a farm that has never submitted shows a state")
	}
	r.expectSend("a", "1", accepted)
	r.give("a", "2", "3")
	late := r.expectSend("a", "3", api.ContestReply{State: api.Pending, Ticket: "t1"})
	r.expectSubmitted(api.Pending, "")
	r.expectQueue(api.Pace{}, "")
	r.reportTurn("a", late, refused)
	r.expectSend("a", "2", refused)
	r.expectSend("a", "1", accepted)
	r.expectQueue(api.Pace{}, "")
	r.expectSubmitted(api.Refused, refused.Reason)
	r.expectBest("a", "3", "3")
	if sent := r.reportTurn("a", late, accepted); sent.State != api.Refused {
		t.Errorf("a second report changed a turn to %+v", sent)
	}

	check(t, r.SubmitAgain(t.Context(), "a"))
	r.expectSend("a", "3", accepted)
	r.expectSubmitted(api.Accepted, "")
}

func TestALesserAnswerNeverReplacesOneThatTheLedgerHasDropped(t *testing.T) {
	r := newSubmitRig(t, numbers{}, "a=5").restart(numbers{}, "keep.runners_up=0", "keep.history=1")
	r.expectSend("a", "5", accepted)
	r.give("a", "9")
	_, err := r.Revoke(t.Context(), api.Revocation{Name: "a"})
	check(t, err)
	r.give("a", "1")
	r.expectBest("a", "1", "1")
	r.expectQueue(api.Pace{}, "")
}

func TestARefusalOfSeveralPartsLowersOneAtATime(t *testing.T) {
	joined := func(north, south string) string { return "north: " + north + "\nsouth: " + south + "\n" }
	r := newRig(t, toygame.Regions{})
	r.add(isle, api.New)
	r.give("isle", joined(swapped, swapped), joined(inOrder, inOrder))
	r.expectSend("isle", joined(inOrder, inOrder), refused)
	r.expectSend("isle", joined(swapped, inOrder), refused)
	r.expectSend("isle", joined(inOrder, swapped), accepted)
	r.expectQueue(api.Pace{}, "")
}

func TestTwoRefusedPartsAreFollowedByTheLastAcceptedFile(t *testing.T) {
	joined := func(north, south string) string { return "north: " + north + "\nsouth: " + south + "\n" }
	r := newRig(t, toygame.Regions{})
	r.add(isle, api.New)
	r.give("isle", joined(swapped, swapped))
	r.expectSend("isle", joined(swapped, swapped), accepted)
	r.give("isle", joined(inOrder, inOrder))
	for _, answer := range []string{joined(inOrder, inOrder), joined(swapped, inOrder), joined(inOrder, swapped)} {
		r.expectSend("isle", answer, refused)
	}
	r.expectSend("isle", joined(swapped, swapped), accepted)
	r.expectQueue(api.Pace{}, "")
}

func TestAnOfficialScoreThatDiffersIsShownUntilNewRulesChangeOurs(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), api.New)
	r.give("street", swapped)
	for official, differs := range map[json.Number]bool{"8": false, "8.75": false, "7": true, "-8": true} {
		check(t, r.SubmitAgain(t.Context(), "street"))
		r.expectSend("street", swapped, api.ContestReply{State: api.Accepted, Official: official})
		if got := r.status().Submitted.Mismatch; (got != nil) != differs {
			t.Errorf("the official score %s gives the mismatch %+v", official, got)
		}
	}
	r.give("street", inOrder)
	r.expectSend("street", inOrder, api.ContestReply{State: api.Accepted, Official: "12"})
	overview, err := r.Overview(api.OverviewQuery{})
	check(t, err)
	if want := (api.Mismatch{Name: "tour/street", Score: "6", Official: "12"}); overview.Mismatched != 1 || overview.Mismatches[0] != want {
		t.Errorf("the overview has %+v", overview.Mismatches)
	}

	r = r.restart(toygame.Tour{Rules: 2})
	r.expectSubmitted(api.Unsent, "")
	if r.status().Submitted.Mismatch != nil {
		t.Error("the mismatch outlasts its rules")
	}
}

// edited is a game under other rules, which give the same scores.
type edited struct{ games.Game }

func (e edited) Info() games.Info {
	info := e.Game.Info()
	info.Rules++
	return info
}

func TestNewRulesThatLeaveAScoreSendNoAcceptedAnswerAgain(t *testing.T) {
	r := newSubmitRig(t, numbers{}, "any=1")
	r.expectSend("any", "1", api.ContestReply{State: api.Accepted, Official: "5"})
	before := r.status().Revision

	r = r.restart(edited{numbers{}})
	r.expectQueue(api.Pace{}, "")
	r.expectSubmitted(api.Accepted, "")
	if status := r.status(); status.Revision == before || status.Submitted.Mismatch == nil {
		t.Errorf("the revision was %s, and the status is %+v", before, status)
	}
	r.give("any", "2")
	r.expectSend("any", "2", refused)
	r.expectSend("any", "1", accepted)

	// The contest's rules may have changed too.
	r = r.restart(edited{edited{numbers{}}})
	r.expectSend("any", "2", accepted)
}

func TestNewRulesSendAFileOfSeveralPartsAgain(t *testing.T) {
	const joined = "north: " + inOrder + "\nsouth: " + inOrder + "\n"
	r := newRig(t, toygame.Regions{})
	r.add(isle, api.New)
	r.give("isle", joined)
	r.expectSend("isle", joined, accepted)
	r = r.restart(struct {
		edited
		games.Multipart
	}{edited{toygame.Regions{}}, toygame.Regions{}})
	r.expectSend("isle", joined, accepted)
}

func TestAChangedProblemIsSentAgainWhateverItsScore(t *testing.T) {
	r := newSubmitRig(t, numbers{}, "any=1")
	r.expectSend("any", "1", accepted)
	r.add(games.File{Name: numbersFile.Name, Data: []byte("corrected")}, api.Revised)
	r.expectSend("any", "1", accepted)
}

func TestATurnThatCannotBeStoredIsNotGranted(t *testing.T) {
	r := newSubmitRig(t, numbers{}, "a=1")
	r.disk.fill()
	if turn, err := r.TakeTurn(t.Context(), api.TurnRequest{Name: "a", Timeout: turnTimeout}); !errors.Is(err, errFull) || turn.Data != nil {
		t.Errorf("got %+v, %v", turn, err)
	}
	r.disk.free()
	r.expectSend("a", "1", accepted)
}

func TestWrongTurnsAndReportsAreRefused(t *testing.T) {
	r := newSubmitRig(t, numbers{}, "a=1")
	for _, request := range []api.TurnRequest{{Name: "a"}, {Name: "a", Timeout: 2 * time.Hour}, {Name: "a", Timeout: 1, Pace: api.Pace{Interval: -1}}} {
		if _, err := r.TakeTurn(t.Context(), request); !errors.Is(err, api.ErrQuery) {
			t.Errorf("%+v gave %v", request, err)
		}
	}
	turn := r.takeTurn("a", api.Pace{})
	for _, report := range []api.TurnReport{
		{Turn: "other", ContestReply: accepted},
		{Turn: turn.ID},
		{Turn: turn.ID, ContestReply: api.ContestReply{State: api.Pending}},
		{Turn: turn.ID, ContestReply: api.ContestReply{State: api.Accepted, Official: "1e999999"}},
	} {
		report.Name = "a"
		if _, err := r.ReportTurn(t.Context(), report); !errors.Is(err, api.ErrQuery) {
			t.Errorf("%+v gave %v", report, err)
		}
	}
}

func TestARestoredFarmKeepsWhatWasSentWithThePaceAndTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		from := newSubmitRig(t, numbers{}, "a=5", "b=7", "c=9")
		from.expectSend("a", "5", api.ContestReply{State: api.Accepted, Official: "4"})
		from.expectSend("b", "7", refused)
		archive := from.backup()

		to := newRig(t, numbers{})
		to.restore(archive)
		to.expectQueue(api.Pace{Interval: time.Minute}, "c+1m0s")
		if turn := to.takeTurn("c", api.Pace{Limit: 2}); turn.ID != "" {
			t.Errorf("a third turn was granted: %+v", turn)
		}
		if got := to.submissions.Status(to.bests.Files()[0]); got.State != api.Accepted || got.Mismatch == nil || got.Mismatch.Official != "4" {
			t.Errorf("the status is %+v", got)
		}
		to.expectNothingMore(archive)
	})
}

func TestRestoreMergesTheTurnsOfBothFarms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		from := newSubmitRig(t, numbers{}, "a=5")
		turn := from.takeTurn("a", api.Pace{})
		whileOpen := from.backup()
		from.reportTurn("a", turn, accepted)
		reported := from.backup()

		to := newRig(t, numbers{})
		to.restore(whileOpen)
		to.expectQueue(api.Pace{}, "a+1m1s")
		to.restore(reported)
		to.expectQueue(api.Pace{}, "")
		to.expectNothingMore(whileOpen)

		// Each farm sends another answer, and the contest's latest is the worse one.
		time.Sleep(time.Second)
		to.give("a", "8")
		to.expectSend("a", "8", accepted)
		time.Sleep(time.Second)
		from.give("a", "6")
		from.expectSend("a", "6", accepted)
		latest := from.backup()
		to.restore(latest)
		to.expectNothingMore(latest)
		if turn := to.takeTurn("a", api.Pace{Limit: 3}); turn.ID != "" {
			t.Errorf("a fourth turn was granted: %+v", turn)
		}
		to.expectSend("a", "8", accepted)
	})
}

func TestRestoreCountsTurnsThatNoLogStillHas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		from := newSubmitRig(t, numbers{}, "a=1")
		for range 40 {
			from.expectSend("a", "1", accepted)
			check(t, from.SubmitAgain(t.Context(), "a"))
		}
		time.Sleep(time.Second)
		to := newSubmitRig(t, numbers{}, "a=2")
		to.expectSend("a", "2", accepted)
		to.restore(from.backup())
		if got := to.submissions.Record(to.bests.Files()[0].Key).Turns; got != 41 {
			t.Errorf("%d turns are counted, want 41", got)
		}
	})
}
