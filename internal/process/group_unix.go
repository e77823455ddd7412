//go:build unix

package process

import (
	"crypto/rand"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// markerName is an environment variable that forks inherit. It identifies a fork that has left both its parent and
// the process group.
const markerName = "RUN_BY_EVOFARM"

// A group is a program and its forks.
type group struct {
	leader int
	marker string
	scan   processScan
	// members are the processes that the latest scan found.
	members map[int]member
	// endedCPU is the CPU time of the ended members that no other member waited for.
	endedCPU     time.Duration
	cpu          time.Duration
	leaderWaited bool
	registered   bool
}

// A member is one process of a group.
type member struct {
	parent int
	// cpu includes that of the children that it has waited for.
	cpu      time.Duration
	resident int64
	zombie   bool
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	marker := markerName + "=" + rand.Text()
	cmd.Env = append(cmd.Env, marker)
	cmd.SysProcAttr = attributes()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &group{leader: cmd.Process.Pid, marker: marker}, nil
}

func (g *group) measure() usage {
	found := g.scan.findMembers(g)
	for pid, was := range g.members {
		_, stays := found[pid]
		_, inherited := g.members[was.parent]
		if !stays && !inherited && pid != g.leader {
			g.endedCPU += was.cpu
		}
	}
	g.members = found
	use := usage{cpu: g.endedCPU}
	for pid, m := range found {
		use.cpu += m.cpu
		if !m.zombie {
			use.processes++
		} else if m.parent == os.Getpid() && pid != g.leader {
			// The first process of a container inherits the orphans.
			_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil)
		}
	}
	g.cpu = max(g.cpu, use.cpu)
	use.cpu = g.cpu
	return use
}

// exceeds reports whether the group held more memory than limit at the latest scan.
func (g *group) exceeds(limit int64) bool {
	var resident, own int64
	for _, m := range g.members {
		resident += m.resident
	}
	if resident <= limit {
		return false
	}
	// Forks share pages, which the sum above counts many times. The exact figure is slower to read.
	for pid, m := range g.members {
		own += proportionalMemory(pid, m)
	}
	return own > limit
}

func (g *group) leaderEnded(state *os.ProcessState) {
	g.leaderWaited = true
	if state != nil {
		g.endedCPU += state.UserTime() + state.SystemTime()
	}
}

func (g *group) interrupt() {
	g.measure()
	_ = unix.Kill(-g.leader, unix.SIGINT)
	for pid := range g.members {
		// Skip the processes that the group's signal has reached: many programs quit at once on a second interrupt.
		if id, err := unix.Getpgid(pid); err == nil && id != g.leader {
			_ = unix.Kill(pid, unix.SIGINT)
		}
	}
}

// kill reports whether there was anything left to kill.
func (g *group) kill() bool {
	alive := g.measure().processes > 0
	_ = unix.Kill(-g.leader, unix.SIGKILL)
	for pid := range g.members {
		_ = unix.Kill(pid, unix.SIGKILL)
	}
	return alive
}

// killAll kills until no member is left, or the rest are stuck in the kernel. It returns the group's CPU time.
func (g *group) killAll() time.Duration {
	for pause := time.Millisecond; g.kill() && pause < time.Second/2; pause *= 2 {
		time.Sleep(pause)
	}
	if g.registered {
		reaper.unregister(g)
	}
	return g.cpu
}

// registerWithReaper has the group killed if evofarm dies. It also makes the leader the kernel's first choice when
// memory runs out.
func (g *group) registerWithReaper() {
	if !g.registered {
		g.registered = true
		reaper.register(g)
		if !g.leaderWaited {
			raiseOOMScore(g.leader)
		}
	}
}

func signalOf(state *os.ProcessState) string {
	if state == nil {
		return ""
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return unix.SignalName(status.Signal())
	}
	return ""
}
