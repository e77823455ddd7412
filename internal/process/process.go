// Package process runs users' programs, limits their memory and forks, and leaves none of their processes behind.
// It guards against mistakes, and is no sandbox: a program has all the rights of its user.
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
	"syscall"
	"time"
)

// maxProcesses is how many processes a program may have at once.
const maxProcesses = 256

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
	// graceful is set from the interrupt until the kill. Forks may then outlive the program, which is often only a
	// script that starts the real solver.
	graceful bool
	ended    bool
	exit     Exit
	// counted is the CPU time that has been passed to cputime.Charge.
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
			p.wait(cmd, spec.Megabytes)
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
	defer p.streams.closeChildEnds()
	if err != nil {
		return nil, err
	}
	args := Resolve(spec.Args)
	// A newly written program gives ETXTBSY while another fork of evofarm, made during the write, still has the file
	// open.
	for pause := time.Millisecond; ; pause *= 2 {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = spec.Folder
		cmd.Stdin = stdin
		cmd.Stdout = stdout
		cmd.Stderr = stderr
		cmd.Env = append(WithoutSecrets(cmd.Environ()), spec.Env...)
		p.group, err = startGroup(cmd)
		if !errors.Is(err, syscall.ETXTBSY) || pause > time.Second {
			return cmd, err
		}
		time.Sleep(pause)
	}
}

// WithoutSecrets removes the EVOFARM_* variables, which may hold a token or a password.
func WithoutSecrets(environment []string) []string {
	return slices.DeleteFunc(environment, isEvofarmVariable)
}

func isEvofarmVariable(variable string) bool {
	return strings.HasPrefix(strings.ToUpper(variable), "EVOFARM_")
}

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

// wait waits for the program to end, kills its forks and fills in the Exit.
func (p *Process) wait(cmd *exec.Cmd, megabytes int) {
	go p.enforceLimits(megabytes)
	_ = cmd.Wait() // ProcessState tells how it went.
	p.mu.Lock()
	p.group.leaderEnded(cmd.ProcessState)
	for p.graceful && p.group.measure().processes > 0 {
		p.mu.Unlock()
		time.Sleep(scanInterval / 5)
		p.mu.Lock()
	}
	p.exit.CPU = p.group.killAll()
	p.count(p.exit.CPU)
	p.exit.Code = cmd.ProcessState.ExitCode()
	p.exit.Signal = signalOf(cmd.ProcessState)
	p.ended = true
	p.mu.Unlock()
	p.exit.Stderr, p.exit.StderrMidLine = p.streams.finish()
	close(p.done)
}

// enforceLimits kills a program that has too much memory or too many processes.
func (p *Process) enforceLimits(megabytes int) {
	ticker := time.NewTicker(scanInterval)
	defer ticker.Stop()
	for {
		select {
		case <-p.done:
			return
		case <-ticker.C:
		}
		p.whileRunning(func() {
			p.group.registerWithReaper()
			use := p.group.measure()
			p.count(use.cpu)
			switch {
			case use.processes > maxProcesses:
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
	if !p.ended {
		do()
	}
}

func (p *Process) kill() {
	p.graceful = false
	p.group.kill()
}

// Stderr is the end of the program's standard error so far.
func (p *Process) Stderr() string {
	text, _ := p.streams.stderr.text()
	return text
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

// A usage is a group's count of live processes and its CPU time.
type usage struct {
	processes int
	cpu       time.Duration
}
