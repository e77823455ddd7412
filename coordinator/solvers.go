package coordinator

import (
	"cmp"
	"context"
	"fmt"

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
	case request.Hash != "":
		start, err = c.keptStart(ctx, f, request)
	case request.Answer != nil:
		start, err = startFrom(f, request)
	}
	if err != nil {
		return api.Ran{}, err
	}
	request.Part = cmp.Or(start.Part, request.Part)
	return c.dispatcher.RunSolver(ctx, f, request, start)
}

func (c *Coordinator) keptStart(ctx context.Context, f *bests.File, request api.RunRequest) (search.SolverParent, error) {
	hash := request.Hash
	if hash == api.BestHash {
		hash = ""
	}
	id, err := f.FindAnswer(request.Part, hash)
	if err != nil {
		return search.SolverParent{}, fmt.Errorf("%w: %s keeps no one answer %q; name a file, %s, or a hash, and --part in a file of several",
			api.ErrRun, f.Key.Name, request.Hash, api.BestHash)
	}
	p := f.Part(id.Part)
	entry, _ := p.Ledger.Find(id.Hash)
	data, err := c.store.Answer(ctx, p.Ref, id.Hash)
	return search.SolverParent{Answer: data, Origin: entry.Origin, OnBest: true, Part: id.Part}, err
}

// startFrom takes one part's answer out of a submission. It need not be valid: the solver may mend it.
func startFrom(f *bests.File, request api.RunRequest) (search.SolverParent, error) {
	answers, err := f.Loaded.SplitAll(request.Answer)
	if err != nil {
		return search.SolverParent{}, err
	}
	part := request.Part
	for name := range answers {
		if part == "" && len(answers) == 1 {
			part = name
		}
	}
	if len(answers[part]) == 0 {
		return search.SolverParent{}, fmt.Errorf("%w: the answer is for %d parts of %s; name one of those with --part", api.ErrRun, len(answers), f.Key.Name)
	}
	origin := population.Origin{Strategy: api.ImportStrategy}
	return search.SolverParent{Answer: answers[part][len(answers[part])-1], Origin: origin, OnBest: true, Part: part}, nil
}
