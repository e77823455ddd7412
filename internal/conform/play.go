package conform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

const (
	gamesPerProblem = 8
	maxSteps        = 1000
	// A check that costs a replay is made at every one of the first denseSteps,
	// then at every sparseStride-th and at the last.
	denseSteps   = 64
	sparseStride = 32
	// lookahead is how many moves a copied or restored state is played on, to find missing data that does not show at
	// once.
	lookahead = 16
)

const (
	stateCure    = "the same moves must give the same state: keep all that changes in the state, not in a global, and use no clock or other source of randomness"
	copyCure     = "a copy must have all of a state, and share nothing that a move changes"
	snapshotCure = "a snapshot must have all of a state, and no address that differs from run to run"
	hashCure     = "the hash must cover all that decides the future"
)

// A playCheck checks one playthrough against the contract.
type playCheck struct {
	*playthrough
	problem games.Problem
	// first made the playthrough, and second belongs to another load of the problem.
	first, second games.Simulator
}

func checkPlay(ctx context.Context, info games.Info, problem, reloaded games.Problem) (found *solution, err error) {
	c := playCheck{
		problem: problem,
		first:   problem.(games.Playable).NewSimulator(info.DefaultWeights()),
		second:  reloaded.(games.Playable).NewSimulator(info.DefaultWeights()),
	}
	successors := successors{}
	for seed := range uint64(gamesPerProblem) {
		if c.playthrough, err = record(c.first, len(info.Events), rand.New(rand.NewPCG(seed, 0))); err != nil {
			return nil, fmt.Errorf("random play: %w", err)
		}
		for _, check := range []struct {
			name, cure string
			run        func() error
		}{
			{"determinism", stateCure, c.checkDeterminism},
			{"copies", copyCure, c.checkCopies},
			{"snapshots", snapshotCure, c.checkSnapshots},
			{"hashes", hashCure, func() error { return successors.check(c.playthrough) }},
			{"answers", "", func() error { return c.checkAnswers(ctx) }},
		} {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := catchPanic(func() error { return withCure(check.run(), check.cure) }); err != nil {
				return nil, fmt.Errorf("%s: %w", check.name, err)
			}
		}
		if last := c.views[len(c.moves)].result; last.ok {
			found = &solution{answer: c.first.Answer(c.moves), score: last.score}
		}
	}
	return found, nil
}

// atSampledSteps replays the game and calls check on the way.
func (c *playCheck) atSampledSteps(check func(state games.State, step int) error) error {
	state := c.first.Start()
	for step := 0; ; step++ {
		last := step == len(c.moves)
		if step < denseSteps || step%sparseStride == 0 || last {
			if err := check(state, step); err != nil {
				return err
			}
		}
		if last {
			return nil
		}
		state.Apply(c.moves[step])
	}
}

// playOn follows the playthrough a little way from a step.
func (c *playCheck) playOn(state games.State, step int) error {
	return c.follow(state, step, min(step+lookahead, len(c.moves)))
}

func (c *playCheck) checkDeterminism() error {
	if err := c.follow(c.first.Start(), 0, len(c.moves)); err != nil {
		return fmt.Errorf("played again: %w", err)
	}
	if err := c.follow(c.second.Start(), 0, len(c.moves)); err != nil {
		return fmt.Errorf("played on a second load of the problem: %w", err)
	}
	return nil
}

func (c *playCheck) checkCopies() error {
	// Both copies are reused, so each CopyFrom has old data to overwrite.
	firstCopy := c.first.Start()
	secondCopy := c.first.Start()
	return c.atSampledSteps(func(state games.State, step int) error {
		firstCopy.CopyFrom(state)
		secondCopy.CopyFrom(firstCopy)
		if err := c.playOn(firstCopy, step); err != nil {
			return fmt.Errorf("a copy made at step %d differs: %w", step, err)
		}
		if err := c.follow(state, step, step); err != nil {
			return fmt.Errorf("moving a copy changed the original: %w", err)
		}
		if err := c.playOn(secondCopy, step); err != nil {
			return fmt.Errorf("moving the original changed a copy made at step %d: %w", step, err)
		}
		return nil
	})
}

func (c *playCheck) checkSnapshots() error {
	if _, err := c.second.Restore(nil); err == nil {
		return errors.New("an empty snapshot is not refused")
	}
	const prefix = "kept"
	return c.atSampledSteps(func(state games.State, step int) error {
		snapshot, ok := bytes.CutPrefix(state.AppendSnapshot([]byte(prefix)), []byte(prefix))
		if !ok {
			return c.at(step, errors.New("a call of AppendSnapshot does not append to its buffer"))
		}
		// Not every format can tell that it was cut short, but none may panic.
		_, _ = c.second.Restore(slices.Clone(snapshot[:len(snapshot)/2]))

		restored, err := c.second.Restore(snapshot)
		if err != nil {
			return c.at(step, fmt.Errorf("restoring: %w", err))
		}
		clear(snapshot) // the caller may reuse it
		if err := c.playOn(restored, step); err != nil {
			return fmt.Errorf("a state restored at step %d differs: %w", step, err)
		}
		return nil
	})
}

func (c *playCheck) checkAnswers(ctx context.Context) error {
	return c.atSampledSteps(func(_ games.State, step int) error {
		if err := c.checkAnswer(ctx, c.first.Answer(c.moves[:step]), c.views[step].result); err != nil {
			return c.at(step, err)
		}
		return nil
	})
}

func (c *playCheck) checkAnswer(ctx context.Context, answer []byte, claimed result) error {
	if err := checkClaim(ctx, c.problem, answer, "state", claimed); err != nil || !claimed.ok {
		return err
	}
	trace, err := c.second.Trace(answer)
	if err != nil {
		return fmt.Errorf("a call of Trace refuses %.200q: %w", answer, err)
	}
	state := c.second.Start()
	for i, move := range trace {
		if state.Done() {
			return fmt.Errorf("the Trace of %.200q goes on after the game ends at its move %d", answer, i)
		}
		state.Apply(move)
	}
	if traced := resultOf(state.Score()); traced != claimed {
		return fmt.Errorf("the Trace of %.200q leads to %v, not %v", answer, traced, claimed)
	}
	return nil
}

// successors holds the hash that followed each hash and move met so far.
type successors map[transition]uint64

type transition struct {
	hash uint64
	move games.Move
}

// check finds hashes that leave out something that decides the future. It
// passes over moves that end the game, as a hash may ignore a cap on turns.
func (f successors) check(p *playthrough) error {
	for step, move := range p.moves {
		key := transition{p.views[step].hash, move}
		next := p.views[step+1]
		if next.done {
			continue
		}
		if earlier, met := f[key]; met && earlier != next.hash {
			return p.at(step, fmt.Errorf("another state had this hash, yet move %d takes the two to different hashes", move))
		}
		f[key] = next.hash
	}
	return nil
}
