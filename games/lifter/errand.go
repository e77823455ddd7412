package lifter

import "github.com/evofarm/evofarm/games"

// An errand is what an edit does that the old route did not.
type errand struct {
	kind errandKind
	at   place
}

type errandKind uint8

const (
	// wander makes a few random moves. The zero kind is no errand.
	wander errandKind = iota + 1
	// visit goes to the place, or shifts the rock that is there.
	visit
	// meddle visits the place or one beside it.
	meddle
	// meddleAndVisit first meddles around the place. That is how a lambda is
	// taken without bringing rocks down where they hurt.
	meddleAndVisit
)

func (c *candidate) runErrand() bool {
	e := c.edit.errand
	if e.kind == wander {
		c.pilot.wander(1 + c.random.IntN(1+c.random.IntN(6)))
	}
	if e.at == 0 {
		return true
	}
	// The errand may end a little way from its place, and nearer to what follows.
	deadline := c.limitDetour(e.at, 2+c.edit.deadline-c.estimate(e.at, c.edit.stretches))
	if e.kind == meddle {
		return c.meddle(e.at, deadline)
	}
	if e.kind == meddleAndVisit {
		for range 1 + c.random.IntN(3) {
			c.meddle(c.placeNear(e.at, 2), deadline)
		}
	}
	return c.pilot.visit(e.at, deadline)
}

// meddle has a liking for cells that are more than ground.
func (c *candidate) meddle(centre place, deadline int32) bool {
	at := centre
	for tries := c.random.IntN(4); tries > 0 && layoutOf[c.pilot.cell(at)] == 0; tries-- {
		at = c.placeNear(centre, 1)
	}
	return c.pilot.visit(at, deadline)
}

func (p *pilot) visit(at place, deadline int32) bool {
	switch c := p.cell(at); {
	case c.isRock():
		return p.shift(at, deadline)
	case c.isFixed(), c.isTarget():
		return false
	}
	return p.travel(at, deadline)
}

// wander's moves tend to keep their direction.
func (p *pilot) wander(moves int) {
	move := games.Move(p.random.IntN(len(moveLetters)))
	for tries := 4 * moves; moves > 0 && tries > 0; tries-- {
		made := p.try(move)
		if made {
			moves--
		}
		if !made || p.random.IntN(2) == 0 {
			move = games.Move(p.random.IntN(len(moveLetters)))
		}
	}
}

// shift pushes the rock at a place a little way, or digs out what holds it.
func (p *pilot) shift(rockAt place, deadline int32) bool {
	move := games.Move(p.random.IntN(2))
	direction := p.sim.steps[move]
	if support := rockAt - p.sim.up; p.isDiggable(support) && p.random.IntN(2) == 0 {
		return p.travel(support, deadline) && (p.try(move) || p.try(move^1))
	}
	if beyond := rockAt + direction; p.isDiggable(beyond) && !p.travel(beyond, deadline) {
		return false
	}
	if p.cell(rockAt-direction) == wall || !p.travel(rockAt-direction, deadline) || !p.try(move) {
		return false
	}
	for again := true; again; {
		again = p.cell(p.robot+direction).isRock() && p.random.IntN(3) > 0 && p.try(move)
	}
	return true
}

func (s *state) isDiggable(at place) bool {
	return s.cell(at) == earth || s.cell(at).isLoot()
}
