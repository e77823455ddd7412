package search

import (
	"github.com/evofarm/evofarm/games"
)

// A vault opens to a code, which is entered digit by digit. It has no guide, and no score before the
// end. It is its own simulator and state.
type vault struct {
	games.Problem
	games.Simulator
	length int
	// With graded, every game ends after the whole code, and scores its right digits. Otherwise it
	// has twice as many turns, a wrong digit only wastes one, and only the open vault scores.
	graded bool
	// With lever, a further move does nothing but cause an event.
	lever bool

	turns, right int
}

const (
	vaultDigits = 4
	leverMove   = vaultDigits
)

const (
	rightDigit games.Events = 1 << iota
	leverPulled
)

func vaultTask(strategy string, v vault, rightWeight, leverWeight float64) Task {
	task := oddTask(&v, strategy, 0)
	task.Game.Events = []games.Weight{{Name: "right"}, {Name: "lever"}}
	task.Tuning.Replicate = []float64{rightWeight, leverWeight}
	task.Tuning.Job.Megabytes = 64
	return task
}

func digitOf(place int) games.Move { return games.Move(new(rng(place)).below(vaultDigits)) }

func (v *vault) NewSimulator(games.Weights) games.Simulator { return v }
func (v *vault) Start() games.State                         { return new(*v) }
func (v *vault) Answer(trace []games.Move) []byte           { return make([]byte, len(trace)) }
func (v *vault) CopyFrom(other games.State)                 { *v = *other.(*vault) }
func (v *vault) AppendSnapshot(buffer []byte) []byte        { return buffer }

// Hash has the turns, so that no repeated state gives the lever away.
func (v *vault) Hash() uint64 { return uint64(v.turns)<<32 | uint64(v.right) }

func (v *vault) Done() bool {
	if v.graded {
		return v.turns == v.length
	}
	return v.right == v.length || v.turns == 2*v.length
}

func (v *vault) Score() (int64, bool) {
	return int64(v.right), v.graded && v.Done() || v.right == v.length
}

func (v *vault) Choices(buffer []games.Choice) []games.Choice {
	for digit := range games.Move(vaultDigits) {
		buffer = append(buffer, games.Choice{Move: digit, Weight: 1})
	}
	if v.lever {
		buffer = append(buffer, games.Choice{Move: leverMove, Weight: 1})
	}
	return buffer
}

func (v *vault) Apply(move games.Move) games.Events {
	place := v.right
	if v.graded {
		place = v.turns
	}
	v.turns++
	switch {
	case move == leverMove:
		return leverPulled
	case move == digitOf(place):
		v.right++
		return rightDigit
	}
	return 0
}

// A noisyVault remembers every move, so a search cannot tell that two wrong ways are alike.
type noisyVault struct {
	vault
	history uint64
}

func (v *noisyVault) NewSimulator(games.Weights) games.Simulator { return v }
func (v *noisyVault) Start() games.State                         { return new(*v) }
func (v *noisyVault) CopyFrom(other games.State)                 { *v = *other.(*noisyVault) }
func (v *noisyVault) Hash() uint64                               { return v.history }

func (v *noisyVault) Apply(move games.Move) games.Events {
	v.history = v.history*0x9E3779B97F4A7C15 + uint64(move) + 1
	return v.vault.Apply(move)
}

// A guidedVault has a guide that means nothing.
type guidedVault struct{ noisyVault }

func (v *guidedVault) NewSimulator(games.Weights) games.Simulator { return v }
func (v *guidedVault) Start() games.State                         { return new(*v) }
func (v *guidedVault) CopyFrom(other games.State)                 { *v = *other.(*guidedVault) }
func (v *guidedVault) Guide() float64                             { return float64(v.history >> 50) }
func (v *guidedVault) Niche() uint64                              { return uint64(v.turns) }

// A namedVault gives all right digits one name.
type namedVault struct{ vault }

func (v *namedVault) NewSimulator(games.Weights) games.Simulator { return v }
func (v *namedVault) Start() games.State                         { return new(*v) }
func (v *namedVault) CopyFrom(other games.State)                 { *v = *other.(*namedVault) }
func (v *namedVault) MoveName(move games.Move) uint64            { return uint64(move ^ digitOf(v.turns)) }
