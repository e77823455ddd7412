package search

import (
	"math"
	"slices"
	"time"
)

// A solverCooling is population annealing with an outside solver. Each run takes one replica through
// one stage. Between two stages, copies of the better replicas replace the worse.
type solverCooling struct {
	Horizon horizon `cbor:"1,keyasint"`
	// Stage numbers the stages of all coolings. This one goes From one progress To another, in Width runs of some Length.
	Stage  int           `cbor:"2,keyasint"`
	From   float64       `cbor:"3,keyasint"`
	To     float64       `cbor:"4,keyasint"`
	Width  int           `cbor:"5,keyasint"`
	Length time.Duration `cbor:"6,keyasint"`
	// Field has the replicas as the stage began, with the best first. Ended has those that have been through it.
	Field []replica `cbor:"7,keyasint"`
	Ended []replica `cbor:"8,keyasint"`
	// Given counts the stage's runs so far.
	Given int `cbor:"9,keyasint"`

	// ready are the replicas that selection has chosen for the stage, and late those that came after it began.
	ready, late []replica
	running     int
}

func (c *solverCooling) isFull() bool { return c.Given >= c.Width }

// waits holds the next stage back until most of this one's runs have ended. A selection among the first
// few would be weak, and a wait for the last few would let a slow or lost worker hold the others up.
func (c *solverCooling) waits() bool {
	return c.isFull() && c.running > 0 && (c.running > (c.Width+3)/4 || len(c.Ended) == 0)
}

func (c *solverCooling) isOver() bool {
	return c.isFull() && (c.To == 1 || len(c.Ended)+len(c.Field) == 0)
}

func (c *solverCooling) learn(stage int, r replica, lost bool) {
	switch {
	case stage == c.Stage && lost:
		c.running--
		c.Given--
	case lost:
	case stage == c.Stage:
		c.running--
		if r.Answer != nil {
			c.Ended = firstFitting(bestFirst(append(c.Ended, r)), maxFieldBytes)
		}
	case stage == c.Stage-1 && r.Answer != nil && len(c.Field) > 0:
		c.late = append(c.late, r)
	}
}

// maxFieldBytes bounds the answers of one stage.
const maxFieldBytes = 64 << 20

// stored counts only the runs that have ended, so that a restart makes the others again.
func (c *solverCooling) stored() solverCooling {
	kept := *c
	kept.Field, kept.Ended = firstFitting(c.Field, maxStoredBytes), firstFitting(c.Ended, maxStoredBytes)
	kept.Given -= c.running
	kept.ready, kept.late, kept.running = nil, nil, 0
	return kept
}

func (p *SolverPlanner) nextStageRun(d SolverDraw) SolverRun {
	c := &p.Cooling
	switch {
	case c.isOver():
		p.beginCooling(d)
	case c.isFull():
		p.beginStage(d)
	}
	run := SolverRun{Purpose: Stage, From: c.From, To: c.To, Length: c.Length, stage: c.Stage}
	c.Given++
	c.running++
	if len(c.Field) == 0 {
		run.Parent, run.family = p.firstParent(d)
		return run
	}
	run.start = c.take(d)
	run.Parent, run.family = run.start.asParent(), run.start.Family
	if d.Mate && run.start.Mate != nil {
		run.Mate = run.start.Mate.asParent()
	}
	return run
}

// firstParent is for a cooling's first stage. A cooled answer seldom leaves its local optimum, so most starts are fresh.
func (p *SolverPlanner) firstParent(d SolverDraw) (parent SolverParent, family uint64) {
	const fresh = 0.7
	switch {
	case p.Cooling.From > 0:
		parent = SolverParent{OnBest: true}
	case d.Exchange && d.Random.Float64() > fresh:
		parent, _ = p.Families.draw(d)
	}
	return parent, d.Random.Uint64()
}

// take returns the replica for the stage's next run. If there are more runs than replicas, the best are copied.
func (c *solverCooling) take(d SolverDraw) (r replica) {
	if len(c.ready) == 0 && len(c.late) > 0 {
		c.ready = c.selection(d, len(c.late)).next(c.late, c.Field)
		c.Field, c.late = bestFirst(slices.Concat(c.Field, c.late)), nil
	}
	if len(c.ready) == 0 {
		return c.Field[d.Random.IntN(len(c.Field))/4]
	}
	r, c.ready = c.ready[0], c.ready[1:]
	return r
}

func (c *solverCooling) selection(d SolverDraw, width int) selection {
	return selection{width: width, progress: c.From, strong: true, copies: d.Exchange, crossable: d.Mate && d.Exchange, random: d.Random}
}

func (p *SolverPlanner) nextHorizon(d SolverDraw) horizon {
	if !d.Flexible() {
		return horizon{Length: stages / 2 * d.Budget.Longest}
	}
	spent := p.Spent[Stage]
	if d.Budget.Left > 0 {
		spent += p.Spent[Trial] // Trials give early answers, as short coolings do.
	}
	return nextHorizon(spent/time.Duration(d.Budget.Slots), d.Budget)
}

func (p *SolverPlanner) beginCooling(d SolverDraw) {
	earlier := p.Cooling
	p.Cooling = solverCooling{Horizon: p.nextHorizon(d), Stage: earlier.Stage + 1}
	if d.Best != nil && p.Cooling.Horizon.Length < earlier.Horizon.Length/2 {
		// So little time is left that a fresh start could not match the best.
		const from = 0.75
		p.Cooling.To = from
		p.Cooling.Horizon.Length = scaled(p.Cooling.Horizon.Length, 1/(1-from))
	}
	p.beginStage(d)
}

// beginStage divides the time that the cooling has left into equal stages, and begins the first of them.
func (p *SolverPlanner) beginStage(d SolverDraw) {
	c := &p.Cooling
	field := c.Ended
	if len(field) == 0 && len(c.Field) > 0 {
		// No run gave a state, so the stage is made again.
		field, c.To = c.Field, c.From
	}
	*c = solverCooling{Horizon: c.Horizon, Stage: c.Stage + 1, From: c.To, Width: d.Budget.Slots, Field: field}
	left, overhead := c.Horizon.left(c.From, d.Budget), p.Overhead(d.Judges)
	if !d.Flexible() {
		overhead = 0
	}
	count := 1.0
	if d.Exchange && c.Width > 1 {
		count = min(math.Round(stages*(1-c.From)), math.Floor(float64(left)/float64(d.Budget.Shortest+overhead)))
	}
	count = max(1, count, math.Ceil(float64(left)/float64(d.Budget.Longest+overhead)-0.01))
	const digits = 1e6
	c.To = min(1, math.Ceil(digits*(c.From+(1-c.From)/count)-0.01)/digits)
	c.Length = max(scaled(left, 1/count)-overhead, time.Millisecond)

	s := c.selection(d, c.Width)
	// More selections than a built-in cooling has would leave too few families.
	s.copies = s.copies && int(c.From*stages+0.5) != int(c.To*stages+0.5)
	c.ready = s.next(field, nil)
}
