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

// scanInterval is long because each scan starts ps.
const scanInterval = 500 * time.Millisecond

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// A processScan finds a group's members with one run of ps. It misses a fork that leaves both its parent and the
// group between two scans.
type processScan struct{ checkAll bool }

func (s *processScan) findMembers(g *group) map[int]member {
	found := map[int]member{}
	if g.leaderWaited && len(g.members) == 0 && syscall.Kill(-g.leader, 0) != nil {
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
			m.resident <<= 10
			m.zombie = state[0] == 'Z'
			m.cpu = parseClock(clock)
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

func proportionalMemory(_ int, m member) int64 { return m.resident }

func raiseOOMScore(int) {}
