//go:build unix

package e2e

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// A screen replays what was sent to a terminal that never scrolls.
type screen struct {
	lines  []string
	row    int
	hidden bool
	// mostUp is the furthest that the cursor moved up at once.
	mostUp int
	// erasedFromMargin is what tmux takes for a clear, if it is on the top row.
	atMargin, erasedFromMargin bool
}

var terminalToken = regexp.MustCompile(`\x1b\[([?0-9;]*)([A-Za-z])|\r|\n|[^\x1b\r\n]+`)

// replay calls drawn each time that the cursor is shown again.
func replay(output string, drawn func(*screen)) *screen {
	s := &screen{lines: []string{""}}
	for _, token := range terminalToken.FindAllStringSubmatch(output, -1) {
		switch text, argument, code := token[0], token[1], token[2]; {
		case code == "A":
			up, _ := strconv.Atoi(argument)
			s.row -= up
			s.mostUp = max(s.mostUp, up)
		case code == "J":
			s.lines = append(s.lines[:s.row], "")
			s.erasedFromMargin = s.erasedFromMargin || s.atMargin
		case argument == "?25":
			s.hidden = code == "l"
			if !s.hidden {
				drawn(s)
			}
		case code != "":
		case text == "\r":
			s.atMargin = true
		case text == "\n":
			s.row++
			s.lines = append(s.lines, "")
		default:
			s.lines[s.row] += text
			s.atMargin = false
		}
	}
	return s
}

func TestLiveViewFitsTheTerminalAndLeavesNoTrace(t *testing.T) {
	s := newSandbox(t)
	const rows, columns, problems = 10, 60, 30
	for i := range problems {
		s.write(fmt.Sprintf("maps/hall %d %s.map", i, strings.Repeat("long", 20)), hall)
	}
	outside, inside, err := pty.Open()
	check(t, err)
	t.Cleanup(func() { _ = outside.Close() })
	check(t, pty.Setsize(outside, &pty.Winsize{Rows: rows, Cols: columns}))

	command := s.with("TERM=xterm").command("solve", "maps", "--listen", "", "--time", "1h", "--set", "job.time=5ms", "--json")
	command.Stderr = inside
	solve := launch(t, command)
	check(t, inside.Close())
	copied := make(chan struct{})
	go func() {
		_, _ = io.Copy(solve.stderr, outside) // It ends with an error when the terminal is closed.
		close(copied)
	}()
	solve.await(`(?s)░.*░ .*30 of 30 solved`)
	report := decode[farmReport](solve.stop(os.Interrupt).exits(0))
	<-copied

	var lastFrame string
	final := replay(solve.stderr.String(), func(now *screen) {
		frame := now.lines[1:now.row] // The first line names the farm.
		for _, line := range frame {
			if len([]rune(line)) >= columns {
				t.Errorf("this line would wrap: %q", line)
			}
		}
		if len(frame) > 0 {
			lastFrame = strings.Join(frame, "\n")
		}
	})
	for _, want := range []string{"PROBLEM", "SCORE", "won", "and 24 more", "30 of 30 solved"} {
		if !strings.Contains(lastFrame, want) {
			t.Errorf("the view lacks %q:\n%s", want, lastFrame)
		}
	}
	if final.mostUp >= rows || final.hidden {
		t.Errorf("the cursor moved %d rows up in a window of %d; hidden at the end: %t", final.mostUp, rows, final.hidden)
	}
	if final.erasedFromMargin {
		t.Error("tmux would save every frame to its history")
	}
	if left := strings.Join(final.lines, "\n"); final.row != 2 || !strings.Contains(left, "30 answers") || len(report.Problems) != problems {
		t.Errorf("want only the first and last messages left, and all problems reported; got:\n%s", left)
	}
}

func TestProgressIsPlainLinesOffATerminal(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	solve := s.with("TERM=xterm").start("solve", "hall.map", "--time", "1h")
	solve.await(`1 of 1 solved, total 144, \S+ steps\n`)
	if ended := solve.stop(os.Interrupt).exits(0); strings.ContainsAny(ended.stdout+ended.stderr, "\x1b\r") {
		t.Errorf("control characters in %q", ended.stdout+ended.stderr)
	}
}
