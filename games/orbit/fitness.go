package orbit

// attackerFitness rates a win by its speed, and a loss by how little is left of the
// defender. Cores count most, because each core could become a ship that must be
// destroyed.
func attackerFitness(b *battle, defence stats) float64 {
	const (
		bestLoss    = 0.4
		worstWin    = 0.6
		coresWeight = 0.9
	)
	if b.winner() == attacker {
		return interpolate(worstWin, 1, float64(b.ticksLeft())/float64(b.lastTick))
	}
	cores := 0
	total := 0
	for i := range b.ships {
		if s := &b.ships[i]; s.role == defender {
			cores += s.cores
			total += s.total()
		}
	}
	left := interpolate(float64(total)/float64(defence.total()), float64(cores)/float64(defence.cores), coresWeight)
	return interpolate(bestLoss, 0, left)
}

// interpolate converts its product to prevent fused multiply-add, so that all
// processors give the same result.
func interpolate(from, to, share float64) float64 { return from + float64(share*(to-from)) }
