package orbit

import "fmt"

// A role is also the number of its seat.
type role uint8

const (
	attacker role = iota
	defender
)

var roleNames = [...]string{attacker: "attacker", defender: "defender"}

func (r role) String() string { return roleNames[r] }

// budget is the most that a role's design may cost.
func (r role) budget() int {
	if r == attacker {
		return 512
	}
	return 448
}

// Stats are what a ship is made of, in the order in which damage takes them.
type stats struct{ fuel, laser, cooling, cores int }

func (s stats) total() int   { return s.fuel + s.laser + s.cooling + s.cores }
func (s stats) price() int   { return s.fuel + 4*s.laser + 12*s.cooling + 2*s.cores }
func (s stats) minStat() int { return min(s.fuel, s.laser, s.cooling, s.cores) }

func (s stats) minus(t stats) stats {
	return stats{s.fuel - t.fuel, s.laser - t.laser, s.cooling - t.cooling, s.cores - t.cores}
}

func (s stats) commaSeparated() string {
	return fmt.Sprintf("%d,%d,%d,%d", s.fuel, s.laser, s.cooling, s.cores)
}

func (s *stats) lose(units int) {
	for _, stat := range [...]*int{&s.fuel, &s.laser, &s.cooling, &s.cores} {
		lost := min(*stat, units)
		*stat -= lost
		units -= lost
	}
}

// canSpare reports whether a ship with these stats may split off the child.
func (s stats) canSpare(child stats) bool {
	return child.minStat() >= 0 && s.minus(child).minStat() >= 0 &&
		child.cores >= 1 && s.cores >= 2 && child.total() <= s.total()/2
}

func checkDesign(design stats, r role) error {
	switch {
	case design.minStat() < 0:
		return fmt.Errorf("the design [%s] has a negative stat", design.commaSeparated())
	case design.cores < 1:
		return fmt.Errorf("the design [%s] has no core", design.commaSeparated())
	case design.price() > r.budget():
		return fmt.Errorf("the design [%s] costs %d, and the %v has %d", design.commaSeparated(), design.price(), r, r.budget())
	}
	return nil
}

// Limits are the same for all ships of a player.
type limits struct{ heatCap, maxThrust int }

// The bonus keys, each of which doubles a limit.
const (
	heatKey   int64 = 192496425430
	thrustKey int64 = 103652820
)

// limitsFor ignores keys that it does not know.
func limitsFor(keys ...int64) limits {
	granted := limits{heatCap: 64, maxThrust: 1}
	for _, key := range keys {
		switch key {
		case heatKey:
			granted.heatCap = 128
		case thrustKey:
			granted.maxThrust = 2
		}
	}
	return granted
}

type ship struct {
	body
	stats
	limits
	id, heat int
	role     role
	done     actions
}

func (s *ship) alive() bool { return s.total() > 0 }

// An op is a kind of command, or a set of kinds.
type op uint8

const (
	opThrust op = 1 << iota
	opSplit
	opDetonate
	opShoot
)

// A command is what a player asks of one ship.
type command struct {
	op   op
	ship int
	// vec is the vector of a thrust, or the target of a shot.
	vec   vec
	power int
	child stats
}

// actions are the commands that a ship carried out in the latest tick. The fields of
// the other kinds of command are zero.
type actions struct {
	ops    op
	thrust vec
	child  stats
	blast  int
	shot   shot
}

func (d *actions) has(kind op) bool { return d.ops&kind != 0 }

type shot struct {
	target        vec
	power, damage int
}
