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
	// lookahead is how far a copied or restored state is played on, to bring
	// out what it lost that does not show at once.
	lookahead = 16
)

const (
	stateCure    = "the same moves must give the same state: keep all that changes in the state, not in a global, and draw on no clock or outside chance"
	copyCure     = "a copy must have all of a state, and share nothing that a move changes"
	snapshotCure = "a snapshot must have all of a state, and no address that differs from run to run"
	hashCure     = "the hash must cover all that decides the future"
)

// A trial holds one playthrough to the contract.
type trial struct {
	*playthrough
	problem games.Problem
	// home made the playthrough; away belongs to another load of the problem.
	home, away games.Simulator
}

func checkPlay(ctx context.Context, info games.Info, problem, reloaded games.Problem) (found *solution, err error) {
	t := trial{
		problem: problem,
		home:    problem.(games.Playable).NewSimulator(info.DefaultWeights()),
		away:    reloaded.(games.Playable).NewSimulator(info.DefaultWeights()),
	}
	futures := futures{}
	for seed := range uint64(gamesPerProblem) {
		if t.playthrough, err = record(t.home, len(info.Events), rand.New(rand.NewPCG(seed, 0))); err != nil {
			return nil, fmt.Errorf("random play: %w", err)
		}
		for _, check := range []struct {
			name, cure string
			run        func() error
		}{
			{"determinism", stateCure, t.checkDeterminism},
			{"copies", copyCure, t.checkCopies},
			{"snapshots", snapshotCure, t.checkSnapshots},
			{"hashes", hashCure, func() error { return futures.check(t.playthrough) }},
			{"answers", "", func() error { return t.checkAnswers(ctx) }},
		} {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := guarded(func() error { return withCure(check.run(), check.cure) }); err != nil {
				return nil, fmt.Errorf("%s: %w", check.name, err)
			}
		}
		if last := t.views[len(t.moves)].result; last.ok {
			found = &solution{answer: t.home.Answer(t.moves), score: last.score}
		}
	}
	return found, nil
}

// atSampledSteps replays the game and calls check on the way.
func (t *trial) atSampledSteps(check func(state games.State, step int) error) error {
	state := t.home.Start()
	for step := 0; ; step++ {
		last := step == len(t.moves)
		if step < denseSteps || step%sparseStride == 0 || last {
			if err := check(state, step); err != nil {
				return err
			}
		}
		if last {
			return nil
		}
		state.Apply(t.moves[step])
	}
}

// playOn follows the playthrough a little way from a step.
func (t *trial) playOn(state games.State, step int) error {
	return t.follow(state, step, min(step+lookahead, len(t.moves)))
}

func (t *trial) checkDeterminism() error {
	if err := t.follow(t.home.Start(), 0, len(t.moves)); err != nil {
		return fmt.Errorf("played again: %w", err)
	}
	if err := t.follow(t.away.Start(), 0, len(t.moves)); err != nil {
		return fmt.Errorf("played on a second load of the problem: %w", err)
	}
	return nil
}

func (t *trial) checkCopies() error {
	// The spares are reused, so each copy has leftovers to overwrite.
	spare := t.home.Start()
	witness := t.home.Start()
	return t.atSampledSteps(func(state games.State, step int) error {
		spare.CopyFrom(state)
		witness.CopyFrom(spare)
		if err := t.playOn(spare, step); err != nil {
			return fmt.Errorf("a copy made at step %d differs: %w", step, err)
		}
		if err := t.follow(state, step, step); err != nil {
			return fmt.Errorf("moving a copy changed the original: %w", err)
		}
		if err := t.playOn(witness, step); err != nil {
			return fmt.Errorf("moving the original changed a copy made at step %d: %w", step, err)
		}
		return nil
	})
}

func (t *trial) checkSnapshots() error {
	if _, err := t.away.Restore(nil); err == nil {
		return errors.New("an empty snapshot is not refused")
	}
	const prefix = "kept"
	return t.atSampledSteps(func(state games.State, step int) error {
		snapshot, ok := bytes.CutPrefix(state.AppendSnapshot([]byte(prefix)), []byte(prefix))
		if !ok {
			return t.at(step, errors.New("a call of AppendSnapshot does not append to its buffer"))
		}
		// Not every format can tell that it was cut short, but none may panic.
		_, _ = t.away.Restore(slices.Clone(snapshot[:len(snapshot)/2]))

		restored, err := t.away.Restore(snapshot)
		if err != nil {
			return t.at(step, fmt.Errorf("restoring: %w", err))
		}
		clear(snapshot) // the caller may reuse it
		if err := t.playOn(restored, step); err != nil {
			return fmt.Errorf("a state restored at step %d differs: %w", step, err)
		}
		return nil
	})
}

func (t *trial) checkAnswers(ctx context.Context) error {
	return t.atSampledSteps(func(_ games.State, step int) error {
		if err := t.checkAnswer(ctx, t.home.Answer(t.moves[:step]), t.views[step].result); err != nil {
			return t.at(step, err)
		}
		return nil
	})
}

func (t *trial) checkAnswer(ctx context.Context, answer []byte, claimed result) error {
	if err := checkClaim(ctx, t.problem, answer, "state", claimed); err != nil || !claimed.ok {
		return err
	}
	trace, err := t.away.Trace(answer)
	if err != nil {
		return fmt.Errorf("a call of Trace refuses %.200q: %w", answer, err)
	}
	state := t.away.Start()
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

// futures holds the hash that followed each hash and move met so far.
type futures map[transition]uint64

type transition struct {
	hash uint64
	move games.Move
}

// check finds hashes that leave out something that decides the future. It
// passes over moves that end the game, as a hash may ignore a cap on turns.
func (f futures) check(p *playthrough) error {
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
