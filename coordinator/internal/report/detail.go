package report

import (
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/population"
)

// Detail describes a file, and all that is known of one of its parts. An empty part means the first.
func (r *Reporter) Detail(f *bests.File, part string) (api.Detail, error) {
	if part == "" && f.Part(part) == nil {
		part = f.Parts[0].Name
	}
	p, err := f.FindPart(part)
	if err != nil {
		return api.Detail{}, err
	}
	described := r.describe(r.registry.State(), f)
	learnt, _ := r.dispatcher.Population(p.Ref) // A part that has just been revised shows none.
	d := api.Detail{
		Now: time.Now(), Problem: r.rowOf(described), Minimises: p.Info.Direction == games.Minimise, Revision: f.Revision(),
		StoreFault: r.storeStatus().StoreFault, Failures: described.Failures, Changes: marksOf(r.registry.State(), f.Key.Game, f.Key.Name),
		Part: part, History: findsOf(p.Info, p.Ledger.History), RunnersUp: findsOf(p.Info, p.Ledger.RunnersUp),
		Spread: spreadOf(p.Info, learnt.Members), Strategies: gainsOf(p, learnt.Work),
	}
	d.Events, d.Overall, d.Recent = r.dispatcher.Events(p.Ref)
	if pushed := r.registry.State().Package(f.Key.Game); pushed != nil {
		for _, solver := range pushed.Manifest.Solvers {
			if solver.Uses(plugin.Start) || solver.Uses(plugin.Parent) {
				d.Starters = append(d.Starters, solver.Name)
			}
		}
	}
	for _, each := range f.Parts {
		summary := api.PartSummary{Name: each.Name}
		if best := each.Best(); best != nil {
			summary.Score = p.Info.FormatScore(best.Score)
		}
		d.Parts = append(d.Parts, summary)
	}
	return d, nil
}

// gainsOf goes by the history, so the gain of a best that was thinned out counts for the next.
func gainsOf(p *bests.Part, work map[string]api.Work) []api.StrategyGain {
	gains := map[string]uint64{}
	for strategy := range work {
		gains[strategy] = 0
	}
	history := p.Ledger.History
	for i := 1; i < len(history); i++ {
		gains[history[i].Origin.Strategy] += api.Distance(history[i-1].Score, history[i].Score)
	}
	all := []api.StrategyGain{}
	for _, strategy := range slices.Sorted(maps.Keys(gains)) {
		gain := api.SumText(p.Info, new(big.Int).SetUint64(gains[strategy]))
		all = append(all, api.StrategyGain{Name: strategy, Work: work[strategy], Gain: gain})
	}
	return all
}

func findsOf(game games.Info, entries []records.Entry) []api.Find {
	finds := make([]api.Find, len(entries))
	for i, e := range entries {
		finds[i] = findOf(game, e)
	}
	return finds
}

func findOf(game games.Info, e records.Entry) api.Find {
	return api.Find{Hash: e.Hash, Score: game.FormatScore(e.Score), Outcome: e.Outcome, At: e.Judged, Origin: e.Origin}
}

const maxBins = 24

func spreadOf(game games.Info, members population.Population) api.Spread {
	var scores []int64
	niches := map[uint64]bool{}
	for i := range members {
		niches[members[i].Niche] = true
		if members[i].Score != nil {
			scores = append(scores, *members[i].Score)
		}
	}
	spread := api.Spread{Members: len(members), Unscored: len(members) - len(scores), Niches: len(niches), Bins: []api.Bin{}}
	if len(scores) == 0 {
		return spread
	}
	lowest := slices.Min(scores)
	span := api.Distance(lowest, slices.Max(scores))
	width := span/maxBins + 1
	for i := range span/width + 1 {
		// The sums wrap round, and so are right although their terms may not fit.
		from := lowest + int64(i*width)
		to := from + int64(min(width-1, span-i*width))
		spread.Bins = append(spread.Bins, api.Bin{From: game.FormatScore(from), To: game.FormatScore(to)})
	}
	for _, score := range scores {
		spread.Bins[api.Distance(lowest, score)/width].Members++
	}
	return spread
}
