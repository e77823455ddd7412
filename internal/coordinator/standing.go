package coordinator

import (
	"cmp"
	"encoding/json"
	"math"
	"math/big"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/configs"
	"github.com/evofarm/evofarm/internal/known"
)

// SetKnown replaces the best known scores.
func (c *Coordinator) SetKnown(scores known.Scores) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.known = scores
	for _, f := range c.files {
		c.review(f)
	}
}

// The caller of each of the following holds Coordinator.mu.

func (c *Coordinator) knownScore(f *problemFile) (score json.Number, listed bool) {
	return c.known.Of(f.key.game, f.sheet.File.Name)
}

// review decides whether a file rests.
func (c *Coordinator) review(f *problemFile) {
	switch tuning := c.config().Tuning(f.key.game, f.key.name); {
	case f.record.Removed:
		f.rest = Removed
	case f.shelved != "":
		f.rest = f.shelved
	case c.behind(f):
		f.rest = LeftBehind
	case tuning.Paused || tuning.Priority == 0:
		f.rest = Paused
	case c.reached(f, tuning.Target):
		f.rest = OnTarget
	default:
		f.rest = ""
	}
	c.wake()
}

// obstacle says why none of a file's problems can take a job, if that is so.
func (f *problemFile) obstacle() (reason Rest) {
	for _, p := range f.problems {
		switch {
		case p.setAside():
			reason = SetAside
		case p.account.open && len(p.account.arms)+len(p.account.solvers) == 0:
			reason = cmp.Or(reason, Unsuited)
		case len(p.account.arms) == 0 && p.solversRest() != "":
			reason = cmp.Or(reason, p.solversRest())
		default:
			return ""
		}
	}
	return reason
}

func (c *Coordinator) reached(f *problemFile, target string) bool {
	if target == configs.TargetKnown {
		record, _ := c.knownScore(f)
		target = record.String()
	}
	goal, set := scaled(f.sheet.Info, target)
	if !set {
		return false
	}
	score := f.score()
	return score != nil && !f.sheet.Info.Direction.Better(int64(goal.Cmp(big.NewRat(*score, 1))), 0)
}

// scaled reads a score as it is shown, and takes its decimal point out.
func scaled(game games.Info, text string) (score *big.Rat, ok bool) {
	if score, ok = new(big.Rat).SetString(text); ok {
		scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(game.Decimals)), nil)
		score.Mul(score, new(big.Rat).SetInt(scale))
	}
	return score, ok
}

// credit tells the schedule of a best that is about to replace the old one. A
// first answer earns nothing: it says little of what more time will bring.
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
	defer catalogue.Contain(&err)
	f := c.files[fileKeyOf(p.ref)]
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
