package wasm

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/conform"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
)

// check runs in the child.
func (s *server) check(ctx context.Context, module *guest.Module, file games.File, outside bool) (err error) {
	game := &localGame{module: module}
	defer game.rest()
	if game.info, err = module.Describe(ctx); err != nil {
		return err
	}
	if outside {
		game.judge = parentsJudge{s}
	}
	return conform.CheckProblem(ctx, game, games.Source{File: file})
}

// A localGame is a module as a game like any other. It takes every file for its own.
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

func (g *localGame) rest() {
	for _, p := range g.loaded {
		p.Rest()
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

// parentsJudge sends answers to the judge that takes the module's place.
type parentsJudge struct{ server *server }

func (j parentsJudge) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	reply := j.server.want(report{Kind: verdictReport, Data: answer})
	return reply.Verdict, reply.Failure.err()
}
