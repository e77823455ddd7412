package lifter

import (
	"sort"

	"github.com/evofarm/evofarm/games"
)

// A routeLog records the turns and waypoints of a route, or of the last part of a
// route.
type routeLog struct {
	// turns records each turn. A whole route begins with turn 0, which holds only the
	// robot's starting place.
	turns []turn
	// waypoints are the turns that reached a goal: the start, each lambda and razor, and
	// the lift or a cell beside the closed lift.
	waypoints []waypoint
}

type turn struct {
	at   place
	move games.Move
	// gridHash shows whether another route has produced the same grid.
	gridHash uint64
}

type waypoint struct {
	turn      int32
	at        place
	collected int32
	// bestScore is the best score up to this waypoint. An abort after bestTurn earns that
	// score.
	bestTurn  int32
	bestScore int64
}

func (r *routeLog) lastTurn() int32         { return int32(len(r.turns) - 1) }
func (r *routeLog) lastWaypoint() *waypoint { return &r.waypoints[len(r.waypoints)-1] }

// waypointFrom returns the index of the first waypoint at or after turn, or
// len(r.waypoints) if there is none.
func (r *routeLog) waypointFrom(turn int32) int {
	return sort.Search(len(r.waypoints), func(i int) bool { return r.waypoints[i].turn >= turn })
}

// legAfter returns the leg that contains the move after turn. A leg runs from one
// waypoint's turn to the next waypoint's turn, or to the end of the route.
func (r *routeLog) legAfter(turn int32) (from, to int32) {
	next := r.waypointFrom(turn + 1)
	if next == len(r.waypoints) {
		return r.lastWaypoint().turn, r.lastTurn()
	}
	return r.waypoints[next-1].turn, r.waypoints[next].turn
}
