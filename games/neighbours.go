package games

import "math/rand/v2"

// Malleable is a Problem whose answers can be improved by small changes.
type Malleable interface {
	// NewCandidate starts from an answer, which may be an unfinished trace, or from nothing if the
	// answer is nil. It scores no worse than the answer. The candidate keeps random, and uses no
	// other source of random numbers.
	NewCandidate(answer []byte, weights Weights, random *rand.Rand) (Candidate, error)
}

// A Candidate is an answer that is being changed: a whole one, such as the
// order of some cities, or a plan from which one follows. It is used by one
// goroutine at a time.
type Candidate interface {
	// Change makes one random change, within a fraction of a second, and returns
	// its cost in steps: at least 1, or about the moves that it had to replay.
	// A change that leaves Merit below floor will be undone, so Change may stop
	// as soon as it sees that coming, and leave the candidate as it was.
	Change(floor float64) (steps int)
	// Undo takes back the latest change. It is called at most once for each.
	Undo()
	// Merit is what the search climbs. Higher is better, whatever the game's
	// Direction. It may reward progress that does not score yet. The search
	// compares candidates by it.
	Merit() float64
	// Scale is a loss of Merit that is often worth taking to get somewhere
	// better, such as the length of a short edge in a tour. It is positive.
	// It is only a hint: the search measures its temperatures.
	Scale() float64
	// Score is what the judge would give Answer. It is not ok if the judge
	// would refuse it. It may be off by as much as WithinDrift allows.
	Score() (score int64, ok bool)
	// Answer returns new bytes.
	Answer() []byte
}

// Mixed is a Candidate with several kinds of change. The search learns how much time each is worth.
type Mixed interface {
	// Kinds is the same for all of a problem's candidates.
	Kinds() int
	// SetKind says which kind, from 0 to Kinds - 1, the next calls of Change are to make.
	// A new candidate must work without it.
	SetKind(kind int)
}

// Penalised is a Candidate that may break the rules on its way to a good answer. The search finds
// the penalty that leads back to valid answers. NewCandidate must take its invalid answers too.
type Penalised interface {
	// Violation is how far the candidate is from valid, in any unit. It is 0 if it is valid.
	Violation() float64
	// SetPenalty says how much Merit each unit of Violation costs from now on. That may be 0.
	// A new candidate must work without it. It is not called between a Change and its Undo.
	SetPenalty(penalty float64)
}

// Crossable is a Malleable whose answers can be combined. The search then passes good parts
// from one candidate to another.
type Crossable interface {
	// Cross returns a child that is answer with some parts of mate. Each parent is from
	// Candidate.Answer, or is a valid answer. The child goes to NewCandidate, and may score
	// less than its parents. Cross changes neither parent, and uses no other source of random numbers.
	Cross(answer, mate []byte, random *rand.Rand) (child []byte, err error)
}
