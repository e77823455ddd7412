package honeycomb

import "github.com/evofarm/evofarm/games"

// A move is one of three things.
//
// A character, so that any answer can be read as a trace.
//
// repleteMove, which lets the solver in replete.go place the unit.
//
// A placement: the pose at which the falling unit locks, and the goal phrase (see
// arrivals). The move holds no commands, because the router always finds the same route
// from the same state.
const (
	repleteMove    games.Move = 128
	firstPlacement games.Move = 256
)

func isCharacter(move games.Move) bool { return move < repleteMove }

func encodePlacement(at pose, unit *shape, goalPhrase int) games.Move {
	place := ((at.y-unit.spawn.y)*maskBits+at.x)*maxRotations + at.rotation
	return firstPlacement + games.Move(place*(maxPhrases+1)+goalPhrase)
}

func decodePlacement(move games.Move, unit *shape) (at pose, goalPhrase int) {
	code := int(move - firstPlacement)
	place := code / (maxPhrases + 1)
	return pose{y: unit.spawn.y + place/maxRotations/maskBits, x: place / maxRotations % maskBits, rotation: place % maxRotations}, code % (maxPhrases + 1)
}

// A cachedRoute is the commands of a move from a state.
type cachedRoute struct {
	key      uint64
	commands string
}

// Each unit has its own slots in the route cache, so that the routes of one game never
// evict each other. The first slot is for the route that a search is most likely to
// take.
const routesPerUnit = 16

func (s *state) cacheLikelyRoute(move games.Move, commands string) {
	s.sim.routes[s.locked*routesPerUnit].Store(&cachedRoute{mix(s.Hash(), uint64(move)), commands})
}

// commandsFor returns the commands of a move that is not a character. It returns "" for
// an impossible move, as from a damaged trace.
func (s *state) commandsFor(move games.Move) string {
	key := mix(s.Hash(), uint64(move))
	slots := s.sim.routes[s.locked*routesPerUnit:]
	slot := &slots[1+key%(routesPerUnit-1)]
	if cached := slot.Load(); cached != nil && cached.key == key {
		return cached.commands
	}
	route := slots[0].Load()
	switch {
	case route != nil && route.key == key:
	case move == repleteMove:
		route = &cachedRoute{key, s.repleteCommands()}
	case move >= firstPlacement:
		route = &cachedRoute{key, s.routeTo(decodePlacement(move, s.shape()))}
	default:
		return ""
	}
	slot.Store(route)
	return route.commands
}

func (s *state) routeTo(at pose, goalPhrase int) string {
	r := &s.sim.router
	r.findReachable(s)
	if !r.reaches(at) {
		return ""
	}
	r.route([]pose{at})
	return r.commands(0, goalPhrase)
}
