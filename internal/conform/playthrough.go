package conform

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A view is all that a state shows through the contract.
type view struct {
	done    bool
	result  result
	hash    uint64
	choices []games.Choice
	guide   float64
	niche   uint64
	sketch  uint64
	// names has one for each choice, if the state is Named.
	names []uint64
}

func viewOf(state games.State) view {
	v := viewWithoutNames(state)
	if named, ok := state.(games.Named); ok {
		for _, choice := range v.choices {
			v.names = append(v.names, named.MoveName(choice.Move))
		}
	}
	return v
}

func viewWithoutNames(state games.State) view {
	v := view{done: state.Done(), result: resultOf(state.Score()), hash: state.Hash()}
	if !v.done {
		v.choices = state.Choices(nil)
	}
	if hinted, ok := state.(games.Hinted); ok {
		v.guide = hinted.Guide()
		v.niche = hinted.Niche()
	}
	if sketched, ok := state.(games.Sketched); ok {
		v.sketch = sketched.Sketch()
	}
	return v
}

func differs[T any](method string, got, want T) error {
	return fmt.Errorf("the result of %s is %v, not %v", method, got, want)
}

// compare names the first method whose answer is not the one wanted.
func (v view) compare(want view) error {
	switch {
	case v.done != want.done:
		return differs("Done", v.done, want.done)
	case v.result != want.result:
		return differs("Score", v.result, want.result)
	case v.hash != want.hash:
		return differs("Hash", v.hash, want.hash)
	case !slices.Equal(v.choices, want.choices):
		return differs("Choices", v.choices, want.choices)
	case v.guide != want.guide:
		return differs("Guide", v.guide, want.guide)
	case v.niche != want.niche:
		return differs("Niche", v.niche, want.niche)
	case v.sketch != want.sketch:
		return differs("Sketch", v.sketch, want.sketch)
	case !slices.Equal(v.names, want.names):
		return differs("MoveName", v.names, want.names)
	}
	return nil
}

// validate checks what the contract asks of any one state.
func (v view) validate(state games.State) error {
	if math.IsNaN(v.guide) {
		return errors.New("the result of Guide is NaN")
	}
	for _, choice := range v.choices {
		if !isWeight(float64(choice.Weight)) || !isWeight(float64(choice.Weight+choice.Bonus)) {
			return fmt.Errorf("the choice %+v has a weight that is negative or not finite", choice)
		}
	}
	if err := viewOf(state).compare(v); err != nil {
		return fmt.Errorf("asked twice: %w", err)
	}
	marker := games.Choice{Move: math.MaxUint32}
	if !v.done && !slices.Equal(state.Choices([]games.Choice{marker}), append([]games.Choice{marker}, v.choices...)) {
		return errors.New("a call of Choices does not append to its buffer")
	}
	return nil
}

// checkNaming checks that MoveName leaves the state alone, and may be asked in any order.
func checkNaming(state games.State) error {
	named, ok := state.(games.Named)
	if !ok {
		return nil
	}
	before := viewWithoutNames(state)
	if steady := viewWithoutNames(state).compare(before) == nil; !steady {
		return nil // MoveName is not to blame, and validate says what is.
	}
	backwards := make([]uint64, len(before.choices))
	for i, choice := range slices.Backward(before.choices) {
		backwards[i] = named.MoveName(choice.Move)
	}
	if err := viewWithoutNames(state).compare(before); err != nil {
		return fmt.Errorf("a call of MoveName changes the state: %w", err)
	}
	if names := viewOf(state).names; !slices.Equal(backwards, names) {
		return fmt.Errorf("asked in another order: %w", differs("MoveName", backwards, names))
	}
	return nil
}

// A playthrough is one random game. Step n is the state after n moves.
type playthrough struct {
	moves  []games.Move
	events []games.Events
	views  []view
}

// record plays until the game ends, no choice is left or maxSteps are made. It
// ignores the weights, as rare moves need checking most.
func record(sim games.Simulator, eventCount int, random *rand.Rand) (*playthrough, error) {
	var p playthrough
	state := sim.Start()
	for {
		if err := checkNaming(state); err != nil {
			return nil, p.at(len(p.moves), err)
		}
		v := viewOf(state)
		if err := v.validate(state); err != nil {
			return nil, p.at(len(p.moves), err)
		}
		p.views = append(p.views, v)
		if len(v.choices) == 0 || len(p.moves) == maxSteps {
			return &p, nil
		}
		move := v.choices[random.IntN(len(v.choices))].Move
		events := state.Apply(move)
		p.moves = append(p.moves, move)
		p.events = append(p.events, events)
		if events>>eventCount != 0 {
			return nil, p.at(len(p.moves), fmt.Errorf("the events %b are beyond the %d of Info.Events", events, eventCount))
		}
	}
}

// follow takes a state that should be at step from, and plays it to step to.
func (p *playthrough) follow(state games.State, from, to int) error {
	for step := from; ; step++ {
		if err := viewOf(state).compare(p.views[step]); err != nil {
			return p.at(step, err)
		}
		if step == to {
			return nil
		}
		if events := state.Apply(p.moves[step]); events != p.events[step] {
			return p.at(step+1, fmt.Errorf("the events are %b, not %b", events, p.events[step]))
		}
	}
}

// at adds a step, and the last moves that led to it, to an error.
func (p *playthrough) at(step int, err error) error {
	const shown = 20
	if step > shown {
		return fmt.Errorf("step %d, after moves ending %v: %w", step, p.moves[step-shown:step], err)
	}
	return fmt.Errorf("step %d, after the moves %v: %w", step, p.moves[:step], err)
}
