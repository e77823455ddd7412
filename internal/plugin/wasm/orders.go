package wasm

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// carryOut does in the child what an order says.
func (s *server) carryOut(ctx context.Context, o order) (r report, err error) {
	if o.Module != nil {
		s.options = *o.Module
	}
	module, err := s.compiled()
	if err != nil {
		return r, err
	}
	if o.Kind == describeOrder {
		info, err := module.Describe(ctx)
		return report{Info: &info, Abilities: module.Abilities()}, err
	}
	p, err := s.shelf.take(o.Problem, func() (*guest.Problem, error) {
		return module.Load(context.WithoutCancel(ctx), *s.want(report{Kind: fileReport}).File)
	})
	if err != nil {
		return r, err
	}
	s.report(report{Kind: pulseReport, Loaded: true})

	// Frames come in long runs of small orders, so these share an instance.
	switch o.Kind {
	case openingOrder:
		r.Data, err = p.Opening()
	case afterOrder:
		r.Data, err = p.After(o.Data, o.Moves[0])
	case pictureOrder:
		r.Picture, err = p.Picture(o.Data)
	case readOrder:
		r.Moves, err = p.Read(o.Data)
	case writeOrder:
		r.Data, err = p.Write(o.Moves)
	default:
		defer p.Rest()
		return s.workOn(ctx, module, p, o)
	}
	return r, err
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

func (s *server) workOn(ctx context.Context, module *guest.Module, p *guest.Problem, o order) (r report, err error) {
	var problem games.Problem = p
	if o.Anchor != nil {
		if problem, err = search.Anchor(s.options.Info, problem, *o.Anchor, nil); err != nil {
			return r, err
		}
	}
	switch o.Kind {
	case loadOrder:
		r.Warnings, r.Legend = p.Warnings(), p.Legend()
	case judgeOrder:
		r.Verdict, err = p.Judge(ctx, o.Data)
	case searchOrder:
		r.Outcome, err = s.search(ctx, problem, o)
	case adoptOrder:
		if member, ok := search.Adopt(o.Task.on(problem), o.Data, o.Verdict.Score); ok {
			r.Outcome.Survivors = []population.Member{member}
		}
	case checkOrder:
		err = s.check(ctx, module, p.File(), o.Outside)
	}
	return r, err
}

func (s *server) search(ctx context.Context, problem games.Problem, o order) (search.Outcome, error) {
	if !o.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, o.Deadline)
		defer cancel()
	}
	task := o.Task.on(problem)
	task.Improved = func(find search.Find) { s.report(report{Kind: findReport, Find: find}) }
	return search.Run(ctx, task)
}
