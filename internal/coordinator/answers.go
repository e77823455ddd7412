package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// ErrUnknownAnswer means that a problem's current revision keeps no answer with that hash.
var ErrUnknownAnswer = errors.New("the farm does not keep this answer")

// A KeptAnswer is one stored answer with its problem. Nothing in it changes, so
// it may be used for as long as one likes, without holding up the farm.
type KeptAnswer struct {
	Game           games.Info
	Name, Revision string
	Part           problemfile.Part
	Hash           string
	Data           []byte
	// Fault says why the answer is invalid. If it is empty, Score is the judge's.
	Fault string
	Score int64

	sheet *problemfile.Loaded
}

// Submission is an answer file that holds this answer alone.
func (a KeptAnswer) Submission() ([]byte, error) {
	return a.sheet.Join(map[string][]byte{a.Part.Name: a.Data})
}

// Answer returns any answer that the named problem's current revision keeps,
// valid or not. An empty hash means the best. In a file of several parts, an
// empty part means the first that is solved.
func (c *Coordinator) Answer(ctx context.Context, name, part, hash string) (answer KeptAnswer, err error) {
	err = c.withFile(ctx, name, func(f *problemFile) error {
		p, err := f.partOrFirst(part)
		if err != nil {
			return err
		}
		e, err := c.entryOf(ctx, p, hash)
		if err != nil {
			return err
		}
		answer = KeptAnswer{
			Game: p.info, Name: f.key.name, Revision: p.ref.Revision, Part: p.part,
			Hash: e.Hash, Fault: e.Fault, Score: e.Score, sheet: f.sheet,
		}
		answer.Data, err = c.readAnswer(ctx, p.ref, e)
		return err
	})
	return answer, err
}

// partOrFirst finds the part that Answer is asked for. The caller has the file's turn.
func (f *problemFile) partOrFirst(part string) (*problem, error) {
	if p := f.problem(part); p != nil {
		return p, nil
	}
	if part != "" {
		return nil, f.noSuchPart(part)
	}
	solved := slices.IndexFunc(f.problems, func(p *problem) bool { return p.best != nil })
	return f.problems[max(0, solved)], nil
}

// entryOf finds a hash in a problem's ledger. The caller has the file's turn.
func (c *Coordinator) entryOf(ctx context.Context, p *problem, hash string) (entry, error) {
	if hash == "" {
		if p.best == nil {
			return entry{}, fmt.Errorf("%s: %w", p.ref, ErrUnsolved)
		}
		return *p.best, nil
	}
	kept, err := c.readLedger(ctx, p.ref)
	if err != nil {
		return entry{}, err
	}
	for _, e := range kept.entries() {
		if e.Hash == hash {
			return e, nil
		}
	}
	return entry{}, fmt.Errorf("%s: %w; better ones may have taken its place, so ask for the best", p.ref, ErrUnknownAnswer)
}
