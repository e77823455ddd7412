package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/evofarm/evofarm/internal/text/printable"
)

const (
	hideCursor = "\x1b[?25l"
	showCursor = "\x1b[?25h"
	cursorUp   = "\x1b[%dA"
	// eraseBelow starts one column in. From the window's corner, tmux would treat
	// the sequence as clearing the screen, and save every frame to its history.
	eraseBelow = "\r \x1b[J\r"
)

// A console is standard error, shared between messages and the live view that
// stays below them. It may be used concurrently.
type console struct {
	mu    sync.Mutex
	out   io.Writer
	frame []string
}

// print writes lines as plain text, whatever they hold.
func (c *console) print(lines ...string) {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(printable.Text(line) + "\n")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.draw(text.String(), c.frame)
}

func (c *console) printf(format string, args ...any) { c.print(fmt.Sprintf(format, args...)) }

// show replaces the live view with lines that fit the window. Nil removes it.
func (c *console) show(frame []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.draw("", frame)
}

// draw hides the cursor only within its one write, so that not even a kill or
// Ctrl-Z leaves the terminal without a cursor.
func (c *console) draw(messages string, frame []string) {
	if len(c.frame)+len(frame) == 0 {
		fmt.Fprint(c.out, messages)
		return
	}
	var text strings.Builder
	text.WriteString(hideCursor)
	if len(c.frame) > 0 {
		fmt.Fprintf(&text, cursorUp, len(c.frame))
	}
	text.WriteString(eraseBelow + messages)
	for _, line := range frame {
		text.WriteString(line + "\n")
	}
	fmt.Fprint(c.out, text.String(), showCursor)
	c.frame = frame
}
