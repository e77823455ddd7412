package orbit

import "math"

const (
	heatPerThrust = 8
	// blastFade is how much weaker a detonation is for each cell of distance.
	blastFade = 32
)

// blastPower has no rounding error where the true value is a whole number, because Log2
// is exact for powers of two.
func blastPower(total int) int {
	return int(128 * math.Sqrt(math.Log2(float64(total+1))))
}

func blastDamage(power, distance int) int { return max(0, power-blastFade*distance) }

// A bearing is a target's offset from a shooter, as the damage formula uses it.
type bearing struct {
	far int
	// skew is the distance from the nearest axis or diagonal.
	skew int
}

func bearingOf(offset vec) bearing {
	dx := abs(offset.x)
	dy := abs(offset.y)
	return bearing{far: max(dx, dy), skew: min(dx, dy, abs(dx-dy))}
}

// damage is the heat that a shot gives to a ship in the target cell.
func (b bearing) damage(power int) int {
	if b.far == 0 {
		return 3 * power
	}
	return max(0, 3*power-6*power*b.skew/b.far-b.far+1)
}

// splash is what is left of a shot's damage at a distance from its target.
func splash(damage, distance int) int { return damage >> (2 * distance) }
