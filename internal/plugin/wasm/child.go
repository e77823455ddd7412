package wasm

import (
	"bufio"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/internal/process/cputime"
)

// childArgument is a flag, so that a binary that does not call ServeIfChild refuses it.
const childArgument = "--serve-wasm-module"

// A child is the parent's end of a process. One errand has it at a time.
type child struct {
	process *process.Process
	// orders are written apart, since a child that is stuck may not read them.
	orders chan order
	// reports is closed when the child has no more to say.
	reports chan report
	killed  chan struct{}
	killing sync.Once

	briefed bool
	// cpu is how much of its processor time has been counted.
	cpu    time.Duration
	expiry *time.Timer
}

func startChild() (*child, error) {
	binary, err := process.Self()
	if err != nil {
		return nil, err
	}
	started, orders, reports, err := process.StartPiped(process.Spec{Args: []string{binary, childArgument}})
	if err != nil {
		return nil, err
	}
	// An errand has at most its order, a reply and a stop under way.
	c := &child{process: started, orders: make(chan order, 3), reports: make(chan report), killed: make(chan struct{})}
	go c.write(orders)
	go c.read(reports)
	return c, nil
}

func (c *child) write(pipe *os.File) {
	defer func() { _ = pipe.Close() }()
	for {
		select {
		case o := <-c.orders:
			_ = send(pipe, o) // The reports end too if it has died.
		case <-c.killed:
			return
		}
	}
}

func (c *child) read(pipe *os.File) {
	defer close(c.reports)
	defer func() { _ = pipe.Close() }()
	for buffered := bufio.NewReader(pipe); ; {
		r, err := receive[report](buffered)
		if err != nil {
			return
		}
		select {
		case c.reports <- r:
		case <-c.killed:
			return
		}
	}
}

func (c *child) tell(o order) {
	select {
	case c.orders <- o:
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
		cputime.Charge(total - c.cpu)
		c.cpu = total
	}
}

// postMortem says why the reports ended.
func (c *child) postMortem() error {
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
