package lifter

// The places of the weights in Info.Guide.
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

// Guide is the score that the game would reach if every lambda that is not lost
// were collected by a short tour, less what makes that doubtful.
func (s *state) Guide() float64 {
	if score, _ := s.Score(); s.Done() {
		return float64(score)
	}
	weights := &s.sim.guideWeights
	guide := weights[guideLambda]*float64(int(s.collected)-s.sim.lambdas) - float64(s.turn)
	if s.beards > 0 {
		guide += weights[guideRazor] * float64(s.razors)
	}
	if !s.sim.isSurveyed() {
		return guide + float64(pointsPerLambda[aborted]*int64(s.collected)) - float64(s.lambdaInSight())
	}

	o := s.outlook()
	lambdas := int64(s.collected) + int64(len(o.goals))
	obstacles, ending := o.lambdaObstacles, aborted
	if s.isWinnable(o) {
		obstacles = obstacles + o.liftObstacles
		ending = won
	}
	return guide + float64(pointsPerLambda[ending]*lambdas) -
		weights[guideObstacle]*float64(obstacles) -
		weights[guideTour]*float64(s.movesLeft(o, ending == won)) -
		weights[guideWater]*float64(s.flooded(o))
}

func (s *state) isWinnable(o *outlook) bool {
	return int(s.collected)+len(o.goals) == s.sim.lambdas && o.liftObstacles < lostObstacles
}

// movesLeft estimates the moves to the nearest goal, through all the others,
// and on to the lift.
func (s *state) movesLeft(o *outlook, toLift bool) int32 {
	atlas := s.sim.atlas
	if len(o.goals) == 0 {
		if toLift {
			return atlas.distance(s.robot, s.sim.lift)
		}
		return 0
	}
	if o.tour < 0 {
		o.tour = s.sim.surveyor.tours.length(atlas, o.goals, toLift)
	}
	nearest := int32(noWay)
	for _, goal := range o.goals {
		nearest = min(nearest, atlas.distance(s.robot, goal))
	}
	return nearest + o.tour
}

// flooded adds up how far the water will be over each goal when the tour ends,
// which makes low goals urgent.
func (s *state) flooded(o *outlook) (rows int32) {
	if s.sim.flooding == 0 {
		return 0
	}
	level := place(s.waterLevel(s.turn + 1 + o.tour))
	for _, goal := range o.goals {
		rows += int32(max(0, level+1-goal/s.sim.up))
	}
	return rows
}

// lambdaInSight is how far the nearest lambda is as the crow flies, up to a few steps.
func (s *state) lambdaInSight() place {
	const sight = 6
	cells, up := s.grid.data, s.sim.up
	for distance := place(1); distance < sight; distance++ {
		for i := range distance {
			j := distance - i
			for _, offset := range [...]place{i + j*up, j - i*up, -i - j*up, -j + i*up} {
				if at := s.robot + offset; uint(at) < uint(len(cells)) && cells[at] == lambda {
					return distance
				}
			}
		}
	}
	return sight
}

// Niche is where the robot is, how many lambdas it has, and whether the mine can
// still be won. The last keeps high aborts from crowding out the ways to a win.
func (s *state) Niche() uint64 {
	winnable := !s.Done() && s.sim.isSurveyed() && s.isWinnable(s.outlook())
	return pair(s.collected, int32(s.robot))<<1 | uint64(bit(winnable))
}

// Sketch leaves out which earth has been dug, and the turn.
func (s *state) Sketch() uint64 {
	return s.layoutHash ^ mix(pair(int32(s.robot), s.razors<<8^s.wet))
}
