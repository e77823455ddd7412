package search

import (
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A position is a state and the moves that led to it: the form of a member within a job.
type position struct {
	state games.State
	trail trail
	// earned is the sum of the rewards on the way.
	earned float64
}

func (p *position) copyFrom(other position) {
	p.state.CopyFrom(other.state)
	p.trail = other.trail
	p.earned = other.earned
}

func (r *runner) start() position {
	state := r.simulator.Start()
	if !r.hasBase {
		r.chooseBase(state)
		_, r.hinted = state.(games.Hinted)
	}
	return position{state: state}
}

// Beyond this size a snapshot costs more to send and store than its replay saves.
const maxSnapshotSize = 16 << 10

func (r *runner) member(p position) population.Member {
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
	} else if !r.hinted && r.rewards != nil {
		member.Guide = r.eventGuide(moves)
	}
	if !member.Done {
		if snapshot := p.state.AppendSnapshot(nil); len(snapshot) <= maxSnapshotSize {
			member.Snapshot = snapshot
		}
	}
	return member
}

// memberOf makes a member of a whole answer, as a trace if the game has them. If the answer
// breaks a rule, the member has the moves before the fault.
func (r *runner) memberOf(b best) (member population.Member, ok bool) {
	if r.simulator == nil {
		member = population.Member{Answer: b.answer, Score: &b.score, Done: true, Origin: b.origin}
		member.Hash = member.ID()
		return member, true
	}
	moves, err := r.simulator.Trace(b.answer)
	if err != nil && len(moves) == 0 {
		return member, false
	}
	p := r.start()
	for i := 0; i < len(moves) && !p.state.Done(); i++ {
		r.apply(&p, moves[i])
	}
	member = r.member(p)
	member.Origin = b.origin
	return member, true
}

func (r *runner) origin(end trail) population.Origin {
	base, _ := r.trails.rootOf(end)
	return r.childOf(base.parent)
}

func (r *runner) childOf(parent *population.Member) population.Origin {
	origin := r.Origin
	if parent != nil {
		origin.Parent = parent.ID()
		origin.Ancestor = parent.Origin.Strategy
		if origin.Ancestor == origin.Strategy {
			origin.Ancestor = parent.Origin.Ancestor
		}
	}
	return origin
}

func (r *runner) hasRoom() bool { return r.survivorBytes < memberBytes }

func (r *runner) addSurvivor(member population.Member) {
	r.survivors = append(r.survivors, member)
	r.survivorBytes += member.Size()
}

// keep makes a position a survivor if there is room, unless the position adds no move to its parent.
func (r *runner) keep(p position) {
	if p.trail > 0 && r.hasRoom() {
		r.addSurvivor(r.member(p))
	}
}

// keepAnswer makes a whole answer a survivor if there is room, unless it equals its parent.
// The job's best answer needs no room, since it is reported and judged.
func (r *runner) keepAnswer(b best) {
	// Timing decides which early reports are judged, so a job in steps reports only at its end.
	if r.Steps == 0 || !r.more() {
		r.report()
	}
	if r.hasRoom() {
		if member, ok := r.memberOf(b); ok && member.ID() != b.origin.Parent {
			r.addSurvivor(member)
		}
	}
}

// keepBest adds the job's best trail to the survivors. The trail's state was not kept, so it
// is replayed.
func (r *runner) keepBest() {
	if r.best.trail > 0 {
		state := r.simulator.Start()
		for _, move := range r.trails.moves(r.best.trail) {
			state.Apply(move)
		}
		r.addSurvivor(r.member(position{state: state, trail: r.best.trail}))
	}
}
