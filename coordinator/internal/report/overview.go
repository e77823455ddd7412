package report

import (
	"cmp"
	"math/big"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
)

// These keep an overview small, however large the farm.
const (
	rowsInAPage = 50
	maxWorkers  = 50
	maxFailures = 5
)

// Overview is Status with totals, timelines, and one page of the problems. Its error is an api.ErrQuery.
func (r *Reporter) Overview(query api.OverviewQuery) (api.Overview, error) {
	if err := checkQuery(query); err != nil {
		return api.Overview{}, err
	}
	// Timelines come first, so that none has a best which the totals lack.
	timelines := r.timelinesOver(query.Span)
	status, problems := r.snapshot()
	o := api.Overview{
		Farm: status.Farm, Now: time.Now(), Games: []api.GameTotal{}, Rows: []api.Row{}, PageSize: rowsInAPage, Failures: []api.NamedFailure{},
		Steps: status.Steps, Workers: status.Workers, Threads: status.Threads, Jobs: status.Jobs, Solvers: status.Solvers,
		Config: status.Config, StoreStatus: status.StoreStatus, Stalled: status.Stalled,
	}
	o.Config.Amendments = nil
	o.NewBests = newBestsOf(problems)
	// Only a worker that is not working has a reason.
	slices.SortStableFunc(status.WorkerList, func(a, b api.WorkerStatus) int { return cmp.Compare(b.Reason, a.Reason) })
	o.WorkerList = status.WorkerList[:min(status.Workers, maxWorkers)]

	for _, p := range problems {
		o.CPUSeconds += p.CPUSeconds
		if mismatch := p.mismatch(); mismatch != nil {
			o.Mismatched++
			if len(o.Mismatches) < maxFailures {
				o.Mismatches = append(o.Mismatches, *mismatch)
			}
		}
		if len(p.Failures) == 0 {
			continue
		}
		o.Failing++
		if len(o.Failures) < maxFailures {
			o.Failures = append(o.Failures, api.NamedFailure{Name: p.FullName(), Failure: p.Failures[0]})
		}
	}
	for _, game := range r.registry.State().Games.Infos() {
		if total := totalOf(game, problems, timelines[game.Name], o.Now); total.Problems > 0 {
			total.Changes = marksOf(r.registry.State(), game.Name, "")
			o.Games = append(o.Games, total)
		}
	}
	matching := arrange(query, problems)
	o.Matching = len(matching)
	o.Offset = min(query.Offset, max(0, len(matching)-1)/rowsInAPage*rowsInAPage)
	for _, p := range matching[o.Offset:min(len(matching), o.Offset+rowsInAPage)] {
		o.Rows = append(o.Rows, r.rowOf(p))
	}
	return o, nil
}

func totalOf(game games.Info, problems []*problem, past []api.Milestone, now time.Time) api.GameTotal {
	total := api.GameTotal{Game: game.Name, Minimises: game.Direction == games.Minimise, Timeline: []api.Milestone{}}
	var sum, score big.Int
	var gap big.Rat
	var toGain float64
	compared := false
	for _, p := range problems {
		if p.Game != game.Name {
			continue
		}
		total.Problems++
		// A file that new rules have left behind may count in other units.
		if p.file.Score != nil && p.file.Loaded.Info.Rules == game.Rules {
			total.Solved++
			sum.Add(&sum, score.SetInt64(*p.file.Score))
		}
		if p.ToGain != nil {
			toGain += *p.ToGain
			total.ToGain = &toGain
		}
		compared = compared || p.gap != nil
		if p.isBehind() {
			total.Behind++
			gap.Add(&gap, p.gap)
		}
	}
	if compared {
		total.Gap = api.FractionText(game, &gap)
	}
	if total.Solved > 0 {
		total.Total = api.SumText(game, &sum)
		total.Timeline = slices.Concat(past, []api.Milestone{{At: now, Total: total.Total, Solved: total.Solved}})
	}
	return total
}

// Row is Problem as the dashboard lists it.
func (r *Reporter) Row(f *bests.File) api.Row { return r.rowOf(r.describe(r.registry.State(), f)) }

func (r *Reporter) rowOf(p *problem) api.Row {
	row := api.Row{
		Name: p.Name, Game: p.Game, Outcome: p.Outcome, Improved: p.Improved, Strategy: p.Origin.Strategy, CPUSeconds: p.CPUSeconds,
		Parts: p.Parts, Solved: p.Solved, Rest: p.Rest, Failing: len(p.Failures) > 0, ToGain: p.ToGain,
		Priority: r.registry.State().Tuning(p.file.Key).Priority,
	}
	_, row.Replayable = p.file.Parts[0].Problem.(games.Visible)
	if p.file.Parts[0].HasPictures() {
		row.PictureVersion = p.file.Loaded.LoadID
	}
	if p.Score != nil {
		row.Score = p.Score.String()
	}
	if p.Known != nil {
		row.Known = p.Known.String()
	}
	if p.gap != nil {
		row.Gap = api.FractionText(p.file.Loaded.Info, p.gap)
	}
	if p.Submitted != nil {
		row.Submitted = p.Submitted.State
		row.SubmitReason = p.Submitted.Reason
		row.Mismatch = p.mismatch()
	}
	return row
}

// mismatch is nil unless the contest's score is not the farm's.
func (p *problem) mismatch() *api.Mismatch {
	if p.Submitted == nil || p.Submitted.Mismatch == nil {
		return nil
	}
	sent := p.Submitted.Mismatch
	return &api.Mismatch{Name: p.FullName(), Score: sent.Score.String(), Official: sent.Official.String()}
}
