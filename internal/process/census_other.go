//go:build unix && !linux

package process

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// watchEvery is long because each look starts ps.
const watchEvery = 500 * time.Millisecond

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// A census finds a group's members with ps. It misses a fork that leaves both its parent and the group between two looks.
type census struct{ late bool }

func (c *census) take(g *group) map[int]member {
	found := map[int]member{}
	if g.reaped && len(g.members) == 0 && syscall.Kill(-g.leader, 0) != nil {
		return found
	}
	table, _ := exec.Command("/bin/ps", "-A", "-o", "pid=,ppid=,pgid=,rss=,state=,time=").Output()
	for line := range strings.Lines(string(table)) {
		var pid, groupID int
		var m member
		var state, clock string
		if _, err := fmt.Sscan(line, &pid, &m.parent, &groupID, &m.resident, &state, &clock); err != nil {
			continue
		}
		_, known := g.members[pid]
		_, childOfKnown := g.members[m.parent]
		if known || childOfKnown || groupID == g.leader {
			m.resident, m.zombie, m.cpu = m.resident<<10, state[0] == 'Z', parseClock(clock)
			found[pid] = m
		}
	}
	return found
}

// parseClock reads a time such as 12:03.45.
func parseClock(clock string) time.Duration {
	var seconds float64
	for part := range strings.SplitSeq(clock, ":") {
		value, _ := strconv.ParseFloat(part, 64)
		seconds = 60*seconds + value
	}
	return time.Duration(seconds * float64(time.Second))
}

func shareOfMemory(_ int, m member) int64 { return m.resident }

func sacrificeFirst(int) {}
