package worker

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// outboxFormat is the encoding of an outbox's files. The tags below must never change.
var outboxFormat = codec.Format{Name: "outbox file", Version: 1}

// The endings of an outbox's files.
const (
	// claimEnding marks a storedClaim that is not settled.
	claimEnding = ".claim"
	// bestEnding marks a storedClaim that its farm has acknowledged as a best.
	bestEnding = ".best"
	// receiptEnding marks the storedReceipt of the best with the same name.
	receiptEnding = ".receipt"
)

type storedClaim struct {
	// Farm is empty in a file that any farm may take.
	Farm      string            `cbor:"Farm,omitempty"`
	Problem   storedRef         `cbor:"Problem"`
	Answer    []byte            `cbor:"Answer"`
	Score     int64             `cbor:"Score"`
	Origin    population.Origin `cbor:"Origin"`
	Output    *storedOutput     `cbor:"Draft,omitempty"`
	Direction games.Direction   `cbor:"Direction"`
	Found     time.Time         `cbor:"Found"`
}

type storedRef struct {
	Game     string `cbor:"Game"`
	Name     string `cbor:"Name"`
	Part     string `cbor:"Part"`
	Revision string `cbor:"Revision"`
}

func (r storedRef) ref() wire.Ref { return wire.Ref(r) }

type storedOutput struct {
	Job        string `cbor:"Job"`
	Final      bool   `cbor:"Final"`
	Submission bool   `cbor:"Submission"`
}

// A storedReceipt says to which problems an answer is a farm's best.
type storedReceipt struct {
	Farm      string          `cbor:"Farm"`
	Direction games.Direction `cbor:"Direction"`
	Bests     []storedBest    `cbor:"Bests"`
}

type storedBest struct {
	Problem storedRef `cbor:"Problem"`
	Score   int64     `cbor:"Score"`
	Hash    string    `cbor:"Hash"`
}

func storedClaimOf(claim wire.Claim, direction games.Direction, found time.Time) storedClaim {
	return storedClaim{
		Farm: claim.Farm, Problem: storedRef(claim.Problem), Answer: claim.Answer, Score: claim.Score,
		Origin: claim.Origin, Output: (*storedOutput)(claim.Output), Direction: direction, Found: found,
	}
}

func (s storedClaim) claim() wire.Claim {
	return wire.Claim{Farm: s.Farm, Problem: s.Problem.ref(), Answer: s.Answer, Score: s.Score, Origin: s.Origin, Output: (*wire.SolverOutput)(s.Output)}
}

// fileName is the same for two claims only if a farm would treat them alike.
func (s storedClaim) fileName() string {
	answerHash := sha256.Sum256(s.Answer)
	identity := storedClaim{
		Farm: s.Farm, Problem: s.Problem, Answer: answerHash[:], Score: s.Score,
		Origin: population.Origin{Build: s.Origin.Build}, Output: s.Output,
	}
	return fmt.Sprintf("%x", sha256.Sum256(codec.Encode(outboxFormat, identity)))
}

func storedReceiptOf(receipt wire.Receipt) *storedReceipt {
	stored := &storedReceipt{Farm: receipt.Farm, Direction: receipt.Direction}
	for _, best := range receipt.Bests {
		stored.Bests = append(stored.Bests, storedBest{storedRef(best.Problem), best.Score, best.Hash})
	}
	return stored
}
