package schedule

import (
	"cmp"
	"math"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/search"
)

const (
	// A tuner learns nothing until a job reports, so its jobs stay short.
	maxTuningTime = time.Second
	// Beyond longJob, most strategies gain more from fresh parents than from depth.
	longJob = 2 * time.Second
)

// A Supply is what a run has for all its problems.
type Supply struct {
	Slots, Problems int
	// Portion is from Problems.Portion. 0 means 1.
	Portion float64
	// Whole is the time that the run has for each slot, and Left is the rest of that. Both are 0 if its end is not known.
	Whole, Left time.Duration
	// Least is the shortest round that the coordinator can keep up with.
	Least time.Duration
	// InSteps means that times stand for steps.
	InSteps bool
	// Independent means that each slot searches by itself.
	Independent bool
}

// Budget is for the strategy that NextStrategy has just returned.
func (p *Problem) Budget(chosen *Strategy, limits configs.Job, supply Supply) search.Budget {
	const (
		// Set-up and judging are to take at most one part in so many of a round.
		timePerOverhead = 12
		// A planner, or a choice among strategies, needs at least so many rounds in a run.
		minRounds = 32
		// A planner's search is to end this share of the time before the run does.
		margin = 0.015
	)
	// A job.max_time below job.time means only that jobs do not grow.
	limits.MaxTime = max(limits.MaxTime, limits.Time)
	problemSlots := supply.problemSlots()
	slots := problemSlots * chosen.share
	b := search.Budget{Round: p.jobTime(chosen, limits), Longest: limits.MaxTime, Slots: max(1, int(math.Ceil(slots-0.2)))}
	if supply.Independent {
		slots = min(1, problemSlots) * chosen.share
		b.Slots = 1
	}
	if supply.Whole > 0 {
		b.Left = max(1, time.Duration(float64(supply.Left)*min(1, slots/float64(b.Slots))*(1-margin)))
		b.Longest = min(b.Longest, supply.Left)
		whole := time.Duration(float64(supply.Whole) * min(1, problemSlots))
		switch {
		case chosen.Kind.Greedy && 4*b.Round > b.Left:
			// The next round would be three times as long, and has no room.
			b.Round = max(b.Round, b.Left)
		case chosen.Kind.Greedy || chosen.Kind.IsTuner():
		case chosen.Kind.NewPlanner != nil || len(p.Strategies) > 1:
			b.Round = min(b.Round, max(supply.shortest(), whole/minRounds))
		}
	}
	overhead := chosen.setUp
	// Claims that wait for the judge replace each other. But where problems take turns, few wait, and each round that gains costs a verdict.
	if supply.Problems > supply.Slots && p.stalled == 0 && !supply.InSteps {
		overhead += p.VerdictTime()
	}
	b.Shortest = max(min(b.Round, limits.Time/2), supply.Least, min(timePerOverhead*overhead, limits.MaxTime))
	b.Round = min(max(b.Round, b.Shortest), limits.MaxTime)
	if supply.Whole > 0 {
		b.Round = p.fit(b.Round, chosen, supply)
		b.Shortest = min(b.Shortest, b.Round)
		b.Longest = max(b.Longest, b.Round)
	}
	return b
}

// problemSlots is how many slots the problem has on average.
func (s Supply) problemSlots() float64 {
	return float64(s.Slots) * min(1, cmp.Or(s.Portion, 1)/float64(max(1, s.Problems)))
}

func (s Supply) shortest() time.Duration {
	if s.InSteps {
		return 1
	}
	return minJobTime
}

// NoteSetUp takes the time that a round needed before it could search.
func (s *Strategy) NoteSetUp(took time.Duration) {
	// On a busy machine, one round may seem far slower than it is. A set-up that long is believed at once.
	const certain = 200 * time.Millisecond
	if took > certain {
		s.setUp = took
	} else {
		s.setUp = min(took, 2*s.setUp+100*time.Microsecond)
	}
}

// NoteVerdict takes the time in which a strategy's answer was judged, or 0 if its verdict was known.
func (p *Problem) NoteVerdict(took time.Duration) {
	if took > 0 {
		p.verdicts = [2]time.Duration{p.verdicts[1], took}
	}
}

// VerdictTime is the lesser of the last two, since one verdict may have waited for a load or for a busy machine.
func (p *Problem) VerdictTime() time.Duration { return min(p.verdicts[0], p.verdicts[1]) }

// jobTime is short while a problem gains, so that jobs build on each other's
// finds, and grows as it stalls, when only a deeper search will help.
func (p *Problem) jobTime(chosen *Strategy, limits configs.Job) time.Duration {
	wanted := max(p.stalled/8, p.spent/16)
	// A strategy has to earn its long jobs.
	earned := chosen.spent / 2
	switch {
	case chosen.Kind.IsTuner():
		wanted = min(p.spent/512, maxTuningTime)
	case chosen.Kind.Greedy:
		// Most of the time so far then goes to the last job, whenever the run ends.
		wanted = 2 * p.spent
		earned = 2 * chosen.spent
	case wanted > longJob:
		wanted = time.Duration(math.Sqrt(float64(wanted) * float64(longJob)))
	}
	wanted = max(limits.Time, min(limits.MaxTime, wanted))
	if len(p.Strategies) > 1 {
		// Trying each strategy must not take a large part of a short run.
		return min(wanted, max(limits.Time/8, minJobTime, earned))
	}
	return wanted
}

const (
	// In a job shorter than minJobTime, messages take most of the time.
	minJobTime = 5 * time.Millisecond
	// A problem's first job may be as short as minFirstJobTime, since any answer is better than none.
	minFirstJobTime = 200 * time.Microsecond
)

// fit cuts a job so that it ends within the time that is left, and no other problem goes without.
func (p *Problem) fit(wanted time.Duration, chosen *Strategy, supply Supply) time.Duration {
	if supply.InSteps {
		return max(1, min(wanted, time.Duration(float64(supply.Whole)*min(1, supply.problemSlots()))))
	}
	if supply.Problems <= supply.Slots {
		return min(wanted, max(minJobTime, supply.Left))
	}
	fair := time.Duration(float64(supply.Left) * min(1, supply.problemSlots()/2))
	if fair < minJobTime && p.Unsolved {
		// Loading the problem and storing its first answer take most of its share.
		return min(wanted, max(minFirstJobTime, fair/4))
	}
	// A round that is little more than its set-up finds nothing, however fair it is.
	return min(wanted, max(minJobTime, fair, min(4*chosen.setUp, supply.Left)))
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

// Least is the shortest job for so many slots, up to job.max_time. It is 0 in a small farm, whose jobs may be shorter than job.time.
func (l *Load) Least(limits configs.Job, slots int) time.Duration {
	cost := max(minCost, l.sendCost+l.reportCost)
	least := min(float64(slots)*float64(cost)/coreShare, float64(limits.MaxTime))
	if least <= float64(limits.Time) {
		return 0
	}
	// Jobs that begin together must not all end together. Steps of the golden ratio spread them evenly.
	_, l.spread = math.Modf(l.spread + math.Phi)
	return min(limits.MaxTime, time.Duration(least*(0.5+l.spread)))
}
