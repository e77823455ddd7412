package process

import (
	"bytes"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"
)

const (
	// stderrBytes is how much of standard error is kept: enough for the end of a stack trace.
	stderrBytes = 2000
	// drainTime bounds the wait for a pipe that is held open by a fork that could not be found.
	drainTime = time.Second
)

// streams are a program's pipes. With package exec's own pipes, Wait would not return while a fork held one open,
// so that fork would never be killed.
type streams struct {
	parentEnds, childEnds []*os.File
	copying               sync.WaitGroup
	stderr                tail
}

// open returns the program's ends, each an *os.File or nil.
func (s *streams) open(spec Spec) (stdin io.Reader, stdout, stderr io.Writer, err error) {
	if stdin, err = s.feed(spec.Stdin); err != nil {
		return nil, nil, nil, err
	}
	if stdout, err = s.collect(spec.Stdout); err != nil {
		return nil, nil, nil, err
	}
	stderr, err = s.collect(&s.stderr)
	return stdin, stdout, stderr, err
}

func (s *streams) feed(from io.Reader) (io.Reader, error) {
	if _, isFile := from.(*os.File); isFile || from == nil {
		return from, nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.parentEnds = append(s.parentEnds, w)
	s.childEnds = append(s.childEnds, r)
	go func() {
		_, _ = io.Copy(w, from) // A program need not read its input.
		_ = w.Close()
	}()
	return r, nil
}

func (s *streams) collect(to io.Writer) (io.Writer, error) {
	if _, isFile := to.(*os.File); isFile || to == nil {
		return to, nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.parentEnds = append(s.parentEnds, r)
	s.childEnds = append(s.childEnds, w)
	s.copying.Go(func() {
		_, _ = io.Copy(to, r) // If the writer refuses more, the program finds its pipe closed.
		_ = r.Close()
	})
	return w, nil
}

func (s *streams) closeChildEnds() { closeAll(s.childEnds) }

// finish copies what is left in the pipes, and returns the end of standard error, as tail.text does.
func (s *streams) finish() (stderr string, midLine bool) {
	copied := make(chan struct{})
	go func() {
		s.copying.Wait()
		close(copied)
	}()
	select {
	case <-copied:
	case <-time.After(drainTime):
	}
	closeAll(s.parentEnds)
	return s.stderr.text()
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu  sync.Mutex
	end []byte
	cut bool
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cut = t.cut || len(t.end)+len(data) > stderrBytes
	t.end = append(t.end, data[max(0, len(data)-stderrBytes):]...)
	t.end = t.end[:copy(t.end, t.end[max(0, len(t.end)-stderrBytes):])]
	return len(data), nil
}

// text drops a line that has lost its start, unless that is most of what is kept. midLine then tells of it.
func (t *tail) text() (text string, midLine bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	end, midLine := bytes.TrimSpace(t.end), t.cut
	if _, whole, found := bytes.Cut(end, []byte("\n")); t.cut && found && len(whole) > stderrBytes/2 {
		end, midLine = whole, false
	}
	return strings.Map(printable, strings.ReplaceAll(string(end), "\r\n", "\n")), midLine
}

func printable(r rune) rune {
	switch {
	case r == '\r':
		return '\n'
	case unicode.IsControl(r) && r != '\n' && r != '\t':
		return unicode.ReplacementChar
	}
	return r
}
