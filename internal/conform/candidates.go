package conform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
)

const (
	candidatesPerProblem = 4
	changesPerCandidate  = 100
)

// A candidateView is all that a candidate shows through the contract.
type candidateView struct {
	merit  float64
	result result
	answer []byte
	// penalised tells whether the candidate is games.Penalised.
	penalised bool
}

func candidateViewOf(candidate games.Candidate) candidateView {
	_, penalised := candidate.(games.Penalised)
	return candidateView{candidate.Merit(), resultOf(candidate.Score()), candidate.Answer(), penalised}
}

func (g candidateView) compare(want candidateView) error {
	switch {
	case !isAbout(g.merit, want.merit):
		return differs("Merit", g.merit, want.merit)
	case g.result != want.result:
		return differs("Score", g.result, want.result)
	case !bytes.Equal(g.answer, want.answer):
		return fmt.Errorf("the result of Answer is %.200q, not %.200q", g.answer, want.answer)
	}
	return nil
}

// isAbout allows for the rounding of a few sums.
func isAbout(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-9*min(math.Abs(a), math.Abs(b)) }

// A candidateCheck checks a problem's candidates against the contract.
type candidateCheck struct {
	info games.Info
	// loads are the results of loading one problem twice.
	loads [2]games.Problem
}

// checkCandidates changes candidates at random, starts others from their answers, and crosses those.
func checkCandidates(ctx context.Context, info games.Info, loads [2]games.Problem) (found *solution, err error) {
	c := candidateCheck{info, loads}
	var answers [][]byte
	for seed := range uint64(candidatesPerProblem) {
		last, err := c.run(ctx, nil, seed)
		if err != nil {
			return nil, fmt.Errorf("a candidate from nothing: %w", err)
		}
		answers = append(answers, last.answer)
		if !last.result.ok {
			if err := c.checkInvalidStart(last, seed); err != nil {
				return nil, fmt.Errorf("a candidate from the invalid answer %.200q: %w", last.answer, err)
			}
			continue
		}
		judged, err := judge(ctx, loads[0], last.answer)
		if err != nil {
			return nil, err
		}
		found = &solution{answer: last.answer, score: judged.score}
		if _, err := c.run(ctx, found, seed); err != nil {
			return nil, fmt.Errorf("a candidate from the answer %.200q: %w", last.answer, err)
		}
	}
	if err := c.checkIndependence(ctx); err != nil {
		return nil, fmt.Errorf("two candidates at once: %w", err)
	}
	if err := c.checkPenalty(); err != nil {
		return nil, fmt.Errorf("the penalty: %w", err)
	}
	if ability.Of(loads[0]).Crossable {
		if err := c.checkCrossover(ctx, answers); err != nil {
			return nil, fmt.Errorf("crossover: %w", err)
		}
	}
	return found, nil
}

// A candidatePair has a candidate from each load, both with the same seed.
type candidatePair [2]games.Candidate

// newPair starts from an answer, or from nothing if that is nil. The caller must close the pair.
func (c candidateCheck) newPair(answer []byte, seed uint64) (pair candidatePair, err error) {
	for i, problem := range c.loads {
		if pair[i], err = c.newCandidate(problem, answer, seed); err != nil {
			closeAll(pair[:i]...)
			return pair, err
		}
	}
	return pair, nil
}

func (c candidateCheck) newCandidate(problem games.Problem, answer []byte, seed uint64) (games.Candidate, error) {
	candidate, err := problem.(games.Malleable).NewCandidate(bytes.Clone(answer), c.info.DefaultWeights(), rand.New(rand.NewPCG(seed, 0)))
	if err != nil {
		return nil, fmt.Errorf("a call of NewCandidate fails: %w", err)
	}
	return candidate, nil
}

// closeAll frees the candidates that hold more than Go's memory, as a module's do.
func closeAll(candidates ...games.Candidate) {
	for _, candidate := range candidates {
		if closer, ok := candidate.(interface{ Close() }); ok {
			closer.Close()
		}
	}
}

// run makes a candidate, changes it many times, and returns its final view.
func (c candidateCheck) run(ctx context.Context, from *solution, seed uint64) (now candidateView, err error) {
	var answer []byte
	if from != nil {
		answer = from.answer
	}
	pair, err := c.newPair(answer, seed)
	if err != nil {
		return now, err
	}
	defer closeAll(pair[:]...)
	if now, err = c.inspect(ctx, pair); err != nil {
		return now, fmt.Errorf("at the start: %w", err)
	}
	if from != nil && (!now.result.ok || c.info.Direction.Better(from.score, now.result.score) && !games.WithinDrift(now.result.score, from.score)) {
		return now, fmt.Errorf("it starts with %v, which is worse than the answer's %d", now.result, from.score)
	}
	choices := rand.New(rand.NewPCG(seed, 1))
	for change := 1; change <= changesPerCandidate && ctx.Err() == nil; change++ {
		if now, err = c.change(ctx, pair, now, choices); err != nil {
			return now, fmt.Errorf("change %d: %w", change, err)
		}
	}
	return now, ctx.Err()
}

// change makes one change, and undoes it if it must, or by chance.
func (c candidateCheck) change(ctx context.Context, pair candidatePair, before candidateView, choices *rand.Rand) (candidateView, error) {
	if err := pair.setKind(choices); err != nil {
		return before, err
	}
	if err := pair.setPenalty(&before, choices); err != nil {
		return before, err
	}
	floor := before.merit - []float64{0, pair[0].Scale(), 100 * pair[0].Scale()}[choices.IntN(3)]
	steps := pair[0].Change(floor)
	again := pair[1].Change(floor)
	if steps < 1 || steps != again {
		return before, fmt.Errorf("it costs %d steps, and %d with the same seed; it must be one number, and at least 1", steps, again)
	}
	after, err := c.inspect(ctx, pair)
	if err != nil || after.merit >= floor && choices.IntN(4) > 0 {
		return after, err
	}
	for _, candidate := range pair {
		candidate.Undo()
		if err := candidateViewOf(candidate).compare(before); err != nil {
			return before, fmt.Errorf("after Undo: %w", err)
		}
	}
	return before, nil
}

// inspect checks what the contract asks of any one candidate.
func (c candidateCheck) inspect(ctx context.Context, pair candidatePair) (candidateView, error) {
	now := candidateViewOf(pair[0])
	if scale := pair[0].Scale(); math.IsNaN(now.merit) || !isWeight(scale) || scale == 0 {
		return now, fmt.Errorf("the results of Merit and Scale are %v and %v; one must be a number, and the other positive", now.merit, scale)
	}
	if err := candidateViewOf(pair[1]).compare(now); err != nil {
		return now, fmt.Errorf("with the same seed on a second load of the problem: %w", withCure(err, "all randomness must come from the dice that a candidate is given"))
	}
	now.answer = bytes.Clone(now.answer)
	clear(pair[0].Answer())
	if !bytes.Equal(pair[0].Answer(), now.answer) {
		return now, errors.New("a call of Answer does not return new bytes")
	}
	if judged, err := judge(ctx, c.loads[0], now.answer); err != nil || judged.ok == now.result.ok && games.WithinDrift(now.result.score, judged.score) {
		return now, err
	}
	return now, checkClaim(ctx, c.loads[0], now.answer, "candidate", now.result)
}
