package orbit

// attackersMerit rates a win by its speed, and a loss by how little is left of
// the defender: mostly of its cores, as each could be a ship to hunt down.
func attackersMerit(b *battle, defence stats) float64 {
	const bestLoss, worstWin, coresWeight = 0.4, 0.6, 0.9
	if b.winner() == attacker {
		return blend(worstWin, 1, float64(b.ticksLeft())/float64(b.lastTick))
	}
	cores, total := 0, 0
	for i := range b.ships {
		if s := &b.ships[i]; s.role == defender {
			cores = cores + s.cores
			total = total + s.total()
		}
	}
	left := blend(float64(total)/float64(defence.total()), float64(cores)/float64(defence.cores), coresWeight)
	return blend(bestLoss, 0, left)
}

// blend rounds its product, so that machines with fused multiplication agree with the rest.
func blend(from, to, share float64) float64 { return from + float64(share*(to-from)) }
