package process

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

const (
	// scanInterval lets a program exceed its memory cap by the few hundred megabytes that it can fill between two
	// scans.
	scanInterval = 100 * time.Millisecond
	// clockTick is the unit of times in /proc, on every architecture that Go supports.
	clockTick = 10 * time.Millisecond
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// A processScan finds a group's members in /proc. It remembers unrelated processes, so that it reads each only
// once.
type processScan struct {
	unrelated map[int]bool
	// checkAll is false only for the first scan of a new group, which can skip the IDs below the leader's.
	checkAll bool
}

func (s *processScan) findMembers(g *group) map[int]member {
	found := map[int]member{}
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return found
	}
	all, _ := proc.AllProcs() // Without the list, the process group can still be killed.
	unrelated := make(map[int]bool, len(s.unrelated))
	lowerIsOlder := !s.checkAll && latestID(proc) >= g.leader
	for _, p := range all {
		if p.PID == 1 || s.unrelated[p.PID] || lowerIsOlder && p.PID < g.leader {
			unrelated[p.PID] = true
			continue
		}
		stat, err := p.Stat()
		if err != nil {
			continue // The process has ended.
		}
		_, known := g.members[p.PID]
		_, childOfKnown := g.members[stat.PPID]
		_, childOfFound := found[stat.PPID]
		if known || childOfKnown || childOfFound || stat.PGRP == g.leader {
			found[p.PID] = memberOf(stat)
			continue
		}
		environment, err := p.Environ()
		if slices.Contains(environment, g.marker) {
			found[p.PID] = memberOf(stat)
			continue
		}
		// An environment is empty for a moment during exec, so an empty one is read a second time.
		_, readBefore := s.unrelated[p.PID]
		unrelated[p.PID] = readBefore || err != nil || len(environment) > 0
	}
	s.unrelated = unrelated
	s.checkAll = true
	return found
}

// latestID is the process ID that was last given out, or 0 if the kernel does not say. IDs wrap round.
func latestID(proc procfs.FS) int {
	ids, _ := proc.SysctlInts("kernel.ns_last_pid")
	if len(ids) == 0 {
		return 0
	}
	return ids[0]
}

func memberOf(stat procfs.ProcStat) member {
	ticks := int64(stat.UTime+stat.STime) + int64(stat.CUTime+stat.CSTime)
	return member{
		parent:   stat.PPID,
		cpu:      time.Duration(ticks) * clockTick,
		resident: int64(stat.ResidentMemory()),
		zombie:   stat.State == "Z",
	}
}

// proportionalMemory leaves out mapped files, which the kernel can drop, and divides shared pages among their users.
// It reads smaps_rollup itself, because procfs does not report Pss_File.
func proportionalMemory(pid int, m member) int64 {
	rollup, err := os.ReadFile(procFile(pid, "smaps_rollup"))
	if err != nil {
		return residentNow(pid)
	}
	kilobytes := map[string]int64{}
	for line := range strings.Lines(string(rollup)) {
		if fields := strings.Fields(line); len(fields) == 3 {
			kilobytes[fields[0]], _ = strconv.ParseInt(fields[1], 10, 64)
		}
	}
	return min(m.resident, (kilobytes["Pss:"]-kilobytes["Pss_File:"])<<10)
}

// residentNow is 0 for a process that has ended.
func residentNow(pid int) int64 {
	p, err := procfs.NewProc(pid)
	if err != nil {
		return 0
	}
	stat, _ := p.Stat()
	return int64(stat.ResidentMemory())
}

func procFile(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// raiseOOMScore asks the kernel to kill the given process before evofarm when memory runs out.
func raiseOOMScore(pid int) { _ = os.WriteFile(procFile(pid, "oom_score_adj"), []byte("1000"), 0) }
