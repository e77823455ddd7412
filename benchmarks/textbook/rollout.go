package textbook

import "github.com/evofarm/evofarm/games"

// A rollout is one game, with all the options that it had, so that learning needs no replay.
type rollout struct {
	trace     []games.Move
	decisions []decision
	options   []option
	score     int64
	scored    bool
}

// A decision has indexes into rollout.options.
type decision struct{ first, end, chosen int }

// An option is a choice as the policy sees it.
type option struct {
	slot  uint16
	prior float32
}

func (r *rollout) reset() {
	*r = rollout{trace: r.trace[:0], decisions: r.decisions[:0], options: r.options[:0]}
}

func (r *rollout) beats(other *rollout, direction games.Direction) bool {
	return r.scored && (!other.scored || direction.Better(r.score, other.score))
}
