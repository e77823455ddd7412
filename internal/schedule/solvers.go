package schedule

import (
	"cmp"
	"math"
	"time"
)

// A strategy's job takes a moment and a solver's may take half an hour, so they
// cannot take turns in one queue. A Balance divides the time between the two
// sides, and the solvers then take turns among themselves.

// A Solver is what one build of an outside solver has been given and has gained, on
// one problem or on all the parts of a file.
type Solver struct {
	// Queue is the same for all that have one build. It never changes.
	Queue string
	Name  string
	// Home is the problem that its jobs name, and Rank its place in Home.Solvers.
	Home *Problem
	Rank int
	// Parts counts the problems that one run answers. 0 means 1.
	Parts int
	// Time is the length of a whole run.
	Time time.Duration

	share float64
	turn  turn
	gains gainRate
	// runningPoints are not in gains yet, since their run has not ended.
	runningPoints float64
	// spent is the slots' time that its ended runs took, stalled that since its last gain, and latest that of the last run.
	spent, stalled, latest time.Duration
	at                     place
}

// Started reports whether the solver has had a turn.
func (s *Solver) Started() bool { return s.turn != turn{} }

// Queued reports whether the solver wants a job now.
func (s *Solver) Queued() bool { return s.at.queued }

// HasRun reports whether a run of the solver has ended.
func (s *Solver) HasRun() bool { return s.spent > 0 }

// End notes the slots' time that a run took.
func (s *Solver) End(length time.Duration) {
	length = max(length, time.Millisecond)
	s.gains.fade(fading(s.spent, length))
	s.gains.points += s.runningPoints
	s.gains.seconds += length.Seconds()
	s.stalled += length
	if s.runningPoints > 0 {
		s.stalled = 0
	}
	s.runningPoints = 0
	s.spent += length
	s.latest = length
	s.turn.length = length.Seconds()
}

// rate is in points a second.
func (s *Solver) rate() float64 {
	if s.spent == 0 {
		return 0
	}
	return (s.gains.points + s.runningPoints) / s.gains.seconds
}

// size is the part of a file that one run answers.
func (s *Solver) size() float64 { return float64(max(1, s.Parts)) * s.Home.Size() }

func (s *Solver) place() *place { return &s.at }

// before gives every problem its first solver, the quickest, before any has its second.
func (s *Solver) before(other *Solver) bool {
	switch {
	case s.at.due != other.at.due:
		return s.at.due < other.at.due
	case s.Time != other.Time:
		return s.Time < other.Time
	case s.Rank != other.Rank:
		return s.Rank < other.Rank
	}
	return s.Home.winsTie(other.Home)
}

const (
	// Solvers have trialShare of a problem's time until each has had a run. Then they
	// have plainShare while nothing gains, and up to solversEarn follows the gains, so
	// each side keeps at least a fourteenth.
	trialShare  = 0.5
	plainShare  = 0.3
	solversEarn = 0.75
)

// SolversShare is the part of a problem's time that goes to some of its solvers, and not to its strategies.
func (p *Problem) SolversShare(solvers []*Solver) float64 {
	switch {
	case len(solvers) == 0:
		return 0
	case !p.TakesStrategies():
		return 1
	}
	var bestSolver, bestStrategy float64
	for _, s := range solvers {
		if !s.HasRun() {
			return trialShare
		}
		bestSolver = max(bestSolver, math.Sqrt(s.rate()))
	}
	for _, s := range p.Strategies {
		bestStrategy = max(bestStrategy, math.Sqrt(s.gains.perSecond()))
	}
	if bestSolver+bestStrategy == 0 {
		return plainShare
	}
	earned := solversEarn * p.freshness()
	return (1-earned)*plainShare + earned*bestSolver/(bestSolver+bestStrategy)
}

// Solvers shares the solvers' time among them. The zero value is empty.
type Solvers struct {
	queues queues[*Solver]
	now    float64
	// These are as of the last refresh. The sums are of size, of weight, and of the shares before and after factor.
	fileTime                                time.Duration
	sizeSum, weightSum, plainSum, earnedSum float64
}

// Put queues a solver with a share above 0, or moves it to where it now belongs.
func (q *Solvers) Put(s *Solver, share float64) {
	s.share = share
	q.queues.put(s.Queue, s, q.due(s))
}

// Remove takes a solver out of its queue, if it is there.
func (q *Solvers) Remove(s *Solver) { q.queues.remove(s.Queue, s) }

// Count counts the solvers in some queues.
func (q *Solvers) Count(suits func(queue string) bool) int { return q.queues.countIn(suits) }

// maxRefusals bounds how many solvers of one queue Next passes over.
const maxRefusals = 256

// Next returns the solver of some queues that is due first and is accepted, or nil.
func (q *Solvers) Next(suits func(queue string) bool, accept func(*Solver) bool) (first *Solver) {
	if q.queues.needsRefresh() {
		q.refresh()
	}
	for name, h := range q.queues.heaps {
		if !suits(name) {
			continue
		}
		// Only the children of a refused solver can be due before the best so far.
		open := []int{0}
		for i := 0; i < len(open) && len(open) <= 2*maxRefusals; i++ {
			at := open[i]
			switch {
			case at >= h.Len() || first != nil && !h.items[at].before(first):
			case accept(h.items[at]):
				first = h.items[at]
			default:
				open = append(open, 2*at+1, 2*at+2)
			}
		}
	}
	return first
}

// Begin gives a turn to the solver that Next returned. Until the run ends, it
// is taken to be as long as the last, or else to use all the slots' time that it has.
func (q *Solvers) Begin(s *Solver, slotTime time.Duration) {
	q.now = max(q.now, s.at.due)
	s.turn = turn{q.now, cmp.Or(s.latest, slotTime).Seconds()}
	q.queues.turns++
	q.Put(s, s.share)
}

// Portion is a solver's share of the time, as a multiple of what it would be if all gained alike.
func (q *Solvers) Portion(s *Solver) float64 {
	if q.earnedSum == 0 {
		return 1
	}
	return q.factor(s) * q.plainSum / q.earnedSum
}

func (q *Solvers) refresh() {
	var spent time.Duration
	q.sizeSum, q.weightSum, q.plainSum, q.earnedSum = 0, 0, 0, 0
	for s := range q.queues.all {
		spent += s.spent
		q.sizeSum += s.size()
	}
	q.fileTime = time.Duration(float64(spent) / max(1, q.sizeSum))
	for s := range q.queues.all {
		q.weightSum += q.weight(s)
	}
	for s := range q.queues.all {
		q.plainSum += s.share
		q.earnedSum += s.share * q.factor(s)
	}
	q.queues.refresh(q.due)
}

// weight follows only the root of the expected rate, as a solver has few runs to be judged by.
func (q *Solvers) weight(s *Solver) float64 {
	toGain := s.Home.ToGain * float64(max(1, s.Parts))
	return math.Sqrt(s.size() * (s.rate() + closingRate(toGain, s.spent, s.stalled, q.fileTime)))
}

// factor multiplies the share of a solver whose problem is solved.
func (q *Solvers) factor(s *Solver) float64 {
	return 1 + gainShare*min(1, q.weight(s)/cmp.Or(q.weightSum, 1))*q.sizeSum/s.size()
}

func (q *Solvers) due(s *Solver) float64 {
	if s.Home.Unsolved {
		return s.turn.due(unsolvedShare * s.share)
	}
	return s.turn.due(q.factor(s) * s.share)
}

// A Balance is how far the solvers are behind their share of the slots' time.
type Balance struct {
	// owed is in seconds of one slot, and drift is how that changes each second.
	owed, drift float64
}

// maxOwed bounds the seconds that the solvers can save up for each slot.
const maxOwed = 30

// Advance lets some time pass at the last SetUse.
func (b *Balance) Advance(elapsed time.Duration, slots int) {
	b.owed = min(b.owed+b.drift*elapsed.Seconds(), float64(maxOwed*slots))
}

// SetUse notes how many slots the solvers should have, and how many they have.
func (b *Balance) SetUse(due float64, held int) { b.drift = due - float64(held) }

// Overdrawn reports whether the solvers have had more than their share.
func (b *Balance) Overdrawn() bool { return b.owed < 0 }

// Forgive cancels what the solvers have had beyond their share.
func (b *Balance) Forgive() { b.owed = max(0, b.owed) }
