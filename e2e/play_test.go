//go:build unix

package e2e

import (
	"io"
	"os"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// A seat is a process with a terminal of its own, whose output is its stderr transcript.
type seat struct {
	*process
	outside, inside *os.File
	before          *term.State
	copied          chan struct{}
}

// sit pipes the input, unless it is empty. Only play's standard output is kept off the terminal.
func (s *sandbox) sit(input string, args ...string) seat {
	s.t.Helper()
	outside, inside, err := pty.Open()
	check(s.t, err)
	s.t.Cleanup(func() { _, _ = outside.Close(), inside.Close() })
	check(s.t, pty.Setsize(outside, &pty.Winsize{Rows: 24, Cols: 100}))
	before, err := term.GetState(int(inside.Fd()))
	check(s.t, err)

	command := s.with("TERM=xterm-256color").command(args...)
	command.Stdin = inside
	command.Stderr = inside
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 2}
	if input != "" {
		command.Stdin = strings.NewReader(input)
	}
	if args[0] != "play" {
		command.Stdout = inside
	}
	t := seat{launch(s.t, command), outside, inside, before, make(chan struct{})}
	go func() {
		_, _ = io.Copy(t.stderr, outside) // It ends with an error when the terminal is closed.
		close(t.copied)
	}()
	t.await("quit")
	return t
}

func (t seat) press(keys string) seat {
	t.t.Helper()
	_, err := t.outside.WriteString(keys)
	check(t.t, err)
	return t
}

// sees has the screen redrawn until it has a text, since an update sends only the characters that changed.
func (t seat) sees(text string) seat {
	t.t.Helper()
	seen := len(t.stderr.String())
	columns := uint16(100)
	eventually(t.t, "the screen to show "+text, func() bool {
		columns ^= 1
		check(t.t, pty.Setsize(t.outside, &pty.Winsize{Rows: 24, Cols: columns}))
		return strings.Contains(t.stderr.String()[seen:], text)
	})
	return t
}

// leave waits for the end, and checks that the terminal is as it was.
func (t seat) leave() result {
	t.t.Helper()
	t.wait()
	after, err := term.GetState(int(t.inside.Fd()))
	check(t.t, err)
	if !reflect.DeepEqual(after, t.before) {
		t.t.Errorf("the terminal's modes are %+v, and were %+v", after, t.before)
	}
	check(t.t, t.inside.Close())
	<-t.copied
	ended := t.wait()
	for _, mode := range [][2]string{{"?1049h", "?1049l"}, {"?25l", "?25h"}, {"?1002h", "?1002l"}, {"?1006h", "?1006l"}, {"?2004h", "?2004l"}} {
		if strings.LastIndex(ended.stderr, mode[0]) > strings.LastIndex(ended.stderr, mode[1]) {
			t.t.Errorf("the terminal is left in mode %s", mode[0])
		}
	}
	return ended
}

func TestPlayGivesTheBestRouteAndASaneTerminalHoweverItEnds(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	for _, end := range []func(seat){
		func(play seat) { play.press("q") },
		func(play seat) { play.press("\x03") },
		func(play seat) { play.stop(syscall.SIGTERM) },
		func(play seat) { play.stop(syscall.SIGINT) },
		func(play seat) { play.stop(syscall.SIGHUP) },
	} {
		play := s.sit("", "play", "hall.map")
		check(t, pty.Setsize(play.outside, &pty.Winsize{Rows: 3, Cols: 9}))
		end(play.press("l\x1b[Chhzma").sees("Marked as a"))
		play.leave().exits(0).prints("RR").says("\a", "#  R.\\.L", "best position: aborted, score 48")
	}
	s.lacks(".evofarm")
}

func TestPlaySearchesOnFromAPosition(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	s.sit("", "play", "hall.map", "--time", "1h").press("..g").sees("found 142").press("x").sees("6 more moves").press("q").leave().exits(0).prints("WW" + bestRoute)
	s.sit("W", "play", "hall.map", "--time", "1h", "--from", "-").press("g").sees("found 143").press("\x03").leave().exits(0).prints("W" + bestRoute)
	if left, _ := os.ReadDir(s.temporary); len(left) > 0 {
		t.Errorf("the searches left %v", left)
	}
}

func TestPlayTalksToTheFarm(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	s.write("other.map", hall)
	s.write("new/hall.map", richerHall)
	play := s.sit("", "play", "hall.map").press("llp").sees("there is no farm")
	s.run("add", "other.map").exits(0)
	play.press("p").sees("does not have hall")
	s.run("add", "hall.map").exits(0)
	play.press("p").sees("as its new best: it is the start of the next 8 jobs, once it runs again").press("q").leave().exits(0)

	s.coordinator()
	s.sit("", "play", "new/hall.map", "--from-best").sees("another revision").press("p").sees("Not sent: the farm has another revision").press("q").leave().exits(0)
	s.sit("", "play", "hall.map", "--from-best").press("llllp").sees("as its new best").press("q").leave().exits(0).prints(bestRoute)
	if score := s.status().scores()["hall"]; score != bestScore {
		t.Errorf("the farm's best is %d", score)
	}
}

func TestReplayOnATerminal(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	for _, key := range []string{"q", "\x03"} {
		s.sit(bestRoute, "replay", "hall.map", "-").sees("left by the lift").press(key).leave().exits(0).says("won, score 144", "48;5;")
	}
	replay := s.with("NO_COLOR=yes").sit(bestRoute, "replay", "hall.map", "-")
	replay.stop(syscall.SIGTERM)
	if ended := replay.leave().exits(1); strings.Contains(ended.stderr, "48;5;") {
		t.Errorf("there are colours in %q", ended.stderr)
	}
}

func TestReplayIntoAPipe(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	book := s.pipe("RxRA", "replay", "hall.map", "-").exits(0).says("ignored 1 unknown character").stdout
	if !strings.HasPrefix(book, hall+"turn 0") || strings.Count(book, "lambdas") != 3 || !strings.HasSuffix(book, "-\naborted, score 48\n") {
		t.Errorf("the flip book is\n%s", book)
	}
}
