package main

import "math"

// The two axes are independent. On each, a ship that is known only by its times at the targets may
// have any speed within a range. So a search need not choose speeds at all.
type speeds struct{ low, high int }

type velocities struct{ x, y speeds }

// earliest is the least time, from some time on, in which the ship can go so far.
func (v velocities) earliest(way point, time int) int {
	for before := 0; before != time; {
		before = time
		time = catchUp(v.x.high, way.x, catchUp(-v.x.low, -way.x, time))
		time = catchUp(v.y.high, way.y, catchUp(-v.y.low, -way.y, time))
	}
	return time
}

// catchUp is the first time, from some time on, at which full thrust has gone at least so far.
func catchUp(speed, way, time int) int {
	if speed*time+time*(time+1)/2 >= way {
		return time
	}
	b := 2*speed + 1
	return int(math.Ceil((math.Sqrt(float64(b*b+8*way)) - float64(b)) / 2))
}

func (v velocities) after(way point, time int) velocities {
	return velocities{v.x.after(way.x, time), v.y.after(way.y, time)}
}

// after has the speeds with which the ship can end a way that takes just some time. There must be one.
func (s speeds) after(way, time int) speeds {
	return speeds{slowest(s.high, way, time), -slowest(-s.low, -way, time)}
}

// slowest is the lowest speed at the end of a way. It comes from the fastest start, and the latest braking.
func slowest(speed, way, time int) int {
	thrust := time * (time + 1) / 2
	if speed*time-thrust > way {
		speed = int(math.Floor(float64(way+thrust) / float64(time)))
	}
	// To end k below the speed of full thrust costs (k+1)²/4 of the way, rounded down.
	spare := speed*time + thrust - way
	return speed + time + 1 - int(math.Sqrt(float64(4*spare+3)))
}

// allows reports whether the ship can end a way with some speed.
func (s speeds) allows(way, time, speed int) bool {
	if time > 0 {
		if catchUp(s.high, way, time) != time || catchUp(-s.low, -way, time) != time {
			return false
		}
		s = s.after(way, time)
	}
	return s.low <= speed && speed <= s.high
}

// steer adds one axis' thrust to the digits of a flight, from the last to the first. It returns the speed at its start.
func (s speeds) steer(digits []byte, unit byte, way, speed int) int {
	for time := len(digits) - 1; time >= 0; time-- {
		way -= speed
		before := speed + 1
		for before > speed-1 && !s.allows(way, time, before) {
			before--
		}
		digits[time] += unit * byte(speed-before+1)
		speed = before
	}
	return speed
}
