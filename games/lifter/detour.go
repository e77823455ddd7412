package lifter

import "github.com/evofarm/evofarm/games"

// A detour is the new moves that an edit inserts into the old route.
type detour struct {
	kind detourKind
	at   place
}

type detourKind uint8

const (
	// detourRandomWalk makes a few random moves. Kind 0 means no detour.
	detourRandomWalk detourKind = iota + 1
	// detourVisit goes to the detour's place, or moves the rock that is there.
	detourVisit
	// detourNearby visits the detour's place or a neighbouring cell.
	detourNearby
	// detourNearbyThenVisit first visits some cells around the place. This can move rocks
	// away before a lambda is collected.
	detourNearbyThenVisit
)

func (c *candidate) makeDetour() bool {
	e := c.edit.detour
	if e.kind == detourRandomWalk {
		c.builder.walkRandomly(1 + c.rng.IntN(1+c.rng.IntN(6)))
	}
	if e.at == 0 {
		return true
	}
	// Allow 2 extra turns: the detour may end beside its place, nearer to the next segment.
	deadline := c.travelDeadline(e.at, 2+c.edit.deadline-c.estimate(e.at, c.edit.segments))
	if e.kind == detourNearby {
		return c.visitNearby(e.at, deadline)
	}
	if e.kind == detourNearbyThenVisit {
		for range 1 + c.rng.IntN(3) {
			c.visitNearby(c.placeNear(e.at, 2), deadline)
		}
	}
	return c.builder.visit(e.at, deadline)
}

// visitNearby visits centre or a neighbouring cell. It prefers cells that hold
// something other than earth.
func (c *candidate) visitNearby(centre place, deadline int32) bool {
	at := centre
	for tries := c.rng.IntN(4); tries > 0 && layoutOf[c.builder.cell(at)] == 0; tries-- {
		at = c.placeNear(centre, 1)
	}
	return c.builder.visit(at, deadline)
}

func (b *routeBuilder) visit(at place, deadline int32) bool {
	switch c := b.cell(at); {
	case c.isRock():
		return b.moveRock(at, deadline)
	case c.isFixed(), c.isTarget():
		return false
	}
	return b.travel(at, deadline)
}

// walkRandomly makes random moves, and often repeats the previous move.
func (b *routeBuilder) walkRandomly(moves int) {
	move := games.Move(b.rng.IntN(len(moveLetters)))
	for tries := 4 * moves; moves > 0 && tries > 0; tries-- {
		made := b.try(move)
		if made {
			moves--
		}
		if !made || b.rng.IntN(2) == 0 {
			move = games.Move(b.rng.IntN(len(moveLetters)))
		}
	}
}

// moveRock pushes the rock at rockAt a few cells, or digs out the cell under the rock.
func (b *routeBuilder) moveRock(rockAt place, deadline int32) bool {
	move := games.Move(b.rng.IntN(2))
	direction := b.sim.steps[move]
	if support := rockAt - b.sim.up; b.isDiggable(support) && b.rng.IntN(2) == 0 {
		return b.travel(support, deadline) && (b.try(move) || b.try(move^1))
	}
	if beyond := rockAt + direction; b.isDiggable(beyond) && !b.travel(beyond, deadline) {
		return false
	}
	if b.cell(rockAt-direction) == wall || !b.travel(rockAt-direction, deadline) || !b.try(move) {
		return false
	}
	for again := true; again; {
		again = b.cell(b.robot+direction).isRock() && b.rng.IntN(3) > 0 && b.try(move)
	}
	return true
}

func (s *state) isDiggable(at place) bool {
	return s.cell(at) == earth || s.cell(at).isItem()
}
