package worker

import "github.com/evofarm/evofarm/internal/wire"

// These methods keep Outbox.claims, byFile and active in step. They are called with Outbox.mu held.

// A fileKey names a problem file. All the bests on one receipt are of one file.
type fileKey struct{ game, name string }

func fileKeyOf(ref wire.Ref) fileKey { return fileKey{ref.Game, ref.Name} }

func (o *Outbox) add(held *heldClaim) {
	key := fileKeyOf(held.Problem.ref())
	if o.byFile[key] == nil {
		o.byFile[key] = map[*heldClaim]bool{}
	}
	o.byFile[key][held] = true
	o.claims[held.name] = held
	o.active[held] = true
}

// remove leaves the claim's files alone.
func (o *Outbox) remove(held *heldClaim) {
	key := fileKeyOf(held.Problem.ref())
	delete(o.byFile[key], held)
	if len(o.byFile[key]) == 0 {
		delete(o.byFile, key)
	}
	delete(o.claims, held.name)
	delete(o.active, held)
}

// markForInventory makes the next Deliver ask the farm about a claim.
func (o *Outbox) markForInventory(held *heldClaim) {
	held.checked = 0
	o.activate(held)
}

func (o *Outbox) activate(held *heldClaim) {
	if o.claims[held.name] == held {
		o.active[held] = true
	}
}

// activeClaims yields those that are not at rest. A claim rests once it is on disk, and the farm has it as a best.
func (o *Outbox) activeClaims(yield func(*heldClaim) bool) {
	for held := range o.active {
		if held.receipt != nil && held.written && !held.wanted && held.checked == o.epoch {
			delete(o.active, held)
		} else if !yield(held) {
			return
		}
	}
}
