package orbit

// A pushPredictor predicts a ship's next push from the pushes that followed similar
// pushes before. Pushes that are mirror images of each other count as the same push.
type pushPredictor struct {
	latest  vec
	started bool
	// votes is indexed by the absolute x and y of a push, and then by the next push. The
	// next push is mirrored in the way that makes the first push positive.
	votes [maxPush + 1][maxPush + 1]voteCounts
}

const maxPush = 2

type voteCounts [2*maxPush + 1][2*maxPush + 1]int

func (b *voteCounts) of(push vec) *int { return &b[push.x+maxPush][push.y+maxPush] }

func (p *pushPredictor) record(push vec) {
	if p.started {
		*p.voteCounts().of(p.mirror(push))++
	}
	p.latest = push
	p.started = true
}

// predict returns the push with the most votes. Repeating the last push gets one extra
// vote, and wins ties.
func (p *pushPredictor) predict() vec {
	votes := p.voteCounts()
	best := p.mirror(p.latest)
	maxVotes := *votes.of(best) + 1
	for x := range votes {
		for y, count := range &votes[x] {
			if count > maxVotes {
				best = vec{x - maxPush, y - maxPush}
				maxVotes = count
			}
		}
	}
	return p.mirror(best)
}

func (p *pushPredictor) voteCounts() *voteCounts { return &p.votes[abs(p.latest.x)][abs(p.latest.y)] }

func (p *pushPredictor) mirror(push vec) vec {
	if p.latest.x < 0 {
		push.x = -push.x
	}
	if p.latest.y < 0 {
		push.y = -push.y
	}
	return push
}
