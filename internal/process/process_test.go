//go:build unix

package process_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/process"
)

func script(text string) process.Spec { return process.Spec{Args: []string{"sh", "-c", text}} }

func TestRunTellsEndsApart(t *testing.T) {
	for name, test := range map[string]struct {
		script, stdout, stderr, message string
		time                            time.Duration
		want                            error
	}{
		"success":      {script: "cat; echo note >&2", stdout: "input", stderr: "note"},
		"exit code":    {script: `printf 'bad\033[2J\r\nend\n' >&2; exit 3`, stderr: "bad\uFFFD[2J\nend", want: process.ErrCrashed, message: "crashed: exit code 3"},
		"signal":       {script: "kill -SEGV $$", want: process.ErrCrashed, message: "crashed: killed by SIGSEGV"},
		"flood":        {script: "exec yes", stdout: "y\ny\ny\ny\n", want: process.ErrFlooded, message: "wrote too much: over 8 bytes"},
		"just fitting": {script: "printf 12345678", stdout: "12345678"},
		"slow":         {script: "exec sleep 60", time: 20 * time.Millisecond, want: process.ErrTimedOut, message: "timed out after 20ms"},
	} {
		t.Run(name, func(t *testing.T) {
			spec := script(test.script)
			spec.Stdin = strings.NewReader("input")
			stdout, exit, err := process.Run(t.Context(), spec, process.Limits{Time: test.time, OutputBytes: 8})
			if !errors.Is(err, test.want) || err != nil && err.Error() != test.message {
				t.Errorf("got error %v, want %q", err, test.message)
			}
			if string(stdout) != test.stdout || test.stderr != "" && exit.Stderr != test.stderr {
				t.Errorf("got %q and %q, want %q and %q", stdout, exit.Stderr, test.stdout, test.stderr)
			}
		})
	}
}

func TestOurVariablesStayWithUs(t *testing.T) {
	t.Setenv("EVOFARM_TOKEN", "secret")
	t.Setenv("LICENCE", "kept")
	spec := script(`echo "$EVOFARM_TOKEN,$LICENCE,$EVOFARM_ADDED"`)
	spec.Env = []string{"EVOFARM_ADDED=added"}
	if stdout, _, err := process.Run(t.Context(), spec, process.Limits{}); string(stdout) != ",kept,added\n" {
		t.Errorf("got %q, %v", stdout, err)
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	_, err := process.Start(process.Spec{Args: []string{"./absent"}, Folder: t.TempDir()})
	if err == nil || err.Error() != "cannot start ./absent: no such file or directory" {
		t.Errorf("got %v", err)
	}
}
