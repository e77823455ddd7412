package lifter

import (
	"sort"

	"github.com/evofarm/evofarm/games"
)

// An itinerary is a route, or the end of one, read as a list of goals.
type itinerary struct {
	// turns has what each turn did. A whole route begins with a turn 0, in
	// which the robot only stands at its start.
	turns []turn
	// stops are the turns that reached a goal: the start, each lambda and razor,
	// and the lift or, while it is closed, a place beside it.
	stops []stop
}

type turn struct {
	at   place
	move games.Move
	// gridHash tells whether another route has come to the same.
	gridHash uint64
}

type stop struct {
	turn      int32
	at        place
	collected int32
	// The best score up to here, and the turn after which to abort for it.
	bestTurn  int32
	bestScore int64
}

func (it *itinerary) lastTurn() int32 { return int32(len(it.turns) - 1) }
func (it *itinerary) lastStop() *stop { return &it.stops[len(it.stops)-1] }

// stopFrom returns the index of the first stop at or after a turn, which is
// len(stops) if there is none.
func (it *itinerary) stopFrom(turn int32) int {
	return sort.Search(len(it.stops), func(i int) bool { return it.stops[i].turn >= turn })
}

// legAfter returns the turns of the stops on either side of the move after a
// turn. Past the last stop, the leg runs to the end of the route.
func (it *itinerary) legAfter(turn int32) (from, to int32) {
	next := it.stopFrom(turn + 1)
	if next == len(it.stops) {
		return it.lastStop().turn, it.lastTurn()
	}
	return it.stops[next-1].turn, it.stops[next].turn
}
