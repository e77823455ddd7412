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
	// maxOpenFilms is how many replays are kept open.
	maxOpenFilms = 8
	// maxRenders is how many cores replays may take from the farm.
	maxRenders = 2
	// filmTime bounds one render, with the wait for its slot.
	filmTime = time.Minute
)

var errSlowFilm = errors.New("the replay took over a minute to draw; try again, or download the answer")

// A replayCache keeps the latest films open. An open film needs nothing more from
// the farm, so it plays on after the farm has dropped its answer.
type replayCache struct {
	farm  Farm
	films *lru.Cache[filmID, *replay.Playback]
	// matches has the latest recordings, by hash.
	matches     *lru.Cache[string, recordedMatch]
	renderSlots *semaphore.Weighted
}

type filmID struct{ name, part, revision, hash string }

func idOf(answer api.KeptAnswer) filmID {
	return filmID{answer.Game.Name + "/" + answer.Name, answer.Part.Name, answer.Revision, answer.Hash}
}

func newReplayCache(farm Farm) *replayCache {
	films, _ := lru.New[filmID, *replay.Playback](maxOpenFilms) // The size is valid.
	matches, _ := lru.New[string, recordedMatch](maxOpenFilms)
	return &replayCache{farm, films, matches, semaphore.NewWeighted(maxRenders)}
}

func (c *replayCache) open(ctx context.Context, answer api.KeptAnswer) (*replay.Playback, error) {
	if opened, ok := c.films.Get(idOf(answer)); ok {
		return opened, nil
	}
	return render(ctx, c.renderSlots, func(ctx context.Context) (*replay.Playback, error) {
		opened, err := replay.Open(ctx, answer.Game, answer.Part.Problem, answer.Data)
		if err == nil {
			c.films.Add(idOf(answer), opened)
		}
		return opened, err
	})
}

func (c *replayCache) chunk(ctx context.Context, id filmID, from, every int) (replay.Chunk, error) {
	opened, err := c.find(ctx, id)
	if err != nil {
		return replay.Chunk{}, err
	}
	return render(ctx, c.renderSlots, func(ctx context.Context) (replay.Chunk, error) { return opened.Chunk(ctx, from, every) })
}

func (c *replayCache) find(ctx context.Context, id filmID) (*replay.Playback, error) {
	if id.name == "" {
		held, err := c.match(id.hash)
		return held.film, err
	}
	if opened, ok := c.films.Get(id); ok {
		return opened, nil
	}
	answer, err := c.farm.Answer(ctx, id.name, id.part, id.hash)
	if err != nil {
		return nil, err
	}
	if answer.Revision != id.revision {
		return nil, fmt.Errorf("%s: %w for revision %q; open the film again", id.name, api.ErrUnknownAnswer, id.revision)
	}
	return c.open(ctx, answer)
}

// render runs work that calls a game. It returns when ctx ends even if the game
// does not, but a game that is stuck keeps its slot.
func render[Result any](ctx context.Context, renderSlots *semaphore.Weighted, work func(context.Context) (Result, error)) (none Result, _ error) {
	ctx, cancel := context.WithTimeoutCause(ctx, filmTime, errSlowFilm)
	defer cancel()
	if renderSlots.Acquire(ctx, 1) != nil {
		return none, context.Cause(ctx)
	}
	result, err := abandon.Call(ctx, func() (Result, error) {
		defer renderSlots.Release(1)
		return work(ctx)
	})
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	return result, err
}
