package lifter

import "github.com/evofarm/evofarm/games"

// moveWeights holds the values in force for Info.Moves.
type moveWeights [moveWeightCount]float32

// maxWeight keeps products and sums of weights finite in a float32.
const maxWeight = 1e18

func newMoveWeights(configured []float64) (weights moveWeights) {
	values := game{}.Info().DefaultWeights().Moves
	copy(values, configured)
	for i, value := range values {
		weights[i] = float32(min(value, maxWeight))
	}
	return weights
}

// Choices lists the moves that achieve something, fatal ones included, with the
// weights of Jed Davis's randbot and the bonus of his evobot.
func (s *state) Choices(buffer []games.Choice) []games.Choice {
	weights := &s.sim.weights
	for move := range moveWait {
		if !s.canStep(move) {
			continue
		}
		choice := games.Choice{Move: move, Weight: weights[weightStep]}
		if move == s.previous {
			choice.Weight = weights[weightRepeat]
		} else if move == s.previous^1 && !s.tookLambda {
			choice.Weight = weights[weightReverse]
		}
		if c := s.cell(s.robot + s.sim.steps[move]); c == lambda || c == razor {
			choice.Bonus = choice.Weight * (weights[weightPickup] - 1)
		}
		buffer = append(buffer, choice)
	}
	if s.rockMoved {
		buffer = append(buffer, games.Choice{Move: moveWait, Weight: weights[weightWait]})
	} else if s.beards > 0 || s.hasAllLambdas() && !s.liftOpen() {
		// The bots never wait for a beard or the lift, but a best route may.
		buffer = append(buffer, games.Choice{Move: moveWait})
	}
	if s.razors > 0 && s.nextToBeard(s.robot) {
		buffer = append(buffer, games.Choice{Move: moveShave, Weight: weights[weightShave]})
	}
	return buffer
}
