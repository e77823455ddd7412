package search

import (
	"math"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A position is a state and the way to it: a member while it is being worked on.
type position struct {
	state games.State
	trail trail
}

func (p *position) copyFrom(other position) {
	p.state.CopyFrom(other.state)
	p.trail = other.trail
}

func (r *run) start() position {
	return position{state: r.simulator.Start()}
}

// replay plays moves from the start, as far as the game goes.
func (r *run) replay(moves []games.Move) position {
	p := r.start()
	for _, move := range moves {
		if p.state.Done() {
			break
		}
		p.trail = r.trails.extend(p.trail, move, p.state.Apply(move))
	}
	return p
}

// revive turns a parent into a position, by its snapshot if that can be trusted.
func (r *run) revive(parent *population.Member) position {
	if len(parent.Snapshot) > 0 {
		if state, err := r.simulator.Restore(parent.Snapshot); err == nil && state.Hash() == parent.Hash {
			return position{state, r.trails.plant(parent, parent.Trace.Len())}
		}
	}
	return r.rewind(parent, parent.Trace.Len())
}

// rewind returns the position after a parent's first moves.
func (r *run) rewind(parent *population.Member, length int) position {
	state := r.simulator.Start()
	moves := parent.Trace.Moves()[:length]
	played := 0
	for ; played < length && !state.Done(); played++ {
		state.Apply(moves[played])
	}
	return position{state, r.trails.plant(parent, played)}
}

// Beyond this size a snapshot costs more to send and store than its replay saves.
const largestSnapshot = 16 << 10

func (r *run) member(p position) population.Member {
	moves := r.trails.moves(p.trail)
	member := population.Member{
		Trace:  population.Pack(moves),
		Hash:   p.state.Hash(),
		Done:   p.state.Done(),
		Guide:  r.guide(p.state),
		Niche:  niche(p.state, len(moves)),
		Met:    r.trails.met(p.trail, len(r.Game.Events)),
		Origin: r.origin(p.trail),
	}
	if score, ok := p.state.Score(); ok {
		member.Score = &score
	}
	if !member.Done {
		if snapshot := p.state.AppendSnapshot(nil); len(snapshot) <= largestSnapshot {
			member.Snapshot = snapshot
		}
	}
	return member
}

func (r *run) origin(end trail) population.Origin {
	origin := r.Origin
	if base, _ := r.trails.rootOf(end); base.parent != nil {
		origin.Parent = base.parent.ID()
	}
	return origin
}

// guide is the game's hint or, failing that, the score so far.
func (r *run) guide(state games.State) float64 {
	if hinted, ok := state.(games.Hinted); ok {
		return hinted.Guide()
	}
	score, ok := state.Score()
	switch {
	case !ok:
		return -math.MaxFloat32
	case r.Game.Direction == games.Minimise:
		return -float64(score)
	}
	return float64(score)
}

// niche is the game's hint or, failing that, the number of moves made.
func niche(state games.State, length int) uint64 {
	if hinted, ok := state.(games.Hinted); ok {
		return hinted.Niche()
	}
	return uint64(length)
}

// keep makes a position a survivor, unless it is a parent that never moved. It
// reports whether there is room for more.
func (r *run) keep(p position) bool {
	if p.trail > 0 {
		member := r.member(p)
		r.survivors = append(r.survivors, member)
		r.survivorBytes += member.Size()
	}
	return r.survivorBytes < MemberBytes
}

// keepBest adds the run's best trace to the survivors. Its state is long gone,
// so it is replayed.
func (r *run) keepBest() {
	if r.best.trail > 0 {
		state := r.simulator.Start()
		for _, move := range r.trails.moves(r.best.trail) {
			state.Apply(move)
		}
		r.keep(position{state, r.best.trail})
	}
}
