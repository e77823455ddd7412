package wasm

import (
	"bufio"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/process"
)

// childArgument is a flag, so that a binary that does not call ServeIfChild refuses it.
const childArgument = "--serve-wasm-module"

// A child is the parent's handle on a process that runs a module. One operation uses it at a time.
type child struct {
	process *process.Process
	// requests are written by their own goroutine, because a stuck child may not read them.
	requests chan request
	// responses is closed when the child's output ends.
	responses chan response
	killed    chan struct{}
	killing   sync.Once

	hasOptions bool
	// liveIDs are those of the latest candidates that searches have left in it.
	liveIDs []uint64
	// pinned means that it does not expire, since a run in steps has candidates in it.
	pinned bool
	// cpu is the child's processor time that has been charged so far.
	cpu    time.Duration
	expiry *time.Timer
}

func startChild() (*child, error) {
	binary, err := process.Self()
	if err != nil {
		return nil, err
	}
	started, requests, responses, err := process.StartPiped(process.Spec{Args: []string{binary, childArgument}})
	if err != nil {
		return nil, err
	}
	// An operation has at most three requests waiting: its own, a supplyRequest and a stopRequest.
	c := &child{process: started, requests: make(chan request, 3), responses: make(chan response), killed: make(chan struct{})}
	go c.write(requests)
	go c.read(responses)
	return c, nil
}

func (c *child) write(pipe *os.File) {
	defer func() { _ = pipe.Close() }()
	for {
		select {
		case req := <-c.requests:
			_ = send(pipe, req) // If the child has died, read finds out.
		case <-c.killed:
			return
		}
	}
}

func (c *child) read(pipe *os.File) {
	defer close(c.responses)
	defer func() { _ = pipe.Close() }()
	buffered := bufio.NewReader(pipe)
	for {
		resp, err := receive[response](buffered)
		if err != nil {
			return
		}
		select {
		case c.responses <- resp:
		case <-c.killed:
			return
		}
	}
}

func (c *child) enqueue(req request) {
	select {
	case c.requests <- req:
	case <-c.killed:
	}
}

func (c *child) alive() bool {
	select {
	case <-c.process.Done():
		return false
	default:
		return true
	}
}

func (c *child) kill() process.Exit {
	c.killing.Do(func() { close(c.killed) })
	return c.process.Stop(0)
}

// charge counts the child's processor time, up to a total, as this process's own.
func (c *child) charge(total time.Duration) {
	if total > c.cpu {
		c.process.NoteCPU(total)
		c.cpu = total
	}
}

// exitError says why the child's output ended.
func (c *child) exitError() error {
	select {
	case <-c.killed:
		return errClosed
	case <-c.process.Done():
	case <-time.After(time.Second):
	}
	exit := c.kill()
	if exit.Stderr == "" {
		return fmt.Errorf("the module's process ended: %s", exit)
	}
	return fmt.Errorf("the module's process ended: %s\n%s", exit, exit.Stderr)
}
