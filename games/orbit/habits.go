package orbit

// Habits predict a ship's next push from what followed its earlier ones. Pushes
// that are mirror images of each other count as one.
type habits struct {
	latest  vec
	started bool
	// votes are by the size of a push along each axis, and then by the push that
	// came next, seen in the mirror that makes the first one positive.
	votes [strongestPush + 1][strongestPush + 1]ballot
}

const strongestPush = 2

type ballot [2*strongestPush + 1][2*strongestPush + 1]int

func (b *ballot) of(push vec) *int { return &b[push.x+strongestPush][push.y+strongestPush] }

func (h *habits) note(push vec) {
	if h.started {
		*h.ballot().of(h.mirror(push))++
	}
	h.latest = push
	h.started = true
}

// predict gives "the same again" a vote to start with, and any tie.
func (h *habits) predict() vec {
	votes := h.ballot()
	best := h.mirror(h.latest)
	most := *votes.of(best) + 1
	for x := range votes {
		for y, count := range &votes[x] {
			if count > most {
				best = vec{x - strongestPush, y - strongestPush}
				most = count
			}
		}
	}
	return h.mirror(best)
}

func (h *habits) ballot() *ballot { return &h.votes[abs(h.latest.x)][abs(h.latest.y)] }

func (h *habits) mirror(push vec) vec {
	if h.latest.x < 0 {
		push.x = -push.x
	}
	if h.latest.y < 0 {
		push.y = -push.y
	}
	return push
}
