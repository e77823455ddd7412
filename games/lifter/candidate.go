package lifter

import (
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// A candidate is a route that is improved by editing its list of goals. An edit
// is replayed from its first change, and what is left is completed greedily.
type candidate struct {
	random      *rand.Rand
	atlas       *atlas
	pilot       pilot
	checkpoints checkpoints
	ambition    ambition

	route   itinerary
	current appraisal
	// missing is the loot and the horocks that the route, or a recent one, leaves
	// behind. sinceMissing counts the steps since the mine was searched for them.
	missing      []place
	sinceMissing int
	// endingsOwed is how many steps are to go to new endings before any other edit.
	endingsOwed int

	// A pending change is the route up to edit.keep, and then the pilot's log.
	pending bool
	edit    edit
	trial   appraisal
}

func (p *problem) NewCandidate(answer []byte, weights games.Weights, random *rand.Rand) (games.Candidate, error) {
	sim := p.newSimulator(weights)
	c := &candidate{
		random:       random,
		atlas:        sim.atlas,
		pilot:        pilot{state: sim.newState(), finder: newFinder(sim.atlas), random: random},
		checkpoints:  newCheckpoints(sim),
		route:        itinerary{turns: []turn{{at: sim.robot}}, stops: []stop{{at: sim.robot}}},
		sinceMissing: len(sim.cells),
		pending:      true,
	}
	c.ambition = randomAmbition(c.pilot.state, random)
	c.pilot.takeOver(c.route.stops[0])
	commands, _ := readRoute(answer)
	for i := 0; i < len(commands) && !c.pilot.Done(); i++ {
		c.pilot.play(moveOf(commands[i]))
	}
	c.trial = c.appraise(false)
	c.trial.finished = c.trial.won
	c.commit()
	return c, nil
}

// Change leaves the candidate as it was if its edit comes to nothing.
func (c *candidate) Change(floor float64) (steps int) {
	c.commit()
	c.propose(int32(max(0, min(c.current.merit-floor, noLimit/2))))

	p := &c.pilot
	steps = c.checkpoints.restore(p.state, &c.route, c.edit.keep)
	p.takeOver(c.route.stops[c.route.stopFrom(c.edit.keep+1)-1])
	if c.perform() {
		c.trial, c.pending = c.complete()
	}
	// If going on greedily does not pay, it is not tried again.
	c.current.finished = true

	steps += 1 + len(p.log.turns) + p.work()
	c.sinceMissing += steps
	c.shareWithEndings(steps)
	return steps
}

// shareWithEndings gives half of a long route's steps to new endings. Such a
// route has usually stopped where the robot shut itself in, and one way out is
// worth more than any number of costly edits further back.
func (c *candidate) shareWithEndings(steps int) {
	switch {
	case c.latest().home || c.route.lastTurn() < cheapReplay:
		c.endingsOwed = 0
	case c.endingsOwed > 0:
		c.endingsOwed = max(0, c.endingsOwed-steps)
	default:
		c.endingsOwed = steps
	}
}

func (c *candidate) Undo() { c.pending = false }

// longestTail bounds the moves after the last stop. They cost nothing, so that
// several changes can add up to a way to the next lambda.
const longestTail = 48

func (c *candidate) commit() {
	if !c.pending {
		return
	}
	keep, log := c.edit.keep, &c.pilot.log
	c.route.stops = append(c.route.stops[:c.route.stopFrom(keep+1)], log.stops...)
	c.route.turns = append(c.route.turns[:keep+1], log.turns...)
	end := c.route.lastTurn()
	if c.pilot.Done() && end > c.route.lastStop().turn {
		end-- // Nothing can follow the move that ended the game.
	}
	end = min(end, c.route.lastStop().turn+longestTail)
	c.route.turns = c.route.turns[:end+1]
	c.checkpoints.changedAfter(min(keep, end))
	c.pending = false
	c.current = c.trial
	c.listMissing()
}

func (c *candidate) listMissing() {
	cells := c.pilot.grid.data
	if c.current.won {
		c.missing = nil
	} else if c.sinceMissing >= len(cells) {
		c.missing = c.missing[:0]
		c.sinceMissing = 0
		for at, content := range cells {
			if content.isLoot() || content == horock {
				c.missing = append(c.missing, place(at))
			}
		}
	}
}

func (c *candidate) latest() *appraisal {
	if c.pending {
		return &c.trial
	}
	return &c.current
}

func (c *candidate) Merit() float64 { return c.latest().merit }

// Scale is one move once the mine is won. A long route has so many ways to get
// worse that it must be kept cooler.
func (c *candidate) Scale() float64 {
	const longRoute = 200
	scale := c.ambition.scale
	if c.latest().won {
		scale = 1
	}
	return scale * min(1, longRoute/float64(1+c.route.lastTurn()))
}

func (c *candidate) Score() (score int64, ok bool) { return c.latest().last.bestScore, true }

// Answer aborts where that scores best.
func (c *candidate) Answer() []byte {
	kept := c.route.turns
	added := []turn(nil)
	if c.pending {
		kept = kept[:c.edit.keep+1]
		added = c.pilot.log.turns
	}
	answer := make([]byte, 0, len(kept)+len(added))
	for _, turns := range [...][]turn{kept[1:], added} {
		for _, t := range turns {
			answer = append(answer, moveLetters[t.move])
		}
	}
	return append(answer[:c.latest().last.bestTurn], '\n')
}
