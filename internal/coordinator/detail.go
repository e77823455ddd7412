package coordinator

import (
	"context"
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A Detail is one problem file, and all that is known of one of its parts.
type Detail struct {
	Now       time.Time     `json:"now"`
	Problem   Row           `json:"problem"`
	Minimises bool          `json:"minimises"`
	Revision  string        `json:"revision"`
	Failures  []Failure     `json:"failures,omitempty"`
	Parts     []PartSummary `json:"parts"`

	// The rest concerns this part alone.
	Part string `json:"part"`
	// History has the bests in the order found, thinned. RunnersUp are best first.
	History   []Find `json:"history"`
	RunnersUp []Find `json:"runners_up"`
	// StoreFault says why RunnersUp could not be read, if that is so.
	StoreFault string          `json:"store_fault,omitempty"`
	Spread     Spread          `json:"spread"`
	Strategies []StrategyYield `json:"strategies"`
	Events     []Event         `json:"events"`
	// Overall and Recent are the work that the events' counts cover.
	Overall Effort `json:"overall"`
	Recent  Effort `json:"recent"`
}

// A PartSummary has no Score until the part is solved.
type PartSummary struct {
	Name  string `json:"name"`
	Score string `json:"score,omitempty"`
}

// A Find is one kept answer.
type Find struct {
	Hash    string            `json:"hash"`
	Score   string            `json:"score"`
	Outcome string            `json:"outcome,omitempty"`
	At      time.Time         `json:"at"`
	Origin  population.Origin `json:"origin"`
}

// A StrategyYield is a strategy's work, and how far its bests have moved the score in all.
type StrategyYield struct {
	Name string `json:"name"`
	Work
	Gain string `json:"gain"`
}

// storePatience is how long a page waits for the one thing that it needs of the store.
const storePatience = 2 * time.Second

// Detail describes a problem. An empty part means the first. It does not wait
// for the file's turn, so a slow judge cannot hold it up.
func (c *Coordinator) Detail(ctx context.Context, name, part string) (Detail, error) {
	f, err := c.lookUp(name)
	if err != nil {
		return Detail{}, err
	}
	s := c.standingOf(f)
	d := Detail{Problem: c.rowOf(s), Minimises: s.sheet.Info.Direction == games.Minimise, Failures: s.failures}
	p, members := c.describePart(&d, f, part)
	if p == nil {
		return Detail{}, f.noSuchPart(part)
	}
	d.Spread = spreadOf(p.info, members)

	ctx, cancel := context.WithTimeout(ctx, storePatience)
	defer cancel()
	kept, err := c.readLedger(ctx, p.ref)
	if err != nil {
		d.StoreFault = err.Error()
	}
	d.RunnersUp = findsOf(p.info, kept.RunnersUp)
	d.Now = time.Now()
	return d, nil
}

// describePart fills in what is in memory. It returns nil if there is no such part.
func (c *Coordinator) describePart(d *Detail, f *problemFile, part string) (*problem, population.Population) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := f.problem(part)
	if p == nil && part == "" {
		p = f.problems[0]
	}
	if p == nil {
		return nil, nil
	}
	for _, each := range f.problems {
		summary := PartSummary{Name: each.ref.Part}
		if each.best != nil {
			summary.Score = p.info.FormatScore(each.best.Score)
		}
		d.Parts = append(d.Parts, summary)
	}
	d.Revision, d.Part, d.History, d.Strategies = p.ref.Revision, p.ref.Part, findsOf(p.info, p.history), p.yields()
	d.Events, d.Overall, d.Recent = p.events(c.tuning(p).Replicate, f.retuned)
	return p, p.learnt.Members
}

// yields go by the history, so the gain of a best that was thinned out counts
// for the next. The caller holds Coordinator.mu.
func (p *problem) yields() []StrategyYield {
	gains := map[string]uint64{}
	for strategy := range p.learnt.Work {
		gains[strategy] = 0
	}
	for i := 1; i < len(p.history); i++ {
		gains[p.history[i].Origin.Strategy] += distance(p.history[i-1].Score, p.history[i].Score)
	}
	yields := []StrategyYield{}
	for _, strategy := range slices.Sorted(maps.Keys(gains)) {
		yields = append(yields, StrategyYield{strategy, p.learnt.Work[strategy], sumText(p.info, new(big.Int).SetUint64(gains[strategy]))})
	}
	return yields
}

func findsOf(game games.Info, entries []entry) []Find {
	finds := make([]Find, len(entries))
	for i, e := range entries {
		finds[i] = Find{e.Hash, game.FormatScore(e.Score), e.Outcome, e.Judged, e.Origin}
	}
	return finds
}
