//go:build unix

package process

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// undertakerVariable makes this binary an undertaker: a process that kills the
// groups of its parent if that dies without doing so, as by kill -9.
const undertakerVariable = "EVOFARM_UNDERTAKER"

// This is in init so that it holds for every binary that starts programs.
func init() {
	if os.Getenv(undertakerVariable) != "" {
		undertake(os.Stdin)
		os.Exit(0)
	}
}

// undertake follows the orders until they end, which they do with their writer.
func undertake(orders io.Reader) {
	groups := map[string]*group{}
	for lines := bufio.NewScanner(orders); lines.Scan(); {
		g := &group{census: census{late: true}}
		if n, _ := fmt.Sscan(lines.Text(), &g.mark, &g.leader); n == 2 && g.leader > 1 {
			groups[g.mark] = g
		} else {
			delete(groups, g.mark)
		}
	}
	for _, g := range groups {
		g.sweep()
	}
}

// undertaker is this process's own. It starts with the first program that lasts a while.
var undertaker undertakerLink

type undertakerLink struct {
	once   sync.Once
	orders *os.File
}

func (u *undertakerLink) remember(g *group) { u.order(fmt.Sprintln(g.mark, g.leader)) }
func (u *undertakerLink) forget(g *group)   { u.order(fmt.Sprintln(g.mark)) }

// order does its best: programs run just as well without an undertaker.
func (u *undertakerLink) order(line string) {
	u.once.Do(u.start)
	if u.orders != nil {
		_, _ = u.orders.WriteString(line)
	}
}

func (u *undertakerLink) start() {
	self, err := Self()
	if err != nil {
		return
	}
	r, w, err := os.Pipe()
	if err != nil {
		return
	}
	cmd := &exec.Cmd{
		Path: self, Args: []string{"evofarm-undertaker"}, Dir: "/", Stdin: r,
		Env:         []string{undertakerVariable + "=1", "GOMAXPROCS=1"},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	err = cmd.Start()
	_ = r.Close()
	if err != nil {
		_ = w.Close()
		return
	}
	u.orders = w
}
