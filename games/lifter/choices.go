package lifter

import (
	"slices"

	"github.com/evofarm/evofarm/games"
)

// moveWeights holds the configured values for Info.Moves.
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

// stepWeights holds the weight of each step, indexed by the previous move and by
// whether the previous move collected a lambda.
type stepWeights [len(moveLetters)][2][moveWait]float32

func newStepWeights(weights moveWeights) (table stepWeights) {
	for previous := range table {
		for tookLambda := range 2 {
			for move := range int(moveWait) {
				kind := weightStep
				if move == previous {
					kind = weightRepeat
				} else if move == previous^1 && tookLambda == 0 {
					kind = weightReverse
				}
				table[previous][tookLambda][move] = weights[kind]
			}
		}
	}
	return table
}

// Choices lists the moves that have an effect, fatal ones included, with the weights of
// Jed Davis's randbot and the bonus of his evobot.
func (s *state) Choices(buffer []games.Choice) []games.Choice {
	weights := &s.sim.weights
	// Write every step to buffer, and advance listed only for a possible step. This avoids
	// a branch that the processor cannot predict.
	listed := len(buffer)
	stepWeights := &s.sim.stepWeights[s.previous][bit(s.tookLambda)]
	buffer = slices.Grow(buffer, len(moveLetters))[:listed+len(stepWeights)]
	for move := range moveWait {
		ahead := s.cell(s.robot + s.sim.steps[move])
		weight := stepWeights[move]
		buffer[listed] = games.Choice{Move: move, Weight: weight}
		if ahead == lambda || ahead == razor {
			buffer[listed].Bonus = weight * (weights[weightPickup] - 1)
		}
		listed += int(bit(s.canStep(move, ahead)))
	}
	buffer = buffer[:listed]
	if s.rockMoved {
		buffer = append(buffer, games.Choice{Move: moveWait, Weight: weights[weightWait]})
	} else if s.beards > 0 || s.hasAllLambdas() && !s.liftOpen() {
		// Jed Davis's bots never wait for a beard or the lift, but the best route may need to.
		buffer = append(buffer, games.Choice{Move: moveWait})
	}
	if s.razors > 0 && s.nextToBeard(s.robot) {
		buffer = append(buffer, games.Choice{Move: moveShave, Weight: weights[weightShave]})
	}
	return buffer
}
