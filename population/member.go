// Package population keeps the states from which a problem's search goes on:
// which of them survive, and which become parents. It does no I/O, and is not
// part of the released Go API.
package population

import (
	"hash/fnv"

	"github.com/evofarm/evofarm/games"
)

// A Member is one state or answer in a population. It never changes once it is made, so its
// slices are shared freely.
type Member struct {
	// Trace defines the member. Snapshot, Hash and Score follow from replaying it.
	Trace Trace `cbor:"1,keyasint,omitempty"`
	// Snapshot saves that replay. It may be absent, and is dropped if it does
	// not restore to a state with Hash.
	Snapshot []byte `cbor:"2,keyasint,omitempty"`
	Hash     uint64 `cbor:"3,keyasint"`
	// Score is the search's claim, and nil if the trace has no score yet.
	Score *int64  `cbor:"4,keyasint,omitempty"`
	Done  bool    `cbor:"5,keyasint,omitempty"`
	Guide float64 `cbor:"6,keyasint"`
	Niche uint64  `cbor:"7,keyasint"`
	// Met counts each of the game's events since the member's parent. Counts
	// are kept rather than a weight, so that a changed config acts at once.
	Met    []uint32 `cbor:"8,keyasint,omitempty"`
	Origin Origin   `cbor:"9,keyasint"`
	// Answer takes the place of Trace in a game that has no moves.
	Answer []byte `cbor:"10,keyasint,omitempty"`
}

// Origin says where a member or an answer came from.
type Origin struct {
	Strategy string `cbor:"1,keyasint" json:"strategy"`
	Seed     uint64 `cbor:"2,keyasint,omitempty" json:"seed,omitempty,string"`
	Worker   string `cbor:"3,keyasint,omitempty" json:"worker,omitempty"`
	// Config is the revision of the settings in force.
	Config string `cbor:"4,keyasint,omitempty" json:"config,omitempty"`
	// Parent is the ID of the member that was extended, or 0 for the start.
	Parent uint64 `cbor:"5,keyasint,omitempty" json:"parent,omitempty,string"`
	// Ancestor is the latest other strategy in the member's line of descent.
	Ancestor string `cbor:"6,keyasint,omitempty" json:"ancestor,omitempty"`
	// Build is the version of the outside solver that Strategy names, if it names one.
	Build string `cbor:"7,keyasint,omitempty" json:"build,omitempty"`
	// Mate is the ID of the other parent, if the latest new start in the line was a crossover.
	Mate uint64 `cbor:"8,keyasint,omitempty" json:"mate,omitempty,string"`
}

// ID identifies the member by its trace.
func (m *Member) ID() uint64 {
	hash := fnv.New64a()
	hash.Write(m.Trace)
	hash.Write(m.Answer)
	return hash.Sum64()
}

// Weight is 1 plus the replication weights of the events that the member met.
func (m *Member) Weight(replicate []float64) float64 {
	weight := 1.0
	for event := range min(len(m.Met), len(replicate)) {
		weight += float64(m.Met[event]) * replicate[event]
	}
	return weight
}

// Size is about how many bytes the member takes in a message or in the store.
func (m *Member) Size() int {
	const fixedFields = 128
	return fixedFields + len(m.Trace) + len(m.Answer) + len(m.Snapshot)
}

// compareScores orders members best first, and those with no score last.
func compareScores(direction games.Direction, a, b *Member) int {
	switch {
	case a.Score != nil && (b.Score == nil || direction.Better(*a.Score, *b.Score)):
		return -1
	case b.Score != nil && (a.Score == nil || direction.Better(*b.Score, *a.Score)):
		return 1
	}
	return 0
}
