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

// reaperVariable makes this binary a reaper: a process that kills its parent's groups if the parent dies first, as
// by kill -9.
const reaperVariable = "EVOFARM_REAPER"

// The check is in init so that every binary that starts programs can be a reaper.
func init() {
	if os.Getenv(reaperVariable) != "" {
		runReaper(os.Stdin)
		os.Exit(0)
	}
}

// runReaper reads a line "MARKER LEADER" for each group that starts, and "MARKER" for each that ends. When the
// parent dies, the pipe closes and the remaining groups are killed.
func runReaper(pipe io.Reader) {
	groups := map[string]*group{}
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		g := &group{scan: processScan{checkAll: true}}
		if n, _ := fmt.Sscan(lines.Text(), &g.marker, &g.leader); n == 2 && g.leader > 1 {
			groups[g.marker] = g
		} else {
			delete(groups, g.marker)
		}
	}
	for _, g := range groups {
		g.killAll()
	}
}

// reaper is started when the first program has run for a scanInterval.
var reaper reaperClient

type reaperClient struct {
	once sync.Once
	pipe *os.File
}

func (c *reaperClient) register(g *group)   { c.send(fmt.Sprintln(g.marker, g.leader)) }
func (c *reaperClient) unregister(g *group) { c.send(fmt.Sprintln(g.marker)) }

// send ignores errors, because programs also run without a reaper.
func (c *reaperClient) send(line string) {
	c.once.Do(c.start)
	if c.pipe != nil {
		_, _ = c.pipe.WriteString(line)
	}
}

func (c *reaperClient) start() {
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
		Env:         []string{reaperVariable + "=1", "GOMAXPROCS=1"},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	err = cmd.Start()
	_ = r.Close()
	if err != nil {
		_ = w.Close()
		return
	}
	c.pipe = w
}
