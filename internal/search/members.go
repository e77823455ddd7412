package search

import (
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
	state := r.simulator.Start()
	if !r.hasBase {
		r.settleBase(state)
	}
	return position{state: state}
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

// memberOf makes a member of a whole answer, as a trace if the game has them.
// Of one that breaks a rule it takes the moves before the fault.
// Its events count from where it leaves its parent's trace.
func (r *run) memberOf(b best) (member population.Member, ok bool) {
	if r.simulator == nil {
		member = population.Member{Answer: b.answer, Score: &b.score, Done: true, Origin: r.childOf(b.parent)}
		member.Hash = member.ID()
		return member, true
	}
	moves, err := r.simulator.Trace(b.answer)
	if err != nil && len(moves) == 0 {
		return member, false
	}
	p := r.start()
	shared := 0
	if b.parent != nil {
		for theirs := b.parent.Trace.Moves(); shared < min(len(moves), len(theirs)) && moves[shared] == theirs[shared]; {
			shared++
		}
		p = r.rewind(b.parent, shared)
	}
	for i := shared; i < len(moves) && !p.state.Done(); i++ {
		p.trail = r.trails.extend(p.trail, moves[i], p.state.Apply(moves[i]))
	}
	return r.member(p), true
}

func (r *run) origin(end trail) population.Origin {
	base, _ := r.trails.rootOf(end)
	return r.childOf(base.parent)
}

func (r *run) childOf(parent *population.Member) population.Origin {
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

func (r *run) hasRoom() bool { return r.survivorBytes < memberBytes }

func (r *run) survive(member population.Member) {
	r.survivors = append(r.survivors, member)
	r.survivorBytes += member.Size()
}

// keep makes a position a survivor if there is room, unless it is a part of a
// parent and nothing more.
func (r *run) keep(p position) {
	if p.trail > 0 && r.hasRoom() {
		r.survive(r.member(p))
	}
}

// keepAnswer makes a whole answer a survivor if there is room, unless it is
// its parent's. The run's best needs no room: it joins the population as a claim.
func (r *run) keepAnswer(b best) {
	// Whether an early report is judged or overtaken depends on timing, so a run
	// in steps makes only its last.
	if r.Steps == 0 || !r.more() {
		r.report()
	}
	if r.hasRoom() {
		if member, ok := r.memberOf(b); ok && (b.parent == nil || member.ID() != b.parent.ID()) {
			r.survive(member)
		}
	}
}

// keepBest adds the run's best trail to the survivors. Its state is long gone,
// so it is replayed.
func (r *run) keepBest() {
	if r.best.trail > 0 {
		state := r.simulator.Start()
		for _, move := range r.trails.moves(r.best.trail) {
			state.Apply(move)
		}
		r.survive(r.member(position{state, r.best.trail}))
	}
}
