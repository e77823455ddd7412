package schedule

import (
	"cmp"
	"time"

	"github.com/evofarm/evofarm/population"
)

// A Problem is what one problem has been given and has gained since this process
// started. After a change to its exported fields, call Problems.Put.
type Problem struct {
	// Game names the problem's queue. These three never change.
	Game, Name, Part string
	Unsolved         bool
	// Steps are those of all runs, stored ones too.
	Steps int64
	// Last puts the problem behind all that lack this mark.
	Last bool
	// Parts counts the problems of its file, which together have the share of one. 0 means 1.
	Parts int
	// ToGain is its part of the points that reaching the file's known score would bring.
	ToGain float64

	Strategies []*Strategy
	Solvers    []*Solver

	ratings  map[string]float64
	priority float64
	turn     turn
	gains    gainRate
	// spent is all the time given to its strategies, and stalled that since its last gain.
	spent, stalled time.Duration
	// verdicts is how long the judge took on the last two answers.
	verdicts [2]time.Duration
	// now is the virtual time of its strategies' turns.
	now float64
	at  place
}

// Searched reports whether any strategy has had a turn.
func (p *Problem) Searched() bool { return p.spent > 0 }

// Size is its part of its file.
func (p *Problem) Size() float64 { return coarse(1 / float64(max(1, p.Parts))) }

// freshness falls from 1 to 0: the longer a problem has stalled, the less its old gains say.
func (p *Problem) freshness() float64 { return 1 - float64(p.stalled)/float64(max(1, p.spent)) }

// Gain notes a new best, and what it is worth.
func (p *Problem) Gain(points float64, origin population.Origin) {
	p.stalled = 0
	p.gains.points += points
	credit := func(name string) float64 {
		switch name {
		case origin.Strategy:
			return points
		case origin.Ancestor:
			return ancestorCredit * points
		}
		return 0
	}
	for _, s := range p.Strategies {
		s.gains.points += credit(s.Kind.Name)
	}
	for _, s := range p.Solvers {
		s.runningPoints += credit(s.Name)
	}
}

func (p *Problem) place() *place { return &p.at }

func (p *Problem) before(other *Problem) bool {
	switch {
	case p.Last != other.Last:
		return other.Last
	case p.at.due != other.at.due:
		return p.at.due < other.at.due
	}
	return p.winsTie(other)
}

// winsTie goes by what earlier runs have stored. All problems tie at the start
// of a run, and short runs would otherwise always serve the same few.
func (p *Problem) winsTie(other *Problem) bool {
	switch {
	case p.Unsolved != other.Unsolved:
		return p.Unsolved
	case p.Steps != other.Steps:
		return p.Steps < other.Steps
	case p.Name != other.Name:
		return p.Name < other.Name
	}
	return cmp.Or(cmp.Compare(p.Part, other.Part), cmp.Compare(p.Game, other.Game)) < 0
}

// Problems shares the strategies' time among problems. The zero value is empty.
type Problems struct {
	queues queues[*Problem]
	// now is when the latest turn was due.
	now float64
	// These are as of the last refresh. The sums are of Size, of relativeRate, of its part that comes from gaps, and of share.
	fileTime                           time.Duration
	topRate                            float64
	sizeSum, rateSum, gapSum, shareSum float64
	counted                            int
}

// Put queues a problem, or moves it to where it now belongs. Some strategy of it must not be set aside.
func (s *Problems) Put(p *Problem) { s.queues.put(p.Game, p, s.due(p)) }

// Remove takes a problem out of its queue, if it is there.
func (s *Problems) Remove(p *Problem) { s.queues.remove(p.Game, p) }

// Len counts the queued problems.
func (s *Problems) Len() int { return s.queues.count }

// Count counts the queued problems of some games.
func (s *Problems) Count(plays func(game string) bool) int { return s.queues.countIn(plays) }

// Next returns the problem of some games that is due first, or nil.
func (s *Problems) Next(plays func(game string) bool) (first *Problem) {
	if s.queues.needsRefresh() {
		s.refresh()
	}
	for game, h := range s.queues.heaps {
		if plays(game) && (first == nil || h.items[0].before(first)) {
			first = h.items[0]
		}
	}
	return first
}

// Charge gives a turn to the problem that Next returned, and to its NextStrategy.
func (s *Problems) Charge(p *Problem, chosen *Strategy, length time.Duration) {
	s.now = max(s.now, p.at.due)
	p.turn = turn{s.now, length.Seconds()}
	p.charge(chosen, length)
	s.queues.turns++
	s.Put(p)
}

// Correct adds to a strategy's latest charge, when its round is found to be longer or shorter.
func (s *Problems) Correct(p *Problem, chosen *Strategy, extra time.Duration) {
	for _, seconds := range []*float64{&p.turn.length, &p.gains.seconds, &chosen.turn.length, &chosen.gains.seconds} {
		*seconds = max(0, *seconds+extra.Seconds())
	}
	for _, spent := range []*time.Duration{&p.spent, &p.stalled, &chosen.spent} {
		*spent = max(1, *spent+extra)
	}
	if p.at.queued {
		s.Put(p)
	}
}

// Portion is a problem's share of the time, as a multiple of the average problem's.
func (s *Problems) Portion(p *Problem) float64 {
	if s.shareSum == 0 {
		return 1
	}
	return min(1, s.share(p)/s.shareSum) * float64(s.counted)
}

func (s *Problems) refresh() {
	var spent time.Duration
	s.sizeSum, s.topRate, s.rateSum, s.gapSum, s.shareSum = 0, 0, 0, 0, 0
	for p := range s.queues.all {
		spent += p.spent
		s.sizeSum += p.Size()
	}
	s.fileTime = time.Duration(float64(spent) / max(1, s.sizeSum))
	for p := range s.queues.all {
		s.topRate = max(s.topRate, s.expectedRate(p, 1))
	}
	for p := range s.queues.all {
		s.rateSum += s.relativeRate(p, 1)
		s.gapSum += s.relativeRate(p, 0)
	}
	for p := range s.queues.all {
		s.shareSum += coarse(s.share(p))
	}
	s.counted = s.queues.count
	s.queues.refresh(s.due)
}

// expectedRate is in points a second. Only a part of the recent gains may count.
func (s *Problems) expectedRate(p *Problem, part float64) float64 {
	return part*p.gains.perSecond() + closingRate(p.ToGain, p.spent, p.stalled, s.fileTime)
}

func (s *Problems) relativeRate(p *Problem, part float64) float64 {
	return coarse(s.expectedRate(p, part) / cmp.Or(s.topRate, 1))
}

// share is that of a solved problem. Plans go by it too, as most problems are unsolved only for a moment.
func (s *Problems) share(p *Problem) float64 {
	earned := min(1, s.relativeRate(p, p.freshness())/cmp.Or(s.rateSum, 1))
	trust := gainShare + gapShare*s.gapSum/cmp.Or(s.rateSum, 1)
	return (p.Size() + trust*earned*s.sizeSum) * p.priority
}

func (s *Problems) due(p *Problem) float64 {
	// A problem that is being tuned waits only for its judge, which more jobs would slow down.
	if p.Unsolved && p.Tuner() == nil {
		return p.turn.due(unsolvedShare * p.Size() * p.priority)
	}
	return p.turn.due(s.share(p))
}
