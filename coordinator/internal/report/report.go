// Package report describes a farm, for status, the dashboard and the metrics. All
// of them come from one snapshot, and none waits for the store or a judge.
package report

import (
	"encoding/json"
	"math/big"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/dispatch"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/coordinator/internal/submissions"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
)

// A Reporter reads the other parts of a coordinator, and changes none.
type Reporter struct {
	registry    *registry.Registry
	bests       *bests.Bests
	dispatcher  *dispatch.Dispatcher
	submissions *submissions.Submissions
	storeStatus func() api.StoreStatus
	timelines   timelineCache
}

// New returns a Reporter on a coordinator's parts.
func New(inForce *registry.Registry, files *bests.Bests, dispatcher *dispatch.Dispatcher, sent *submissions.Submissions, storeStatus func() api.StoreStatus) *Reporter {
	return &Reporter{registry: inForce, bests: files, dispatcher: dispatcher, submissions: sent, storeStatus: storeStatus}
}

// A problem is one file's status, with the snapshot that it was made from.
type problem struct {
	api.ProblemStatus
	file *bests.File
	// gap is how much worse the score is than the known one, with no decimal point. It is nil unless there are both.
	gap *big.Rat
}

// snapshot describes the whole farm. problems are in the order of Status.Problems.
func (r *Reporter) snapshot() (status api.Status, problems []*problem) {
	state := r.registry.State()
	workforce := r.dispatcher.Workforce()
	files := r.bests.Files()
	status = api.Status{
		Farm: state.Farm.ID, Problems: make([]api.ProblemStatus, len(files)), Config: state.ConfigStatus(), StoreStatus: r.storeStatus(),
		Workers: len(workforce.Workers), Threads: workforce.Threads, WorkerList: append([]api.WorkerStatus{}, workforce.Workers...),
		Jobs: workforce.Jobs, Solvers: workforce.Solvers, Stalled: workforce.Stalled,
	}
	for i, f := range files {
		p := r.describe(state, f)
		problems = append(problems, p)
		status.Problems[i] = p.ProblemStatus
		status.Steps += p.Steps
	}
	return status, problems
}

// Status describes the whole farm.
func (r *Reporter) Status() api.Status {
	status, _ := r.snapshot()
	return status
}

// Problem describes one file.
func (r *Reporter) Problem(f *bests.File) api.ProblemStatus {
	return r.describe(r.registry.State(), f).ProblemStatus
}

func (r *Reporter) describe(state *registry.State, f *bests.File) *problem {
	activity := r.dispatcher.Activity(f.Key)
	p := &problem{file: f, ProblemStatus: api.ProblemStatus{
		Name: f.Key.Name, Game: f.Key.Game, Revision: f.Revision(), Score: f.ShownScore(), Parts: len(f.Parts),
		FileName: f.Loaded.File.Name, FileSHA256: f.Loaded.SHA256(),
		Resting: activity.Rest != "", Rest: activity.Rest, PartsSetAside: activity.PartsSetAside, Failures: activity.Failures,
		Members: activity.Members, Copies: activity.Copies, Parents: activity.Parents, ParentsMet: activity.ParentsMet, Strategies: activity.Work,
		Steps: activity.Total.Steps, CPUSeconds: activity.Total.CPUSeconds, ToGain: activity.ToGain, Submitted: r.submissions.Status(f),
	}}
	for _, part := range f.Parts {
		p.addPart(part)
	}
	if known, listed := state.Known.Of(state.Games, f.Key.Game, f.Loaded.File.Name); listed {
		p.Known = &known
		p.gap = gapTo(known, f)
	}
	return p
}

func (p *problem) addPart(part *bests.Part) {
	best := part.Best()
	if best == nil {
		if part.Name != "" {
			p.UnsolvedParts = append(p.UnsolvedParts, part.Name)
		}
		return
	}
	p.Solved++
	if best.Judged.After(p.Improved) {
		p.Origin = best.Origin
		p.Improved = best.Judged
	}
	if p.Parts == 1 {
		p.Outcome = best.Outcome
	}
}

func gapTo(known json.Number, f *bests.File) *big.Rat {
	gap, ok := api.Scaled(f.Loaded.Info, known.String())
	if !ok || f.Score == nil {
		return nil
	}
	gap.Sub(gap, new(big.Rat).SetInt64(*f.Score))
	if f.Loaded.Info.Direction == games.Minimise {
		gap.Neg(gap)
	}
	return gap
}

func (p *problem) isBehind() bool { return p.gap != nil && p.gap.Sign() > 0 }
