package wasm

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// A problem is the parent's handle on a loaded file. It keeps the file, so that any child can load it.
type problem struct {
	game *Game
	id   uint64
	file games.File
	// judge and renderer are nil unless they take the module's place.
	judge    games.Problem
	renderer games.Renderer
	warnings []string
	legend   games.Legend

	// anchor, unless it is nil, is the answer that searches continue from. judged gets the score of each valid answer.
	anchor *[]byte
	judged func(score int64)
}

var _ search.Remote = (*problem)(nil)

func (p *problem) operation(req request) operation {
	req.Problem = p.id
	req.Anchor = p.anchor
	return operation{request: req, file: &p.file, judge: p.judge}
}

func (p *problem) do(ctx context.Context, req request) (response, error) {
	return p.game.children.do(ctx, p.operation(req))
}

// doWithoutContext is for the methods that have no context. The game's time limit and Close still end the request.
func (p *problem) doWithoutContext(req request) (response, error) {
	return p.do(context.Background(), req)
}

func (p *problem) Warnings() []string { return p.warnings }

func (p *problem) Judge(ctx context.Context, answer []byte) (verdict games.Verdict, err error) {
	if p.judge != nil {
		verdict, err = p.judge.Judge(ctx, answer)
	} else {
		var judged response
		judged, err = p.do(ctx, request{Kind: judgeRequest, Data: answer})
		verdict = judged.Verdict
	}
	if err == nil && p.judged != nil {
		p.judged(verdict.Score)
	}
	return verdict, err
}

func (p *problem) RemoteAbilities() ability.Set { return p.game.abilities }

func (p *problem) Search(ctx context.Context, task search.Task) (search.Outcome, error) {
	op := p.operation(request{Kind: searchRequest, Task: packTask(task)})
	op.Deadline, _ = ctx.Deadline()
	op.improved = task.Improved
	op.wanted = task.WantedLive()
	searched, err := p.game.children.do(ctx, op)
	searched.Outcome.RemoteCPU = searched.CPU
	return searched.Outcome, err
}

// Adopt panics if the module fails, as it would with a game that is compiled in.
func (p *problem) Adopt(task search.Task, answer []byte, score int64) (member population.Member, ok bool) {
	adopted, err := p.doWithoutContext(request{Kind: adoptRequest, Task: packTask(task), Data: answer, Verdict: games.Verdict{Score: score}})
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
	if _, err := anchored.doWithoutContext(request{Kind: loadRequest}); err != nil {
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

// The methods below implement guest.SceneSource.

func (p *problem) StartState() ([]byte, error) {
	resp, err := p.doWithoutContext(request{Kind: startStateRequest})
	return resp.Data, err
}

func (p *problem) NextState(block []byte, move games.Move) ([]byte, error) {
	resp, err := p.doWithoutContext(request{Kind: nextStateRequest, Data: block, Moves: []games.Move{move}})
	return resp.Data, err
}

func (p *problem) Picture(block []byte) (guest.Picture, error) {
	resp, err := p.doWithoutContext(request{Kind: pictureRequest, Data: block})
	return resp.Picture, err
}

func (p *problem) Read(answer []byte) ([]games.Move, error) {
	resp, err := p.doWithoutContext(request{Kind: readRequest, Data: answer})
	return resp.Moves, err
}

func (p *problem) Write(trace []games.Move) ([]byte, error) {
	resp, err := p.doWithoutContext(request{Kind: writeRequest, Moves: trace})
	return resp.Data, err
}

type visibleProblem struct{ *problem }

func (p visibleProblem) Legend() games.Legend  { return p.legend }
func (p visibleProblem) NewScene() games.Scene { return guest.NewScene(p) }

func (p visibleProblem) Inputs(answer []byte) ([]games.Input, error) { return guest.Inputs(p, answer) }
