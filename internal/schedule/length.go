package schedule

import (
	"math"
	"time"

	"github.com/evofarm/evofarm/configs"
)

const (
	// A tuner learns nothing until a job reports, so its jobs stay short.
	maxTuningTime = time.Second
	// Beyond longJob, most strategies gain more from fresh parents than from depth.
	longJob = 2 * time.Second
)

// JobTime is short while a problem gains, so that jobs build on each other's
// finds, and grows as it stalls, when only a deeper search will help.
func (p *Problem) JobTime(chosen *Strategy, limits configs.Job) time.Duration {
	if len(p.Strategies) > 1 && chosen.turn == (turn{}) {
		// Trying each strategy once must not take a large part of a short run.
		return time.Duration(float64(limits.Time) * min(1, 0.1+3*chosen.Kind.Share))
	}
	wanted := max(p.stalled/8, p.spent/16)
	switch {
	case chosen.Kind.Optimiser != nil:
		wanted = min(p.spent/512, maxTuningTime)
	case chosen.Kind.Greedy:
		// Most of the time so far then goes to the last job, whenever the run ends.
		wanted = 2 * p.spent
	case wanted > longJob:
		wanted = time.Duration(math.Sqrt(float64(wanted) * float64(longJob)))
	}
	return max(limits.Time, min(limits.MaxTime, wanted))
}

const (
	// In a job shorter than minJobTime, messages take most of the time.
	minJobTime = 5 * time.Millisecond
	// A problem's first job may be as short as minFirstJobTime, since any answer is better than none.
	minFirstJobTime = 200 * time.Microsecond
)

// FitTime cuts a job so that it ends within the time that is left, and no other problem goes without.
func (p *Problem) FitTime(wanted, left time.Duration, problems, slots int) time.Duration {
	if problems <= slots {
		return min(wanted, max(minJobTime, left))
	}
	fair := left / time.Duration(2*problems) * time.Duration(slots)
	if fair < minJobTime && p.Unsolved {
		// Loading the problem and storing its first answer take most of its share.
		return min(wanted, max(minFirstJobTime, fair/4))
	}
	return min(wanted, max(minJobTime, fair))
}

// Load keeps jobs long enough that a coordinator can serve all its slots. The zero value has measured nothing.
type Load struct {
	// sendCost and reportCost are running means of processor time.
	sendCost, reportCost time.Duration
	// spread is in [0, 1).
	spread float64
}

const (
	// minCost stands for the measured cost of a job while that is lower. A new farm's
	// populations are small and cheap, but nearly every job brings an answer to judge.
	minCost = 400 * time.Microsecond
	// costMemory is about how many jobs the means cover.
	costMemory = 256
	// coreShare is how much of one core the measured work may take. Decoding, NATS,
	// judging and saving take about twice as much again; see BenchmarkLoad in e2e/load.
	coreShare = 0.15
)

// NoteSend takes the processor time that making and sending one job took.
func (l *Load) NoteSend(cost time.Duration) {
	l.sendCost += (cost - l.sendCost) / costMemory
}

// NoteReport takes the processor time that one report took.
func (l *Load) NoteReport(cost time.Duration) {
	l.reportCost += (cost - l.reportCost) / costMemory
}

// Stretch lengthens a job that is too short for so many slots, up to job.max_time.
func (l *Load) Stretch(wanted time.Duration, limits configs.Job, slots int) time.Duration {
	cost := max(minCost, l.sendCost+l.reportCost)
	least := min(float64(slots)*float64(cost)/coreShare, float64(limits.MaxTime))
	// In a small farm, the short first job of each strategy stays short.
	if least <= float64(max(wanted, limits.Time)) {
		return wanted
	}
	// Jobs that begin together must not all end together. Steps of the golden ratio spread them evenly.
	_, l.spread = math.Modf(l.spread + math.Phi)
	return max(wanted, min(limits.MaxTime, time.Duration(least*(0.5+l.spread))))
}
