package screen

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/evofarm/evofarm/games"
)

func playing(t *testing.T, session Session) (*user, *player) {
	p := newPlayer(t.Context(), session)
	return sitAt(t, p, 80, 24), p
}

func expectAnswer(t *testing.T, p *player, want string) Result {
	t.Helper()
	result, err := p.finish()
	if err != nil || strings.TrimSpace(string(result.Answer)) != want {
		t.Errorf("the session ends with %q, %v; want %q", result.Answer, err, want)
	}
	return result
}

func TestMovingUndoingAndRedoing(t *testing.T) {
	u, p := playing(t, Session{Subject: mine(t, hall)})
	u.sees("turn 0", "lambdas 0/2", "score 0 best 0", "h ← left").misses("undo", "redo", "shave", "jump")
	for _, key := range []string{"-", "+", "s", "z", "'", "g", "H"} {
		u.press(key).gets(bell).sees("turn 0")
	}
	u.press("l right").sees("lambdas 1/2", "score 48", "undo")
	u.press("h left j down k up . space").sees("turn 10", "score 40 best 48")
	if answer := string(p.timeline.scene.Answer()); answer != "RRLLDDUUWW\n" || u.underCursor() != 'R' {
		t.Errorf("the route is %q, with the cursor on %q", answer, u.underCursor())
	}
	u.press("- backspace").sees("turn 8", "redo").press("=").sees(" 9/10")
	u.press("home ll").sees(" 2/10").press("llll").sees("left by the lift", "score 144", " 6/6").misses("h ← left", "redo")
	u.press("l").gets(bell).press("-").sees("turn 5", "h ← left").misses("lift")
	u.press("home ...").press("q").gets(tea.Quit)
	if result := expectAnswer(t, p, "RRRRRR"); !strings.Contains(strings.Join(result.Picture, "\n"), "#      R\n########\nturn 6") {
		t.Errorf("the best position is shown as %q", result.Picture)
	}
}

func TestMarksOutliveTheirLine(t *testing.T) {
	u, _ := playing(t, Session{Subject: mine(t, hall)})
	u.press("lll m").sees("Mark with which key?").press("q").sees("Marked as q")
	u.press("home . m space").press("m esc").press("m*").gets(bell)
	u.press("'").sees("which mark? * (best) q space").press("z").gets(bell).sees("no mark z", "turn 1")
	u.press("'q").sees("turn 3", "score 47")
	u.press("''").sees("turn 1", "score -1")
	u.press("'*").sees("turn 2", "score 48")
	u.press("m ctrl+c").gets(tea.Quit)
}

func TestStartingFromAnAnswer(t *testing.T) {
	subject := mine(t, hall)
	u, p := playing(t, Session{Subject: subject, Inputs: inputsOf(t, subject, "RRLL"), Warning: "another revision"})
	u.sees("turn 4", "best 48", "another revision").press("-").sees(" 3/4").misses("revision")
	expectAnswer(t, p, "RR")
}

func TestAGameWithoutAScoreKeepsItsLastPosition(t *testing.T) {
	u, p := playing(t, Session{Subject: sketch{}.subject(), Inputs: []games.Input{1, 0, 1}})
	u.sees("Move 2 is refused", "score -").press("x").gets(bell).sees("no cheating").press("enter enter -")
	expectAnswer(t, p, "++")
}

func TestTheViewFollowsTheRobotAndScrolls(t *testing.T) {
	u, _ := playing(t, Session{Subject: mine(t, field(200, 150))})
	u.sees("↓→", "HJKL scroll")
	for range 120 {
		u.press("lj")
		if u.underCursor() != 'R' {
			t.Fatalf("the robot is out of sight:\n%s", u.screen())
		}
	}
	u.sees("←↑↓→").misses(`\`).press(strings.Repeat("JL", 10)).sees(`.\ `, "←↑ ").misses("R")
	if u.view.Cursor != nil {
		t.Error("the cursor is shown without the robot")
	}
	u.press(".").sees("R").press("w").misses("←↑").press("w").sees("←↑↓→", "R")
}

// searchFor is a search that tells of a score, and finds an answer once it is stopped.
func searchFor(t *testing.T, from, found string, err error) Session {
	search := func(ctx context.Context, got []byte, scored func(int64)) ([]byte, bool, error) {
		if string(got) != from {
			t.Errorf("the search starts from %q, want %q", got, from)
		}
		scored(144)
		<-ctx.Done()
		return []byte(found), found != "", err
	}
	return Session{Subject: mine(t, hall), Search: search, SearchTime: time.Hour}
}

// awaitTask delivers its outcome.
func awaitTask(u *user, p *player) *user {
	<-p.task.done
	return u.send(p.task.outcome)
}

func TestASearchAddsMovesThatCanBeUndone(t *testing.T) {
	u, p := playing(t, searchFor(t, "W\n", "WRRRRRR", nil))
	u.press(".g").sees("Searching", "any key").press("l").sees("turn 1")
	<-p.task.done
	u.send(redrawTick{}).sees("found 144")
	awaitTask(u, p).sees("scores 143 with 6 more moves", "best 143").misses("g search")
	u.press("-").sees("turn 6").press("''").sees(" 1/7").press("++").sees("score 47")
}

func TestASearchThatGainsNothingChangesNothing(t *testing.T) {
	for want, session := range map[string]Session{
		"nothing better":     searchFor(t, "RR\n", "RRW", nil),
		"no way to a score":  searchFor(t, "RR\n", "", nil),
		"No search: no room": searchFor(t, "RR\n", "", errors.New("no room")),
	} {
		u, p := playing(t, session)
		awaitTask(u.press("lll-g esc"), p).sees(want, " 2/3").press("+").sees("score 47")
	}
}

func TestQuittingKeepsWhatASearchHasFound(t *testing.T) {
	u, p := playing(t, searchFor(t, "\n", "RRRRRR", nil))
	u.press("g ctrl+c").gets(tea.Quit)
	expectAnswer(t, p, "RRRRRR")
}

func TestSending(t *testing.T) {
	replies := make(chan error, 1)
	u, p := playing(t, Session{Subject: mine(t, hall), Send: func(_ context.Context, answer []byte) (string, error) {
		return "Got " + string(answer), <-replies
	}})
	u.press("lp").sees("Sending").press("l").sees("turn 2").press("p").gets(bell)
	replies <- nil
	awaitTask(u, p).sees("Got R ")
	replies <- errors.New("there is no farm\x1b[2J")
	awaitTask(u.press("p"), p).sees("Not sent: there is no farm\uFFFD[2J")
	replies <- nil
	u.press("pq")
	if expectAnswer(t, p, "RR").Unseen != "Got RR\n" {
		t.Error("nothing tells what became of the last position")
	}
}

func TestHelpHasEveryKeyInAnyWindow(t *testing.T) {
	u, p := playing(t, Session{Subject: mine(t, hall)})
	var pages string
	for u.send(tea.WindowSizeMsg{Width: 40, Height: 12}).press("?"); p.showingHelp; u.press("l") {
		pages += u.screen()
	}
	for _, h := range p.help() {
		if !strings.Contains(pages, h.keys+gap+h.does) {
			t.Errorf("the help lacks %v:\n%s", h, pages)
		}
	}
	u.sees("turn 0")
}
