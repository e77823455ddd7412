// Package process runs other people's programs so that nothing that they do
// outlasts them or harms the caller. It guards against mistakes, and is no
// sandbox: a program has all the rights of its user.
package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// mostProcesses is how many processes a program may have at once.
const mostProcesses = 256

// A Spec says what to start.
type Spec struct {
	// Args begins with the program. A bare name is looked up in PATH, and a
	// relative path is taken from Folder. No shell reads them.
	Args   []string
	Folder string
	// Env is added to the caller's environment, from which EVOFARM_* is removed.
	Env []string
	// Stdin and Stdout may be nil. An *os.File is passed straight through.
	Stdin  io.Reader
	Stdout io.Writer
	// Megabytes caps the resident memory of the program and its forks together.
	// Zero is no cap.
	Megabytes int
}

// A Process is a running program with all its forks. It is safe for concurrent use.
type Process struct {
	streams streams
	done    chan struct{}

	mu    sync.Mutex
	group *group
	// graceful is set from the interrupt until the kill: forks may then outlive
	// the program, which is often only a script around the one that matters.
	graceful bool
	over     bool
	exit     Exit
	// counted is the part of its CPU time that is in spent.
	counted time.Duration
}

// Start starts a program in a process group of its own. When the program ends,
// its forks are killed.
func Start(spec Spec) (*Process, error) {
	if len(spec.Args) == 0 {
		return nil, errors.New("the command is empty")
	}
	p := &Process{done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux kills the program when the thread that started it ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		cmd, err := p.launch(spec)
		started <- err
		if err == nil {
			p.attend(cmd, spec.Megabytes)
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", spec.Args[0], cause(err))
	}
	return p, nil
}

// StartPiped starts a program to talk to. The caller closes the ends that it gets
// of the program's standard input and output.
func StartPiped(spec Spec) (p *Process, input, output *os.File, err error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	defer func() { _ = stdin.Close() }()
	output, stdout, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, errors.Join(err, input.Close())
	}
	defer func() { _ = stdout.Close() }()
	spec.Stdin = stdin
	spec.Stdout = stdout
	if p, err = Start(spec); err != nil {
		return nil, nil, nil, errors.Join(err, input.Close(), output.Close())
	}
	return p, input, output, nil
}

func (p *Process) launch(spec Spec) (*exec.Cmd, error) {
	stdin, stdout, stderr, err := p.streams.open(spec)
	defer p.streams.handedOver()
	if err != nil {
		return nil, err
	}
	// A program that was just written is busy for as long as a fork of ours, made meanwhile, has it open.
	for pause := time.Millisecond; ; pause *= 2 {
		cmd := exec.Command(spec.Args[0], spec.Args[1:]...)
		cmd.Dir = spec.Folder
		cmd.Stdin = stdin
		cmd.Stdout = stdout
		cmd.Stderr = stderr
		cmd.Env = append(WithoutSecrets(cmd.Environ()), spec.Env...)
		p.group, err = startGroup(cmd, spec.Megabytes)
		if !errors.Is(err, syscall.ETXTBSY) || pause > time.Second {
			return cmd, err
		}
		time.Sleep(pause)
	}
}

// WithoutSecrets removes the EVOFARM_* variables, which may hold a token or a password.
func WithoutSecrets(environment []string) []string { return slices.DeleteFunc(environment, isOurs) }

func isOurs(variable string) bool { return strings.HasPrefix(strings.ToUpper(variable), "EVOFARM_") }

// cause drops the wrapping that repeats the program's name.
func cause(err error) error {
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		return lookup.Err
	}
	if path, ok := errors.AsType[*os.PathError](err); ok && path.Op == "fork/exec" {
		return path.Err
	}
	return err
}

// attend sees a program through to its end.
func (p *Process) attend(cmd *exec.Cmd, megabytes int) {
	go p.police(megabytes)
	_ = cmd.Wait() // ProcessState tells how it went.
	p.mu.Lock()
	p.group.leaderEnded(cmd.ProcessState)
	for p.graceful && p.group.survey().processes > 0 {
		p.mu.Unlock()
		time.Sleep(watchEvery / 5)
		p.mu.Lock()
	}
	p.exit.CPU = p.group.sweep()
	p.count(p.exit.CPU)
	p.exit.Code, p.exit.Signal = cmd.ProcessState.ExitCode(), signalOf(cmd.ProcessState)
	p.over = true
	p.mu.Unlock()
	p.exit.Stderr = p.streams.finish()
	close(p.done)
}

// police kills a program that takes too much.
func (p *Process) police(megabytes int) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case <-p.done:
			return
		case <-ticker.C:
		}
		p.whileRunning(func() {
			p.group.insure()
			use := p.group.survey()
			p.count(use.cpu)
			switch {
			case use.processes > mostProcesses:
				p.exit.TooManyProcesses = true
				p.kill()
			case megabytes > 0 && p.group.exceeds(int64(megabytes)<<20):
				p.exit.OutOfMemory = true
				p.kill()
			}
		})
	}
}

func (p *Process) whileRunning(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.over {
		do()
	}
}

func (p *Process) kill() {
	p.graceful = false
	p.group.kill()
}

// Done is closed once the program and its forks have ended, and their output is copied.
func (p *Process) Done() <-chan struct{} { return p.done }

// Stop interrupts the program, gives it some grace to end, and kills it. It
// returns how the program ended, also if that was earlier. A second call, with
// less grace, cuts the first short.
func (p *Process) Stop(grace time.Duration) Exit {
	if grace > 0 {
		p.whileRunning(func() {
			if !p.graceful {
				p.graceful = true
				p.group.interrupt()
			}
		})
		timer := time.NewTimer(grace)
		defer timer.Stop()
		select {
		case <-p.done:
		case <-timer.C:
		}
	}
	p.whileRunning(func() {
		p.exit.Forced = true
		p.kill()
	})
	<-p.done
	return p.exit
}

// CPU is the processor time that the program and its forks have used so far.
// While they run, it moves in steps of 10 ms.
func (p *Process) CPU() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.over {
		return p.exit.CPU
	}
	return p.group.survey().cpu
}

var spent atomic.Int64

// Spent is the processor time of all the programs that were ever started. Of a
// running one it may lack the last half second.
func Spent() time.Duration { return time.Duration(spent.Load()) }

func (p *Process) count(cpu time.Duration) {
	spent.Add(int64(cpu - p.counted))
	p.counted = cpu
}

// A usage is what a group takes.
type usage struct {
	processes int
	cpu       time.Duration
}
