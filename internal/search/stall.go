package search

import (
	"math"

	"github.com/evofarm/evofarm/games"
)

// A stall ends a sweep that has stopped gaining, as it must in a game that never ends.
type stall struct {
	// depth counts the sweep's layers.
	depth int
	// score and earned are the highest so far, and scoredAt and earnedAt the depths that reached them.
	score, earned      float64
	scoredAt, earnedAt int
}

func newStall() stall { return stall{score: math.Inf(-1)} }

func (s *stall) isOver() bool {
	const (
		// patience lets a sweep cross a stretch with no gain.
		patience = 40
		// Rewards alone keep it going only so long, since they may be had for nothing.
		rewardedPatience = 200
	)
	return s.depth-max(s.scoredAt, s.earnedAt) > patience || s.depth-s.scoredAt > max(rewardedPatience, 4*s.scoredAt)
}

func (s *stall) noteScore(fitness float64) {
	if fitness > s.score {
		s.score = fitness
		s.scoredAt = s.depth
	}
}

// noteLeader takes the best position of a new layer.
func (b *beamSearch) noteLeader(leader position) {
	s := &b.stall
	s.depth++
	if leader.earned > s.earned {
		s.earned = leader.earned
		s.earnedAt = s.depth
	}
	if score, ok := leader.state.Score(); ok {
		s.noteScore(b.fitness(score))
	} else if b.hinted || math.IsInf(s.score, -1) {
		// The first score may be far off.
		s.scoredAt = s.depth
	}
}

// noteEnding takes a game that has ended. With no guide, only those may tell how a sweep is doing.
func (b *beamSearch) noteEnding(state games.State) {
	if score, ok := state.Score(); ok && !b.hinted {
		b.stall.noteScore(b.fitness(score))
	}
}
