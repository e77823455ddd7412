package wire

import (
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A Claim is an answer that a worker believes to be a problem's best.
type Claim struct {
	// Farm is that of the job. If it is empty, any farm may take the claim.
	Farm    string `cbor:",omitempty"`
	Problem Ref
	Answer  []byte
	Score   int64
	Origin  population.Origin
	// Output is nil unless an outside solver wrote the answer.
	Output *SolverOutput `cbor:",omitempty"`
	// Acknowledged marks an answer that the farm once had as a best, and has lost.
	Acknowledged bool `cbor:",omitempty"`
	// Ticket is from a Receipt that was Pending. With it, the Answer need not be sent again.
	Ticket string `cbor:",omitempty"`
}

// A SolverOutput marks a claim whose answer is as a solver wrote it. Only the
// coordinator judges those, so the claim has no score.
type SolverOutput struct {
	Job string
	// Final is false for what may be half written.
	Final bool
	// Submission is as in the SolverInput.
	Submission bool
}

// A Receipt answers a claim.
type Receipt struct {
	// Settled means that the claim is stored, beaten or invalid. Otherwise it is
	// Pending, it is for another farm, or the farm lacks the problem or its revision.
	Settled bool
	// Pending means that there is no verdict yet. The worker keeps the answer, and claims
	// it again with the Ticket. If that is empty, it must send the answer again too.
	Pending bool   `cbor:",omitempty"`
	Ticket  string `cbor:",omitempty"`
	// Farm is the ID of the farm that settled the claim.
	Farm string `cbor:",omitempty"`
	// Bests has the problems to which the claim's answer is now the farm's best.
	Bests []Best `cbor:",omitempty"`
	// Direction is that of the game.
	Direction games.Direction `cbor:",omitempty"`
	// ToBeat is the farm's best score for the claim's problem, or nil if it has none.
	ToBeat *int64 `cbor:",omitempty"`
}

// A Best is the judge's score for an answer to one problem.
type Best struct {
	Problem Ref
	Score   int64
	// Hash is the answer's SHA-256, in hexadecimal.
	Hash string
}

// An Inventory asks which of a worker's answers the farm needs. It holds no answer's bytes.
type Inventory struct{ Answers []Summary }

// A Summary describes an answer that a worker holds.
type Summary struct {
	// Farm is as in a Claim.
	Farm string
	// Best has only its Problem unless the answer is Acknowledged.
	Best Best
	// Build is that of the answer's origin.
	Build string `cbor:",omitempty"`
	// Acknowledged marks an answer that a Receipt has named as a best.
	Acknowledged bool `cbor:",omitempty"`
	// Declined marks a claim that has had a Receipt which did not settle it.
	Declined bool `cbor:",omitempty"`
}

// Needs answers an Inventory, in the same order.
type Needs struct{ Answers []Need }

// A Need tells a worker what to do with an answer.
type Need uint8

// The needs.
const (
	// NeedLater means that the farm lacks the problem or its revision for now. The worker asks again.
	NeedLater Need = iota
	// NeedNow means that the worker is to send the answer.
	NeedNow
	// NeedCopy means that the answer is the farm's best. The worker keeps its copy.
	NeedCopy
	// NeedNever means that the answer is beaten or revoked. The worker may drop it.
	NeedNever
	// NeedElsewhere means that the answer is for another farm, or for rules that
	// this farm cannot judge by. The worker keeps it.
	NeedElsewhere
)
