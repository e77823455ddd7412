package web

import (
	"context"
	"errors"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/evofarm/evofarm/internal/abandon"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/view/replay"
	"golang.org/x/sync/semaphore"
)

const (
	// openFilms is how many replays go on without being opened again.
	openFilms = 8
	// drawers is how many cores replays may take from the farm.
	drawers = 2
	// filmTime bounds the wait for a drawer and its work.
	filmTime = time.Minute
)

var errSlowFilm = errors.New("the replay took over a minute to draw; try again, or download the answer")

// A projector keeps the latest films open. Those need nothing more of the
// farm, so they play on after their answers have been thinned out.
type projector struct {
	farm  Farm
	films *lru.Cache[filmID, *replay.Playback]
	// matches has the latest recordings, by hash.
	matches *lru.Cache[string, recordedMatch]
	drawing *semaphore.Weighted
}

type filmID struct{ name, part, revision, hash string }

func idOf(answer api.KeptAnswer) filmID {
	return filmID{answer.Game.Name + "/" + answer.Name, answer.Part.Name, answer.Revision, answer.Hash}
}

func newProjector(farm Farm) *projector {
	films, _ := lru.New[filmID, *replay.Playback](openFilms) // The size is valid.
	matches, _ := lru.New[string, recordedMatch](openFilms)
	return &projector{farm, films, matches, semaphore.NewWeighted(drawers)}
}

func (p *projector) open(ctx context.Context, answer api.KeptAnswer) (*replay.Playback, error) {
	if opened, ok := p.films.Get(idOf(answer)); ok {
		return opened, nil
	}
	return drawn(ctx, p.drawing, func(ctx context.Context) (*replay.Playback, error) {
		opened, err := replay.Open(ctx, answer.Game, answer.Part.Problem, answer.Data)
		if err == nil {
			p.films.Add(idOf(answer), opened)
		}
		return opened, err
	})
}

func (p *projector) chunk(ctx context.Context, id filmID, from, every int) (replay.Chunk, error) {
	opened, err := p.find(ctx, id)
	if err != nil {
		return replay.Chunk{}, err
	}
	return drawn(ctx, p.drawing, func(ctx context.Context) (replay.Chunk, error) { return opened.Chunk(ctx, from, every) })
}

func (p *projector) find(ctx context.Context, id filmID) (*replay.Playback, error) {
	if id.name == "" {
		held, err := p.match(id.hash)
		return held.film, err
	}
	if opened, ok := p.films.Get(id); ok {
		return opened, nil
	}
	answer, err := p.farm.Answer(ctx, id.name, id.part, id.hash)
	if err != nil {
		return nil, err
	}
	if answer.Revision != id.revision {
		return nil, fmt.Errorf("%s: %w for revision %q; open the film again", id.name, api.ErrUnknownAnswer, id.revision)
	}
	return p.open(ctx, answer)
}

// drawn does work that calls a game. It returns when ctx ends even if the game
// does not, but a game that is stuck keeps its place among the drawers.
func drawn[Result any](ctx context.Context, drawing *semaphore.Weighted, work func(context.Context) (Result, error)) (none Result, _ error) {
	ctx, cancel := context.WithTimeoutCause(ctx, filmTime, errSlowFilm)
	defer cancel()
	if drawing.Acquire(ctx, 1) != nil {
		return none, context.Cause(ctx)
	}
	result, err := abandon.Call(ctx, func() (Result, error) {
		defer drawing.Release(1)
		return work(ctx)
	})
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	return result, err
}
