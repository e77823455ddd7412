package conform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

const (
	candidatesPerProblem = 4
	changesPerCandidate  = 100
)

// A glimpse is all that a candidate shows through the contract.
type glimpse struct {
	merit  float64
	result result
	answer []byte
}

func glimpseOf(candidate games.Candidate) glimpse {
	return glimpse{candidate.Merit(), resultOf(candidate.Score()), candidate.Answer()}
}

func (g glimpse) compare(want glimpse) error {
	switch {
	case g.merit != want.merit:
		return differs("Merit", g.merit, want.merit)
	case g.result != want.result:
		return differs("Score", g.result, want.result)
	case !bytes.Equal(g.answer, want.answer):
		return fmt.Errorf("the result of Answer is %.200q, not %.200q", g.answer, want.answer)
	}
	return nil
}

// A workshop holds a problem's candidates to the contract.
type workshop struct {
	info games.Info
	// loads are two of one problem.
	loads [2]games.Problem
}

// checkCandidates changes candidates at random, and starts others from their answers.
func checkCandidates(ctx context.Context, info games.Info, loads [2]games.Problem) (found *solution, err error) {
	w := workshop{info, loads}
	for seed := range uint64(candidatesPerProblem) {
		last, err := w.work(ctx, nil, seed)
		if err != nil {
			return nil, fmt.Errorf("a candidate from nothing: %w", err)
		}
		if !last.result.ok {
			continue
		}
		found = &solution{answer: last.answer, score: last.result.score}
		if _, err := w.work(ctx, found, seed); err != nil {
			return nil, fmt.Errorf("a candidate from the answer %.200q: %w", last.answer, err)
		}
	}
	return found, nil
}

// twins are candidates of the two loads, with one seed.
type twins [2]games.Candidate

// work returns how the candidate ends up.
func (w workshop) work(ctx context.Context, from *solution, seed uint64) (now glimpse, err error) {
	var pair twins
	for i, problem := range w.loads {
		var answer []byte
		if from != nil {
			answer = bytes.Clone(from.answer)
		}
		if pair[i], err = problem.(games.Malleable).NewCandidate(answer, w.info.DefaultWeights(), rand.New(rand.NewPCG(seed, 0))); err != nil {
			return now, fmt.Errorf("a call of NewCandidate fails: %w", err)
		}
	}
	if now, err = w.inspect(ctx, pair); err != nil {
		return now, fmt.Errorf("at the start: %w", err)
	}
	if from != nil && (!now.result.ok || w.info.Direction.Better(from.score, now.result.score)) {
		return now, fmt.Errorf("it starts with %v, which is worse than the answer's %d", now.result, from.score)
	}
	choices := rand.New(rand.NewPCG(seed, 1))
	for change := 1; change <= changesPerCandidate && ctx.Err() == nil; change++ {
		if now, err = w.change(ctx, pair, now, choices); err != nil {
			return now, fmt.Errorf("change %d: %w", change, err)
		}
	}
	return now, ctx.Err()
}

// change makes one change, and undoes it if it must, or by chance.
func (w workshop) change(ctx context.Context, pair twins, before glimpse, choices *rand.Rand) (glimpse, error) {
	floor := before.merit - []float64{0, pair[0].Scale(), 100 * pair[0].Scale()}[choices.IntN(3)]
	if steps, again := pair[0].Change(floor), pair[1].Change(floor); steps < 1 || steps != again {
		return before, fmt.Errorf("it costs %d steps, and %d with the same seed; it must be one number, and at least 1", steps, again)
	}
	after, err := w.inspect(ctx, pair)
	if err != nil || after.merit >= floor && choices.IntN(4) > 0 {
		return after, err
	}
	for _, candidate := range pair {
		candidate.Undo()
		if err := glimpseOf(candidate).compare(before); err != nil {
			return before, fmt.Errorf("after Undo: %w", err)
		}
	}
	return before, nil
}

// inspect checks what the contract asks of any one candidate.
func (w workshop) inspect(ctx context.Context, pair twins) (glimpse, error) {
	now := glimpseOf(pair[0])
	if scale := pair[0].Scale(); math.IsNaN(now.merit) || !isWeight(scale) || scale == 0 {
		return now, fmt.Errorf("the results of Merit and Scale are %v and %v; one must be a number, and the other positive", now.merit, scale)
	}
	if err := glimpseOf(pair[1]).compare(now); err != nil {
		return now, fmt.Errorf("with the same seed on a second load of the problem: %w", withCure(err, "all chance must come from the dice that a candidate is given"))
	}
	now.answer = bytes.Clone(now.answer)
	clear(pair[0].Answer())
	if !bytes.Equal(pair[0].Answer(), now.answer) {
		return now, errors.New("a call of Answer does not return new bytes")
	}
	return now, checkClaim(ctx, w.loads[0], now.answer, "candidate", now.result)
}
