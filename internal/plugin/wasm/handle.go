package wasm

import (
	"context"
	"strconv"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// handle runs one request in the child.
func (s *server) handle(ctx context.Context, req request) (resp response, err error) {
	if req.Module != nil {
		s.options = *req.Module
	}
	module, err := s.compiled()
	if err != nil {
		return resp, err
	}
	if req.Kind == describeRequest {
		info, err := module.Describe(ctx)
		return response{Info: &info, Abilities: module.Abilities()}, err
	}
	p, err := s.problems.get(req.Problem, func() (*guest.Problem, error) {
		return module.Load(context.WithoutCancel(ctx), *s.askParent(response{Kind: needFileResponse}).File)
	})
	if err != nil {
		return resp, err
	}
	s.respond(response{Kind: heartbeatResponse, Loaded: true})

	// A replay sends many small requests, so the problem keeps its instance between them.
	switch req.Kind {
	case startStateRequest:
		resp.Data, err = p.StartState()
	case nextStateRequest:
		resp.Data, err = p.NextState(req.Data, req.Moves[0])
	case pictureRequest:
		resp.Picture, err = p.Picture(req.Data)
	case readRequest:
		resp.Moves, err = p.Read(req.Data)
	case writeRequest:
		resp.Data, err = p.Write(req.Moves)
	default:
		defer p.FreeInstances()
		return s.handleTask(ctx, module, p, req)
	}
	return resp, err
}

func (s *server) compiled() (module *guest.Module, err error) {
	module = s.module.Load()
	if module == nil {
		if module, err = guest.Compile(context.Background(), s.options); err == nil {
			s.module.Store(module)
		}
	}
	return module, err
}

func (s *server) handleTask(ctx context.Context, module *guest.Module, p *guest.Problem, req request) (resp response, err error) {
	var problem games.Problem = p
	if req.Anchor != nil {
		if problem, err = search.Anchor(s.options.Info, problem, *req.Anchor, nil); err != nil {
			return resp, err
		}
	}
	switch req.Kind {
	case loadRequest:
		resp.Warnings = p.Warnings()
		resp.Legend = p.Legend()
	case judgeRequest:
		resp.Verdict, err = p.Judge(ctx, req.Data)
	case renderRequest:
		resp.Data, err = p.Render(ctx, req.Data)
	case searchRequest:
		resp.Outcome, err = s.search(ctx, problem, req)
	case adoptRequest:
		if member, ok := search.Adopt(req.Task.on(problem), req.Data, req.Verdict.Score); ok {
			resp.Outcome.Survivors = []population.Member{member}
		}
	case checkRequest:
		err = s.check(ctx, module, p.File(), req.ParentJudges)
	}
	return resp, err
}

func (s *server) search(ctx context.Context, problem games.Problem, req request) (search.Outcome, error) {
	if !req.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, req.Deadline)
		defer cancel()
	}
	task := req.Task.on(problem)
	task.Live = s.live
	task.ProblemKey = strconv.FormatUint(req.Problem, 10)
	task.Improved = func(find search.Find) { s.respond(response{Kind: findResponse, Find: find}) }
	return search.Run(ctx, task)
}
