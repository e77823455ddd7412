package coordinator

import (
	"cmp"
	"math/big"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// A Row is one problem file as the dashboard lists it.
type Row struct {
	Name    string `json:"name"`
	Game    string `json:"game"`
	Score   string `json:"score,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Known   string `json:"known,omitempty"`
	// Gap is how much worse Score is than Known, whichever way the game counts.
	Gap string `json:"gap,omitempty"`
	// Improved and Strategy tell when and how the latest best was found.
	Improved   time.Time `json:"improved,omitzero"`
	Strategy   string    `json:"strategy,omitempty"`
	CPUSeconds float64   `json:"cpu_seconds"`
	Parts      int       `json:"parts"`
	Solved     int       `json:"solved"`
	Rest       Rest      `json:"rest,omitempty"`
	Failing    bool      `json:"failing,omitempty"`
	Priority   float64   `json:"priority"`
	// Replayable is set if the game can draw the problem.
	Replayable bool `json:"replayable"`
}

// A standing is what an overview needs of every file, to filter, sort and sum them.
type standing struct {
	key   fileKey
	sheet *problemfile.Loaded
	score *int64
	known string
	// gap has no decimal point, like a score. It is nil unless there are both scores.
	gap *big.Rat
	// latest is the most recent best of any part.
	latest   *entry
	solved   int
	work     Work
	rest     Rest
	failures []Failure
}

func (s *standing) behind() bool { return s.gap != nil && s.gap.Sign() > 0 }

// standings are in natural order.
func (c *Coordinator) standings() []*standing {
	files := c.sortedFiles()
	standings := make([]*standing, len(files))
	for i, f := range files {
		standings[i] = c.standingOf(f)
	}
	return standings
}

func (c *Coordinator) standingOf(f *problemFile) *standing {
	c.mu.Lock()
	known, _ := c.knownScore(f)
	s := &standing{key: f.key, sheet: f.sheet, score: f.score(), known: known.String(), rest: cmp.Or(f.rest, f.obstacle())}
	if s.rest == "" && c.planned != nil && !c.planned[f.key.String()] {
		s.rest = unplanned
	}
	for _, p := range f.problems {
		for _, work := range p.learnt.Work {
			s.work = s.work.Plus(work)
		}
		s.failures = append(s.failures, p.failures()...)
		if p.best != nil {
			s.solved++
			if s.latest == nil || p.best.Judged.After(s.latest.Judged) {
				s.latest = p.best
			}
		}
	}
	c.mu.Unlock()

	if s.score == nil || s.known == "" {
		return s
	}
	if record, ok := scaled(s.sheet.Info, s.known); ok {
		s.gap = record.Sub(record, new(big.Rat).SetInt64(*s.score))
		if s.sheet.Info.Direction == games.Minimise {
			s.gap.Neg(s.gap)
		}
	}
	return s
}

func (c *Coordinator) rowOf(s *standing) Row {
	row := Row{
		Name: s.key.name, Game: s.key.game, Known: s.known, CPUSeconds: s.work.CPUSeconds,
		Parts: len(s.sheet.Parts), Solved: s.solved, Rest: s.rest, Failing: len(s.failures) > 0,
		Priority: c.config().Tuning(s.key.game, s.key.name).Priority,
	}
	_, row.Replayable = s.sheet.Parts[0].Problem.(games.Visible)
	if s.score != nil {
		row.Score = s.sheet.Info.FormatScore(*s.score)
	}
	if s.gap != nil {
		row.Gap = fractionText(s.sheet.Info, s.gap)
	}
	if s.latest != nil {
		row.Improved = s.latest.Judged
		row.Strategy = s.latest.Origin.Strategy
		if row.Parts == 1 {
			row.Outcome = s.latest.Outcome
		}
	}
	return row
}
