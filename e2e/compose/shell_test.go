//go:build linux

package compose

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	// hangLimit ends any wait. It is far beyond what anything takes, so that a
	// busy machine fails no test.
	hangLimit = 2 * time.Minute
	// cleanupTime is kept back from the test's own time limit.
	cleanupTime = time.Minute
)

// A shell runs commands in one folder and environment.
type shell struct {
	t           *testing.T
	ctx         context.Context
	folder      string
	environment []string
	input       io.Reader
}

// newShell's commands fail at an interrupt and shortly before the test's time
// is up. Either would otherwise end the process with the containers running.
func newShell(t *testing.T, folder string) shell {
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	t.Cleanup(stop)
	if deadline, limited := t.Deadline(); limited {
		ctx, stop = context.WithDeadline(ctx, deadline.Add(-cleanupTime))
		t.Cleanup(stop)
	}
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "EVOFARM_") || strings.HasPrefix(name, "COMPOSE_") ||
			slices.Contains([]string{"BESTS", "BIND_ADDRESS", "CONFIGS", "PROBLEMS"}, name)
	})
	return shell{t: t, ctx: ctx, folder: folder, environment: environment}
}

func (s shell) with(variables ...string) shell {
	s.environment = slices.Concat(s.environment, variables)
	return s
}

func (s shell) reading(input io.Reader) shell {
	s.input = input
	return s
}

// try returns a command's standard output. Its error has standard error too.
func (s shell) try(program string, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	command := exec.CommandContext(s.ctx, program, args...)
	command.Dir = s.folder
	command.Env = s.environment
	command.Stdin = s.input
	command.Stdout = &stdout
	command.Stderr = &stderr
	command.WaitDelay = time.Second
	if err := command.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s %s: %w\n%s%s", program, strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	output, err := s.try(program, args...)
	check(s.t, err)
	return output
}

// eventually polls until what it waits for no longer gives an error.
func (s shell) eventually(what string, attempt func() error) {
	s.t.Helper()
	for deadline := time.After(hangLimit); ; {
		err := attempt()
		if err == nil {
			return
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-s.ctx.Done():
			s.t.Fatalf("stopped waiting for %s: %v", what, context.Cause(s.ctx))
		case <-deadline:
			s.t.Fatalf("still waiting for %s: %v", what, err)
		}
	}
}

func decode[Report any](t *testing.T, text string) (report Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &report); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return report
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
