package search

import (
	"math"
	"time"
)

// A mix shares the time among the kinds of change of a games.Mixed candidate. A kind earns its share by
// the merit that its kept changes move, up or down, so the mix follows the temperature.
type mix []changeKind

type changeKind struct {
	// Moved and Cost are fading sums. A cost is in seconds or, where a run counts steps, in those.
	Moved float64 `cbor:"1,keyasint"`
	Cost  float64 `cbor:"2,keyasint"`
	// Due puts the kinds in the order of their next turns.
	Due float64 `cbor:"3,keyasint"`
	// tried counts its changes since an annealer's run began.
	tried int
}

func (k changeKind) rate() float64 { return k.Moved / max(k.Cost, math.SmallestNonzeroFloat32) }

// restart is for a new round, so that one pause of the process does not keep a kind waiting for long.
func (m mix) restart() {
	for i := range m {
		m[i].Due = 0
	}
}

func (m mix) resetCounts() {
	for i := range m {
		m[i].tried = 0
	}
}

// next puts first the kinds that have not had their equal part of a quota of changes.
func (m mix) next(quota float64) (kind int) {
	isBehind := func(i int) bool { return float64(m[i].tried*len(m)) < quota }
	for i := range m {
		if isBehind(i) && !isBehind(kind) || isBehind(i) == isBehind(kind) && m[i].Due < m[kind].Due {
			kind = i
		}
	}
	return kind
}

// note takes the result of a kind's turn.
func (m mix) note(kind int, moved, cost float64) {
	const (
		// This share of the time goes to all kinds alike, since a rare or a neutral change may matter too.
		evenShare = 0.4
		// The sums cover about so many turns.
		memory = 256
	)
	if !(moved <= math.MaxFloat32) {
		moved = 0 // A merit may be infinite.
	}
	k := &m[kind]
	k.Moved += moved - k.Moved/memory
	k.Cost += cost - k.Cost/memory
	rates := math.SmallestNonzeroFloat32
	for _, other := range m {
		rates += other.rate()
	}
	k.Due += cost / (evenShare/float64(len(m)) + (1-evenShare)*k.rate()/rates)
}

// changeByKinds is change, in turns of one kind.
func (a *annealer) changeByKinds(count int, temperature, quota float64) (losses int) {
	// A turn is long beside the reading of the clock.
	const turnLength = 16
	if a.mixed == nil {
		losses, _ = a.change(count, temperature)
		return losses
	}
	job := a.job
	for before := job.work(); count > 0 && job.more(); count -= turnLength {
		kind := job.mix.next(quota)
		a.mixed.SetKind(kind)
		lost, moved := a.change(min(count, turnLength), temperature)
		losses += lost
		job.mix[kind].tried += min(count, turnLength)
		after := job.work()
		// A coarse clock may show no time at all.
		job.mix.note(kind, moved, max(after-before, 1e-9))
		before = after
	}
	return losses
}

var processStart = time.Now()

// work rises as a round goes on. It reads the wall clock, since the processor's is slow to read.
func (r *runner) work() float64 {
	if r.Steps > 0 {
		return float64(r.steps)
	}
	return time.Since(processStart).Seconds()
}
