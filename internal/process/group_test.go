//go:build unix

package process_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/testenv"
)

const parentFlag = "-as-parent"

func TestMain(m *testing.M) {
	testenv.RunIfRogue()
	if len(os.Args) > 2 && os.Args[1] == parentFlag {
		beParent(os.Args[2:])
	}
	os.Exit(m.Run())
}

// beParent runs a program, and says when it has been watched for a while.
func beParent(args []string) {
	r, w := io.Pipe()
	if _, err := process.Start(process.Spec{Args: args, Stdout: w}); err != nil {
		panic(err)
	}
	_, _ = bufio.NewReader(r).ReadString('\n')
	_, _ = process.Start(script("while :; do :; done"))
	for before := cputime.Process(); cputime.Process()-before < 150*time.Millisecond; {
		time.Sleep(10 * time.Millisecond)
	}
	_, _ = os.Stdout.WriteString("ready\n")
	time.Sleep(time.Minute)
}

// startReady returns once the program has written a line.
func startReady(t *testing.T, spec process.Spec) (*process.Process, *bufio.Reader) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	spec.Stdout = w
	p, err := process.Start(spec)
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Stop(0); _ = r.Close() })
	lines := bufio.NewReader(r)
	if _, err := lines.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return p, lines
}

func TestForksEndWithTheirParent(t *testing.T) {
	t.Parallel()
	pids := t.TempDir()
	if _, exit, _ := process.Run(t.Context(), process.Spec{Args: testenv.Rogue(t, "fork", pids)}, process.Limits{}); exit.Code != 1 || exit.Forced {
		t.Errorf("it ended as %+v", exit)
	}
	testenv.ExpectRoguesGone(t, pids)
}

func TestNothingOutlivesAKilledCaller(t *testing.T) {
	t.Parallel()
	pids := t.TempDir()
	rogue := testenv.Rogue(t, "breed", pids)
	parent := exec.Command(rogue[0], append([]string{parentFlag}, rogue...)...)
	ready, _ := parent.StdoutPipe()
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = bufio.NewReader(ready).ReadString('\n')
	_ = parent.Process.Kill()
	_ = parent.Wait()
	testenv.ExpectRoguesGone(t, pids)
}

func TestMemoryIsCappedForTheWholeGroup(t *testing.T) {
	t.Parallel()
	pids := t.TempDir()
	_, exit, err := process.Run(t.Context(), process.Spec{Args: testenv.Rogue(t, "feast", pids), Megabytes: 100}, process.Limits{})
	if !exit.OutOfMemory || !errors.Is(err, process.ErrCrashed) {
		t.Errorf("it ended as %+v, %v", exit, err)
	}
	testenv.ExpectRoguesGone(t, pids)
}

func TestReservedAddressesAreNotMemory(t *testing.T) {
	t.Parallel()
	// A Go program reserves over a gigabyte.
	spec := process.Spec{Args: testenv.Rogue(t, "linger", t.TempDir()), Megabytes: 100}
	if _, exit, err := process.Run(t.Context(), spec, process.Limits{Time: 400 * time.Millisecond}); !errors.Is(err, process.ErrTimedOut) {
		t.Errorf("it ended as %+v, %v", exit, err)
	}
}

func TestTooManyForksAreStopped(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	spec := script(`i=0; while [ $i -lt 270 ]; do sleep 60 & i=$((i+1)); done; wait`)
	if _, exit, _ := process.Run(t.Context(), spec, process.Limits{}); !exit.TooManyProcesses {
		t.Errorf("it ended as %+v", exit)
	}
}

func TestGraceCoversAProgramBehindAScript(t *testing.T) {
	t.Parallel()
	// The wrapper dies of SIGTERM at the interrupt, while the program has its answer still to write.
	p, lines := startReady(t, script(`sh -c 'trap "kill $PPID; sleep 0.1; echo answer; exit" INT; echo ready; while :; do sleep 0.05; done'; :`))
	exit := p.Stop(time.Minute)
	if line, _ := lines.ReadString('\n'); line != "answer\n" || exit.Forced {
		t.Errorf("it wrote %q, and ended as %+v", line, exit)
	}
}

func TestOneThatIgnoresTheInterruptIsKilled(t *testing.T) {
	t.Parallel()
	p, _ := startReady(t, script(`trap '' INT; echo ready; sleep 60`))
	if exit := p.Stop(20 * time.Millisecond); !exit.Forced || exit.Signal != "SIGKILL" || exit != p.Stop(0) {
		t.Errorf("it ended as %+v", exit)
	}
}

func TestCPUIncludesForksThatNobodyWaitsFor(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("ps may count only whole seconds")
	}
	const wanted = 100 * time.Millisecond
	p, _ := startReady(t, script(`(sh -c 'while :; do :; done' &); echo ready; sleep 60`))
	for p.CPU() < wanted {
		time.Sleep(20 * time.Millisecond)
	}
	if exit := p.Stop(0); exit.CPU < wanted {
		t.Errorf("it ended with %v", exit.CPU)
	}
}

func TestAfterCPUWaitsForProcessorTime(t *testing.T) {
	t.Parallel()
	const limit = 100 * time.Millisecond
	// The sleep stands for a busy machine: time passes, and the program gets none of it.
	p, _ := startReady(t, script(`echo ready; sleep 0.2; while :; do :; done`))
	<-p.AfterCPU(limit)
	if exit := p.Stop(0); exit.CPU < limit {
		t.Errorf("it was stopped after %v", exit.CPU)
	}
}

func TestAfterCPUGivesUpOnAnIdleProgram(t *testing.T) {
	t.Parallel()
	p, _ := startReady(t, script(`echo ready; sleep 60`))
	select {
	case <-p.AfterCPU(time.Second):
		p.Stop(0)
	case <-p.Done():
		t.Error("it was left to sleep")
	}
}

// It is not parallel, since it reads the processor time of all the tests.
func TestAProgramsCPUIsChargedOnce(t *testing.T) {
	const noted = time.Hour
	p, _ := startReady(t, script(`echo ready; sleep 60`))
	before := cputime.Process()
	p.NoteCPU(noted)
	p.NoteCPU(noted)
	p.Stop(0)
	if charged := cputime.Process() - before; charged.Round(time.Minute) != noted {
		t.Errorf("%v is charged as %v", noted, charged)
	}
}

func TestACancelledRunIsNoCrash(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, _, err := process.Run(ctx, script("sleep 60"), process.Limits{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
