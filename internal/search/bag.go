package search

import "slices"

// A bag is the population within a walk or evolve job. Slot 0 holds the start
// for ever. It compares no scores and looks for no duplicates: positions
// spread by being inserted often, and die by being overwritten.
type bag struct {
	runner *runner
	size   int
	slots  []*shared
	// free holds positions that no slot has any more, for their memory.
	free []*shared
}

// shared is a position that several slots may hold, so that a copy is free.
type shared struct {
	position
	holders int
	// visit marks the positions that one pass over the slots has seen.
	visit int
}

// newBag returns a bag of size slots beside the start, or of as many as fit in
// memory, seeded with the parents.
func newBag(r *runner, size int) *bag {
	b := &bag{runner: r, size: min(size, r.affordableStates()), slots: []*shared{{position: r.start(), holders: 1}}}
	for i := range r.Parents {
		if parent := &r.Parents[i]; r.more() {
			if p := r.restore(&parent.Member); !p.state.Done() {
				b.insert(&shared{position: p}, parent.Copies)
			}
		}
	}
	return b
}

// pick draws a slot among the first n, or slot 0 if that one is not filled yet.
func (b *bag) pick(n int) int {
	if slot := b.runner.rng.below(n); slot < len(b.slots) {
		return slot
	}
	return 0
}

// copyOf returns a position that is in no slot. It must be inserted or discarded.
func (b *bag) copyOf(original *shared) *shared {
	var p *shared
	if last := len(b.free) - 1; last >= 0 {
		p = b.free[last]
		b.free = b.free[:last]
	} else {
		p = &shared{position: b.runner.start()}
	}
	p.copyFrom(original.position)
	return p
}

func (b *bag) discard(p *shared) { b.free = append(b.free, p) }

// insert appends while there is room, and after that overwrites random slots.
func (b *bag) insert(p *shared, copies int) {
	for range copies {
		if len(b.slots) <= b.size {
			p.holders++
			b.slots = append(b.slots, p)
		} else {
			b.overwrite(1+b.runner.rng.below(b.size), p)
		}
	}
}

// reset gives up a slot whose position has no move left.
func (b *bag) reset(slot int) { b.overwrite(slot, b.slots[0]) }

func (b *bag) overwrite(slot int, p *shared) {
	p.holders++
	old := b.slots[slot]
	b.slots[slot] = p
	old.holders--
	if old.holders == 0 {
		b.discard(old)
	}
}

// positions lists what the slots hold, each once.
func (b *bag) positions() []*shared {
	visit := b.slots[0].visit + 1
	return slices.DeleteFunc(slices.Clone(b.slots), func(p *shared) bool {
		seen := p.visit == visit
		p.visit = visit
		return seen
	})
}

func (b *bag) liveTrails(yield func(*trail)) {
	for _, p := range b.positions() {
		yield(&p.trail)
	}
}

// empty makes survivors of what is in the bag.
func (b *bag) empty() {
	// On a huge problem survivors take a while, and a stopping worker does not wait long.
	b.runner.report()
	for _, p := range b.positions() {
		b.runner.keep(p.position)
	}
}
