package wasm

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/conform"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
)

// check runs in the child.
func (s *server) check(ctx context.Context, module *guest.Module, file games.File, parentJudges bool) (err error) {
	game := &localGame{module: module}
	defer game.freeInstances()
	if game.info, err = module.Describe(ctx); err != nil {
		return err
	}
	if parentJudges {
		game.judge = parentJudge{s}
	}
	return conform.CheckProblem(ctx, game, games.Source{File: file})
}

// A localGame presents a module to package conform, inside the child. It recognises every file.
type localGame struct {
	module *guest.Module
	info   games.Info
	// judge is nil if the module judges.
	judge  games.Problem
	loaded []*guest.Problem
}

func (g *localGame) Info() games.Info        { return g.info }
func (*localGame) Recognise(games.File) bool { return true }

func (g *localGame) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	p, err := g.module.Load(ctx, source.File)
	if err != nil {
		return nil, err
	}
	g.loaded = append(g.loaded, p)
	if g.judge != nil {
		return commandJudged{Problem: p, judge: g.judge}, nil
	}
	return p, nil
}

func (g *localGame) freeInstances() {
	for _, p := range g.loaded {
		p.FreeInstances()
	}
}

// commandJudged is a module's problem whose answers a judge command scores.
type commandJudged struct {
	*guest.Problem
	judge games.Problem
}

func (p commandJudged) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	return p.judge.Judge(ctx, answer)
}

// parentJudge sends answers to the parent, which runs the judge command.
type parentJudge struct{ server *server }

func (j parentJudge) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	reply := j.server.askParent(response{Kind: needVerdictResponse, Data: answer})
	return reply.Verdict, reply.Failure.err()
}
