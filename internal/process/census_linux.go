package process

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"
)

const (
	// watchEvery lets a program pass its cap by the few hundred megabytes that it can touch in that time.
	watchEvery = 100 * time.Millisecond
	// clockTick is the unit of times in /proc, on every architecture that Go supports.
	clockTick = 10 * time.Millisecond
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// A census finds a group's members in /proc. It reads about a stranger only once.
type census struct {
	strangers map[int]bool
	// late is set unless the group has only just started, when lower IDs than its leader's are older.
	late bool
}

func (c *census) take(g *group) map[int]member {
	found := map[int]member{}
	strangers := make(map[int]bool, len(c.strangers))
	pids := processIDs()
	young := !c.late && latestID() >= g.leader
	for _, pid := range pids {
		if c.strangers[pid] || young && pid < g.leader {
			strangers[pid] = true
			continue
		}
		m, groupID, ok := readStat(pid)
		if !ok {
			continue
		}
		_, known := g.members[pid]
		_, childOfKnown := g.members[m.parent]
		_, childOfFound := found[m.parent]
		if known || childOfKnown || childOfFound || groupID == g.leader {
			found[pid] = m
			continue
		}
		// The environment of a process is empty for a moment while it execs.
		environment, err := os.ReadFile(procFile(pid, "environ"))
		if bytes.Contains(environment, []byte(g.mark)) {
			found[pid] = m
		} else if _, seen := c.strangers[pid]; seen || err != nil || len(environment) > 0 {
			strangers[pid] = true
		} else {
			strangers[pid] = false
		}
	}
	c.strangers = strangers
	c.late = true
	return found
}

func procFile(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func processIDs() []int {
	folder, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	names, _ := folder.Readdirnames(-1)
	_ = folder.Close()
	pids := make([]int, 0, len(names))
	for _, name := range names {
		if name[0] <= '9' {
			pids = append(pids, int(number([]byte(name))))
		}
	}
	return slices.DeleteFunc(pids, func(pid int) bool { return pid <= 1 })
}

// latestID is the process ID that was last given out. They wrap round.
func latestID() int {
	load, _ := os.ReadFile("/proc/loadavg")
	return int(number(bytes.TrimSpace(load[bytes.LastIndexByte(load, ' ')+1:])))
}

func readStat(pid int) (m member, groupID int, ok bool) {
	stat, _ := os.ReadFile(procFile(pid, "stat"))
	// The fields are those of proc_pid_stat(5) from the third; the second is a name that may hold anything.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 22 {
		return member{}, 0, false
	}
	ticks := number(fields[11]) + number(fields[12]) + number(fields[13]) + number(fields[14])
	return member{
		parent:   int(number(fields[1])),
		cpu:      time.Duration(ticks) * clockTick,
		resident: number(fields[21]) * int64(os.Getpagesize()),
		zombie:   fields[0][0] == 'Z',
	}, int(number(fields[2])), true
}

// shareOfMemory leaves out mapped files, which the kernel can drop, and divides shared pages among their users.
func shareOfMemory(pid int, m member) int64 {
	rollup, err := os.ReadFile(procFile(pid, "smaps_rollup"))
	if err != nil {
		if m, _, alive := readStat(pid); alive {
			return m.resident
		}
		return 0
	}
	kilobytes := map[string]int64{}
	for line := range bytes.Lines(rollup) {
		if fields := bytes.Fields(line); len(fields) == 3 {
			kilobytes[string(fields[0])] = number(fields[1])
		}
	}
	return min(m.resident, (kilobytes["Pss:"]-kilobytes["Pss_File:"])<<10)
}

// sacrificeFirst asks the kernel to kill this process rather than us.
func sacrificeFirst(pid int) { _ = os.WriteFile(procFile(pid, "oom_score_adj"), []byte("1000"), 0) }

func number(digits []byte) int64 {
	n, _ := strconv.ParseInt(string(digits), 10, 64)
	return n
}
