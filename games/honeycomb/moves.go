package honeycomb

import "github.com/evofarm/evofarm/games"

// A move is one of three things:
//
//   - a character, so that any answer can be read as a trace;
//   - repleteMove;
//   - a placement: where the falling unit locks, and which unused phrase is then
//     half spelled. The router's best way there follows from the state alone.
const (
	repleteMove    games.Move = 128
	firstPlacement games.Move = 256
)

func isCharacter(move games.Move) bool { return move < repleteMove }

func placementOf(at pose, unit *shape, aim int) games.Move {
	place := ((at.y-unit.spawn.y)*maskBits+at.x)*mostTurns + at.turn
	return firstPlacement + games.Move(place*(mostPhrases+1)+aim)
}

func readPlacement(move games.Move, unit *shape) (at pose, aim int) {
	code := int(move - firstPlacement)
	place := code / (mostPhrases + 1)
	return pose{y: unit.spawn.y + place/mostTurns/maskBits, x: place / mostTurns % maskBits, turn: place % mostTurns}, code % (mostPhrases + 1)
}

// A knownRoute is the commands of a move from a state.
type knownRoute struct {
	key      uint64
	commands string
}

// Each unit has slots of its own, so that one game's routes never push each other
// out. The first is for the route that a search is likeliest to take.
const routesPerUnit = 16

func (s *state) expectRoute(move games.Move, commands string) {
	s.sim.routes[s.locked*routesPerUnit].Store(&knownRoute{mix(s.Hash(), uint64(move)), commands})
}

// commandsFor spells out a move that is not a character. One that cannot be
// made, as from a damaged trace, has no commands.
func (s *state) commandsFor(move games.Move) string {
	key := mix(s.Hash(), uint64(move))
	slots := s.sim.routes[s.locked*routesPerUnit:]
	slot := &slots[1+key%(routesPerUnit-1)]
	if known := slot.Load(); known != nil && known.key == key {
		return known.commands
	}
	route := slots[0].Load()
	switch {
	case route != nil && route.key == key:
	case move == repleteMove:
		route = &knownRoute{key, s.repleteCommands()}
	case move >= firstPlacement:
		route = &knownRoute{key, s.routeTo(readPlacement(move, s.shape()))}
	default:
		return ""
	}
	slot.Store(route)
	return route.commands
}

func (s *state) routeTo(at pose, aim int) string {
	r := &s.sim.router
	r.survey(s)
	if !r.reaches(at) {
		return ""
	}
	r.route([]pose{at})
	return r.commands(0, aim)
}
