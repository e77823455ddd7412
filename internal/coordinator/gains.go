package coordinator

import (
	"math"
	"math/big"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// credit tells the schedule of a best that is about to replace the old one. A
// first answer earns nothing: it says little of what more time will bring. The
// caller holds Coordinator.mu.
func (c *Coordinator) credit(p *problem, best *entry) {
	p.count(best.Origin.Strategy, Work{Bests: 1})
	points := 0.0
	if p.best != nil {
		var err error
		if points, err = c.pointsGained(p, p.best.Score, best.Score); err != nil {
			c.log.Warn("cannot tell what a gain is worth", "problem", p.ref.String(), "error", err)
		}
	}
	if !(points > 0 && points <= math.MaxFloat32) {
		points = 0
	}
	p.account.gain(points, best.Origin)
}

func (c *Coordinator) pointsGained(p *problem, before, after int64) (points float64, err error) {
	defer problemfile.Contain(&err)
	f := c.fileOf(p.ref)
	ranked, ok := f.game.(games.Ranked)
	if !ok {
		// The difference of two floats would lose a small gain on a large score.
		return float64(distance(before, after)) / max(math.Abs(float64(before)), math.Abs(float64(after))), nil
	}
	var reference *int64
	record, _ := c.knownScore(f)
	if score, listed := scaled(p.info, record.String()); listed {
		if whole := new(big.Int).Quo(score.Num(), score.Denom()); whole.IsInt64() {
			reference = new(whole.Int64())
		}
	}
	return ranked.Points(after, reference) - ranked.Points(before, reference), nil
}
