//go:build unix

package e2e

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// A transcript collects a process's output, and lets a test wait for more.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
	grew chan struct{}
}

func newTranscript() *transcript { return &transcript{grew: make(chan struct{}, 1)} }

func (s *transcript) Write(data []byte) (int, error) {
	s.mu.Lock()
	s.text.Write(data)
	s.mu.Unlock()
	select {
	case s.grew <- struct{}{}:
	default:
	}
	return len(data), nil
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// A process is a running child. It is killed when its test ends.
type process struct {
	t              *testing.T
	command        *exec.Cmd
	stdout, stderr *transcript
	ended          chan struct{}
}

// launch captures the outputs that the command does not already send elsewhere.
func launch(t *testing.T, command *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, command: command, stdout: newTranscript(), stderr: newTranscript(), ended: make(chan struct{})}
	if command.Stdout == nil {
		command.Stdout = p.stdout
	}
	if command.Stderr == nil {
		command.Stderr = p.stderr
	}
	check(t, command.Start())
	go func() {
		_ = command.Wait() // The exit code is in ProcessState.
		close(p.ended)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill() // It has usually ended.
		<-p.ended
		if log := p.stderr.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic:") {
			t.Errorf("%s:\n%s", command.Args[1:], log)
		}
	})
	return p
}

// await waits for standard error to match, and returns the pattern's last group.
func (p *process) await(pattern string) string {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	deadline := time.After(hangLimit)
	for hopeless := false; ; {
		if match := wanted.FindStringSubmatch(p.stderr.String()); match != nil {
			return match[len(match)-1]
		}
		if hopeless {
			p.t.Fatalf("%s never said %q, but:\n%s", p.command.Args[1:], pattern, p.stderr)
		}
		select {
		case <-p.stderr.grew:
		case <-p.ended:
			hopeless = true
		case <-deadline:
			hopeless = true
		}
	}
}

func (p *process) wait() result {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(hangLimit):
		p.t.Fatalf("%s hangs, after saying:\n%s", p.command.Args[1:], p.stderr)
	}
	return result{p.t, p.command.Args[1:], p.command.ProcessState.ExitCode(), p.stdout.String(), p.stderr.String()}
}

func (p *process) stop(signal os.Signal) result {
	p.t.Helper()
	check(p.t, p.command.Process.Signal(signal))
	return p.wait()
}

// A result is a process that has ended.
type result struct {
	t              *testing.T
	args           []string
	code           int
	stdout, stderr string
}

func (r result) exits(code int) result {
	r.t.Helper()
	if r.code != code {
		r.t.Fatalf("%s: exit code %d, want %d\n%s%s", r.args, r.code, code, r.stdout, r.stderr)
	}
	return r
}

// says checks standard error.
func (r result) says(phrases ...string) result {
	r.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(r.stderr, phrase) {
			r.t.Errorf("%s does not say %q, but:\n%s", r.args, phrase, r.stderr)
		}
	}
	return r
}

// prints checks all of standard output, however its words are spaced.
func (r result) prints(words string) result {
	r.t.Helper()
	if strings.Join(strings.Fields(r.stdout), " ") != words {
		r.t.Errorf("%s prints\n%s\nwant %s", r.args, r.stdout, words)
	}
	return r
}

func decode[Report any](r result) (report Report) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil {
		r.t.Fatalf("%s: %v in:\n%s%s", r.args, err, r.stdout, r.stderr)
	}
	return report
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually polls for what no process announces.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline, tick := time.After(hangLimit), time.Tick(50*time.Millisecond); !happened(); {
		select {
		case <-tick:
		case <-deadline:
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// openPipe gives a command an input that does not end.
func openPipe(t *testing.T, command *exec.Cmd) io.Writer {
	t.Helper()
	pipe, err := command.StdinPipe()
	check(t, err)
	return pipe
}
