package wasm

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// A problem is a file, which any child can load again.
type problem struct {
	game *Game
	id   uint64
	file games.File
	// judge is nil if the module judges.
	judge    games.Problem
	warnings []string
	legend   games.Legend

	// anchor, unless it is nil, is the answer that searches go on from. judged hears their scores.
	anchor *[]byte
	judged func(score int64)
}

var _ search.Remote = (*problem)(nil)

func (p *problem) errand(o order) errand {
	o.Problem = p.id
	o.Anchor = p.anchor
	return errand{order: o, file: &p.file, judge: p.judge}
}

func (p *problem) ask(ctx context.Context, o order) (report, error) {
	return p.game.children.ask(ctx, p.errand(o))
}

// askAlways is for the methods that have no context. The game's time limit and Close still end it.
func (p *problem) askAlways(o order) (report, error) { return p.ask(context.Background(), o) }

func (p *problem) Warnings() []string { return p.warnings }

func (p *problem) Judge(ctx context.Context, answer []byte) (verdict games.Verdict, err error) {
	if p.judge != nil {
		verdict, err = p.judge.Judge(ctx, answer)
	} else {
		var judged report
		judged, err = p.ask(ctx, order{Kind: judgeOrder, Data: answer})
		verdict = judged.Verdict
	}
	if err == nil && p.judged != nil {
		p.judged(verdict.Score)
	}
	return verdict, err
}

func (p *problem) RemoteAbilities() ability.Set { return p.game.abilities }

func (p *problem) Search(ctx context.Context, task search.Task) (search.Outcome, error) {
	e := p.errand(order{Kind: searchOrder, Task: packTask(task)})
	e.Deadline, _ = ctx.Deadline()
	e.improved = task.Improved
	searched, err := p.game.children.ask(ctx, e)
	searched.Outcome.RemoteCPU = searched.CPU
	return searched.Outcome, err
}

// Adopt panics if the module fails, as it would with a game that is compiled in.
func (p *problem) Adopt(task search.Task, answer []byte, score int64) (member population.Member, ok bool) {
	adopted, err := p.askAlways(order{Kind: adoptOrder, Task: packTask(task), Data: answer, Verdict: games.Verdict{Score: score}})
	if err != nil {
		panic(err)
	}
	if len(adopted.Outcome.Survivors) == 0 {
		return member, false
	}
	return adopted.Outcome.Survivors[0], true
}

func (p *problem) Anchor(start []byte, judged func(int64)) (games.Problem, error) {
	anchored := *p
	anchored.anchor = new(append([]byte{}, start...))
	anchored.judged = judged
	if _, err := anchored.askAlways(order{Kind: loadOrder}); err != nil {
		return nil, err
	}
	return &anchored, nil
}

// Rewrite writes an answer's moves as a search would.
func (p *problem) Rewrite(answer []byte) (rewritten []byte, ok bool) {
	if !p.game.abilities.Playable {
		return nil, false
	}
	trace, err := p.Read(answer)
	if err == nil {
		rewritten, err = p.Write(trace)
	}
	return rewritten, err == nil
}

// These make a problem a guest.Stage.

func (p *problem) Opening() ([]byte, error) {
	r, err := p.askAlways(order{Kind: openingOrder})
	return r.Data, err
}

func (p *problem) After(block []byte, move games.Move) ([]byte, error) {
	r, err := p.askAlways(order{Kind: afterOrder, Data: block, Moves: []games.Move{move}})
	return r.Data, err
}

func (p *problem) Picture(block []byte) (guest.Picture, error) {
	r, err := p.askAlways(order{Kind: pictureOrder, Data: block})
	return r.Picture, err
}

func (p *problem) Read(answer []byte) ([]games.Move, error) {
	r, err := p.askAlways(order{Kind: readOrder, Data: answer})
	return r.Moves, err
}

func (p *problem) Write(trace []games.Move) ([]byte, error) {
	r, err := p.askAlways(order{Kind: writeOrder, Moves: trace})
	return r.Data, err
}

type visibleProblem struct{ *problem }

func (p visibleProblem) Legend() games.Legend  { return p.legend }
func (p visibleProblem) NewScene() games.Scene { return guest.NewScene(p) }

func (p visibleProblem) Inputs(answer []byte) ([]games.Input, error) { return guest.Inputs(p, answer) }
