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

// markName is a variable that forks inherit, by which they are found even if
// they leave both their parent and the process group.
const markName = "RUN_BY_EVOFARM"

// A group is a program and its forks.
type group struct {
	leader int
	mark   string
	census census
	// members are those that the latest survey found.
	members map[int]member
	// departed is the CPU time of those that ended with no member to inherit it.
	departed time.Duration
	cpu      time.Duration
	reaped   bool
	insured  bool
}

// A member is one process of a group.
type member struct {
	parent int
	// cpu includes that of the children that it has waited for.
	cpu      time.Duration
	resident int64
	zombie   bool
}

func startGroup(cmd *exec.Cmd, _ int) (*group, error) {
	mark := markName + "=" + rand.Text()
	cmd.Env = append(cmd.Env, mark)
	cmd.SysProcAttr = attributes()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &group{leader: cmd.Process.Pid, mark: mark}, nil
}

func (g *group) survey() usage {
	found := g.census.take(g)
	for pid, was := range g.members {
		_, stays := found[pid]
		if _, inherited := g.members[was.parent]; !stays && !inherited && pid != g.leader {
			g.departed += was.cpu
		}
	}
	g.members = found
	use := usage{cpu: g.departed}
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

// exceeds reports whether the group held more memory than limit at the latest survey.
func (g *group) exceeds(limit int64) bool {
	var resident, own int64
	for _, m := range g.members {
		resident += m.resident
	}
	if resident <= limit {
		return false
	}
	// Forks share pages, which that sum counts many times. The true figure costs more.
	for pid, m := range g.members {
		own += shareOfMemory(pid, m)
	}
	return own > limit
}

func (g *group) leaderEnded(state *os.ProcessState) {
	g.reaped = true
	if state != nil {
		g.departed += state.UserTime() + state.SystemTime()
	}
}

func (g *group) interrupt() {
	g.survey()
	_ = unix.Kill(-g.leader, unix.SIGINT)
	for pid := range g.members {
		// Many programs take a second interrupt as an order to give up their work.
		if id, err := unix.Getpgid(pid); err == nil && id != g.leader {
			_ = unix.Kill(pid, unix.SIGINT)
		}
	}
}

// kill reports whether there was anything left to kill.
func (g *group) kill() bool {
	alive := g.survey().processes > 0
	_ = unix.Kill(-g.leader, unix.SIGKILL)
	for pid := range g.members {
		_ = unix.Kill(pid, unix.SIGKILL)
	}
	return alive
}

// sweep kills until nothing is left, or what is left is stuck in the kernel. It returns the group's CPU time.
func (g *group) sweep() time.Duration {
	for pause := time.Millisecond; g.kill() && pause < time.Second/2; pause *= 2 {
		time.Sleep(pause)
	}
	if g.insured {
		undertaker.forget(g)
	}
	return g.cpu
}

// insure provides for the deaths that nobody chooses: ours, and one by the kernel when memory runs out.
func (g *group) insure() {
	if !g.insured {
		g.insured = true
		undertaker.remember(g)
		if !g.reaped {
			sacrificeFirst(g.leader)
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
