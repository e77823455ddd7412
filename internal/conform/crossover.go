package conform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// checkCrossover crosses each answer with each, itself included.
func (c candidateCheck) checkCrossover(ctx context.Context, answers [][]byte) error {
	var seed uint64
	for _, answer := range answers {
		for _, mate := range answers {
			if err := ctx.Err(); err != nil {
				return err
			}
			seed++
			if err := c.checkCross(ctx, answer, mate, seed); err != nil {
				return fmt.Errorf("%.100q with %.100q: %w", answer, mate, err)
			}
		}
	}
	return nil
}

func (c candidateCheck) checkCross(ctx context.Context, answer, mate []byte, seed uint64) error {
	live, err := c.newCandidate(c.loads[0], nil, seed)
	if err != nil {
		return err
	}
	defer closeAll(live)
	before := candidateViewOf(live)

	var children [2][]byte
	for i, problem := range c.loads {
		if children[i], err = cross(problem, answer, mate, seed); err != nil {
			return err
		}
	}
	if !bytes.Equal(children[0], children[1]) {
		return withCure(fmt.Errorf("the result of Cross is %.200q, and %.200q with the same seed", children[0], children[1]),
			"all randomness must come from the dice that it is given")
	}
	if err := candidateViewOf(live).compare(before); err != nil {
		return fmt.Errorf("a call of Cross disturbs a candidate: %w", err)
	}
	if err := c.checkChild(ctx, children[0], seed); err != nil {
		return fmt.Errorf("the child %.200q: %w", children[0], err)
	}
	return nil
}

func cross(problem games.Problem, answer, mate []byte, seed uint64) ([]byte, error) {
	givenAnswer, givenMate := bytes.Clone(answer), bytes.Clone(mate)
	child, err := problem.(games.Crossable).Cross(givenAnswer, givenMate, rand.New(rand.NewPCG(seed, 0)))
	switch {
	case err != nil:
		return nil, fmt.Errorf("a call of Cross fails: %w", err)
	case !bytes.Equal(givenAnswer, answer) || !bytes.Equal(givenMate, mate):
		return nil, errors.New("a call of Cross changes a parent")
	}
	return child, nil
}

func (c candidateCheck) checkChild(ctx context.Context, child []byte, seed uint64) error {
	pair, err := c.newPair(child, seed)
	if err != nil {
		return err
	}
	defer closeAll(pair[:]...)
	_, err = c.inspect(ctx, pair)
	return err
}
