package coordinator

import (
	"context"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// Runs reads the log of the solvers' runs.
func (c *Coordinator) Runs(_ context.Context, query api.RunQuery) ([]api.Run, error) {
	if query.Name != "" {
		f, err := c.bests.LookUp(query.Name)
		if err != nil {
			return nil, err
		}
		query.Name = f.Key.String()
	}
	return c.dispatcher.Runs(query), nil
}

// Builds sets the solvers' builds beside each other. It never fails.
func (c *Coordinator) Builds(context.Context) ([]api.BuildTable, error) {
	return c.dispatcher.BuildTables(), nil
}

// Parameters tells what the farm has learnt of the solvers' parameters. It never fails.
func (c *Coordinator) Parameters(context.Context) ([]api.SolverParameters, error) {
	return c.dispatcher.Parameters(), nil
}

// RunSolver runs a solver as a user asks. It waits for Dispatch, and for a worker.
func (c *Coordinator) RunSolver(ctx context.Context, request api.RunRequest) (api.Ran, error) {
	f, err := c.bests.LookUp(request.Name)
	if err != nil {
		return api.Ran{}, err
	}
	if request.Part != "" {
		if _, err := f.FindPart(request.Part); err != nil {
			return api.Ran{}, err
		}
	}
	var start search.SolverParent
	switch {
	case request.Hash != "" && request.Answer != nil:
		err = fmt.Errorf("%w: give an answer or a hash, and not both", api.ErrRun)
	case request.Hash == api.BestHash && !slices.ContainsFunc(f.Parts, func(p *bests.Part) bool { return p.Best() != nil }):
		err = fmt.Errorf("%s: %w", f.Key.Name, api.ErrUnsolved)
	case request.Hash == api.BestHash:
		start.OnBest = true
	case request.Hash != "":
		start, err = c.keptStart(ctx, f, request)
	case request.Answer != nil:
		start, err = startFrom(f, request.Answer)
	}
	if err != nil {
		return api.Ran{}, err
	}
	return c.dispatcher.RunSolver(ctx, f, request, start)
}

func (c *Coordinator) keptStart(ctx context.Context, f *bests.File, request api.RunRequest) (search.SolverParent, error) {
	id, err := f.FindAnswer(request.Part, request.Hash)
	if err != nil {
		return search.SolverParent{}, fmt.Errorf("%w: %s does not keep exactly one answer %q; name a file, %s, or at least 6 digits of a hash",
			api.ErrRun, f.Key.Name, request.Hash, api.BestHash)
	}
	p := f.Part(id.Part)
	entry, _ := p.Ledger.Find(id.Hash)
	data, err := c.store.Answer(ctx, p.Ref, id.Hash)
	return search.SolverParent{Origin: entry.Origin, OnBest: true, Parts: map[string][]byte{id.Part: data}}, err
}

// startFrom splits a submission. Its answers need not be valid: the solver may mend them.
func startFrom(f *bests.File, submission []byte) (search.SolverParent, error) {
	start := search.SolverParent{Origin: population.Origin{Strategy: api.ImportStrategy}, OnBest: true, Parts: map[string][]byte{}}
	all, err := f.Loaded.SplitAll(submission)
	for part, answers := range all {
		if len(answers) > 0 && f.Part(part) != nil {
			start.Parts[part] = answers[len(answers)-1]
		}
	}
	if err == nil && len(start.Parts) == 0 {
		err = fmt.Errorf("%w: the file answers no part of %s", api.ErrRun, f.Key.Name)
	}
	return start, err
}
