package records

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// Ledgers and backups know these two faults by their text, which must never change.
var (
	// ErrRevoked is the fault of a revoked answer.
	ErrRevoked = errors.New("it was revoked")
	// ErrJudge marks a failure of a game's judge, as opposed to its verdict.
	ErrJudge = errors.New("the judge failed")
)

// An Entry is the judge's verdict on one answer.
type Entry struct {
	Hash    string `cbor:"Hash"`
	Score   int64  `cbor:"Score"`
	Outcome string `cbor:"Outcome"`
	// Fault says why the answer has no score, and is empty if it is valid.
	Fault  string            `cbor:"Fault"`
	Origin population.Origin `cbor:"Origin"`
	Judged time.Time         `cbor:"Judged"`
	// Size is the answer's length in bytes. It is 0 if that is not known yet.
	Size int `cbor:"Size,omitempty"`
	// Lesser marks an answer without a score that was not a best, neither a
	// revision's nor a build's, when it was revoked or the judge failed on it.
	Lesser bool `cbor:"Lesser,omitempty"`
}

// Valid reports whether the answer has a score.
func (e Entry) Valid() bool { return e.Fault == "" }

// Revoked reports whether the answer is kept only so that its revocation can be undone.
func (e Entry) Revoked() bool { return e.Fault == ErrRevoked.Error() }

// JudgeFailed reports whether the judge gave no verdict. The answer may well be valid.
func (e Entry) JudgeFailed() bool { return strings.Contains(e.Fault, ErrJudge.Error()+": ") }

// MayBeBest reports whether an answer is a best, or could be one after an undo or another try of the judge.
func (e Entry) MayBeBest() bool { return !e.Lesser && (e.Valid() || e.Revoked() || e.JudgeFailed()) }

func ledgerKey(ref wire.Ref) string { return sourceKey(KeyOf(ref), ref.Revision) + "/" + ref.Part }

func answerKey(ref wire.Ref, hash string) string { return ledgerKey(ref) + "/" + hash }

// Ledger returns an empty ledger if none is stored.
func (s Store) Ledger(ctx context.Context, ref wire.Ref) (Ledger, error) {
	return readOrZero[Ledger](ctx, s, LedgersTable, ledgerKey(ref))
}

// PutLedger stores a ledger, and erases the answers that only its earlier version names.
func PutLedger(ref wire.Ref, before, after Ledger) []Change {
	changes := []Change{put(LedgersTable, ledgerKey(ref), after)}
	kept := after.Hashes()
	for _, e := range before.Entries() {
		if !kept[e.Hash] {
			changes = append(changes, erase(AnswersTable, answerKey(ref, e.Hash)))
		}
	}
	return changes
}

// Answer reads the bytes of a ledger's entry.
func (s Store) Answer(ctx context.Context, ref wire.Ref, hash string) ([]byte, error) {
	return read[[]byte](ctx, s, AnswersTable, answerKey(ref, hash))
}

// PutAnswer stores the bytes of a ledger's entry.
func PutAnswer(ref wire.Ref, hash string, data []byte) Change {
	return put(AnswersTable, answerKey(ref, hash), data)
}
