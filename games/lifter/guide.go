package lifter

// The indexes of the weights in Info.Guide.
const (
	guideTour = iota
	guideLambda
	guideObstacle
	guideRazor
	guideWater
	guideWeightCount
)

type guideWeights [guideWeightCount]float64

func newGuideWeights(configured []float64) (weights guideWeights) {
	copy(weights[:], game{}.Info().DefaultWeights().Guide)
	copy(weights[:], configured)
	return weights
}

// Guide estimates the final score if a short tour collected every reachable lambda,
// minus penalties for obstacles and water.
func (s *state) Guide() float64 {
	if score, _ := s.Score(); s.Done() {
		return float64(score)
	}
	weights := &s.sim.guideWeights
	guide := weights[guideLambda]*float64(int(s.collected)-s.sim.lambdas) - float64(s.turn)
	if s.beards > 0 {
		guide += weights[guideRazor] * float64(s.razors)
	}
	if !s.sim.canAnalyse() {
		return guide + float64(pointsPerLambda[aborted]*int64(s.collected)) - float64(s.nearbyLambdaDistance())
	}

	r := s.reachability()
	lambdas := int64(s.collected) + int64(len(r.goals))
	obstacles := r.lambdaObstacles
	ending := aborted
	if s.isWinnable(r) {
		obstacles += r.liftObstacles
		ending = won
	}
	return guide + float64(pointsPerLambda[ending]*lambdas) -
		weights[guideObstacle]*float64(obstacles) -
		weights[guideTour]*float64(s.movesLeft(r, ending == won)) -
		weights[guideWater]*float64(s.floodedRows(r))
}

func (s *state) isWinnable(r *reachability) bool {
	return int(s.collected)+len(r.goals) == s.sim.lambdas && r.liftObstacles < unreachableObstacles
}

// movesLeft estimates the moves to the nearest goal, through all the others,
// and on to the lift.
func (s *state) movesLeft(r *reachability, toLift bool) int32 {
	distances := s.sim.distances
	if len(r.goals) == 0 {
		if toLift {
			return distances.distance(s.robot, s.sim.lift)
		}
		return 0
	}
	if r.tour < 0 {
		r.tour = s.sim.analyser.trees.length(distances, r.goals, toLift)
	}
	nearest := int32(unreachable)
	for _, goal := range r.goals {
		nearest = min(nearest, distances.distance(s.robot, goal))
	}
	return nearest + r.tour
}

// floodedRows sums, over the goals, how many rows of water will cover the goal when the
// tour ends. This makes the search collect low goals first.
func (s *state) floodedRows(r *reachability) (rows int32) {
	if s.sim.flooding == 0 {
		return 0
	}
	level := place(s.waterLevel(s.turn + 1 + r.tour))
	for _, goal := range r.goals {
		rows += int32(max(0, level+1-goal/s.sim.up))
	}
	return rows
}

// nearbyLambdaDistance returns the Manhattan distance to the nearest lambda, or
// maxDistance if that is less.
func (s *state) nearbyLambdaDistance() place {
	const maxDistance = 6
	cells := s.grid.data
	up := s.sim.up
	for distance := place(1); distance < maxDistance; distance++ {
		for i := range distance {
			j := distance - i
			for _, offset := range [...]place{i + j*up, j - i*up, -i - j*up, -j + i*up} {
				if at := s.robot + offset; uint(at) < uint(len(cells)) && cells[at] == lambda {
					return distance
				}
			}
		}
	}
	return maxDistance
}

// Niche is where the robot is, how many lambdas it has, and whether the mine can still
// be won. Without the last part, states with high abort scores would replace the states
// that can win.
func (s *state) Niche() uint64 {
	winnable := !s.Done() && s.sim.canAnalyse() && s.isWinnable(s.reachability())
	return pair(s.collected, int32(s.robot))<<1 | uint64(bit(winnable))
}

// Sketch is a hash that ignores the turn, and which earth has been dug.
func (s *state) Sketch() uint64 {
	return s.layoutHash ^ mix(pair(int32(s.robot), s.razors<<8^s.wet))
}
