package web

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
)

const (
	maxPictures     = 4096
	maxPictureBytes = 32 << 20
	// pictureRetryTime is how long a failure is kept. A renderer that timed out on a busy machine may work later.
	pictureRetryTime = time.Minute
)

// A pictureCache draws pictures on demand, and keeps the latest.
type pictureCache struct {
	mu     sync.Mutex
	recent *simplelru.LRU[pictureID, drawnPicture]
	bytes  int
	// slots lets each game draw one picture at a time, so that the judges keep
	// the other cores, and a renderer that is stuck holds up no other game.
	slots map[string]*semaphore.Weighted
}

// A pictureID has the file's LoadID and not its revision, which stays the same when a render command changes.
type pictureID struct{ loadID, part, hash string }

type drawnPicture struct {
	svg []byte
	err error
	at  time.Time
}

func newPictureCache() *pictureCache {
	c := &pictureCache{slots: map[string]*semaphore.Weighted{}}
	c.recent, _ = simplelru.NewLRU(maxPictures, func(_ pictureID, old drawnPicture) { c.bytes -= len(old.svg) }) // The size is valid.
	return c
}

func (c *pictureCache) get(ctx context.Context, answer api.KeptAnswer) ([]byte, error) {
	id := pictureID{answer.File.LoadID, answer.Part.Name, answer.Hash}
	if drawn, ok := c.find(id); ok {
		return drawn.svg, drawn.err
	}
	var began atomic.Bool
	picture, err := render(ctx, c.slotOf(answer.Game.Name), func(ctx context.Context) ([]byte, error) {
		// Another request may have drawn it while this one waited.
		if drawn, ok := c.find(id); ok {
			return drawn.svg, drawn.err
		}
		began.Store(true)
		picture, err := answer.Part.Render(ctx, answer.Data)
		if ctx.Err() == nil {
			c.add(id, drawnPicture{picture, err, time.Now()})
		}
		return picture, err
	})
	if errors.Is(err, errSlowFilm) {
		err = problemfile.ErrSlowRender
		// One that only waited behind another picture has not failed.
		if began.Load() {
			c.add(id, drawnPicture{nil, err, time.Now()})
		}
	}
	return picture, err
}

func (c *pictureCache) slotOf(game string) *semaphore.Weighted {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.slots[game] == nil {
		c.slots[game] = semaphore.NewWeighted(1)
	}
	return c.slots[game]
}

func (c *pictureCache) find(id pictureID) (drawnPicture, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	drawn, ok := c.recent.Get(id)
	return drawn, ok && (drawn.err == nil || time.Since(drawn.at) < pictureRetryTime)
}

func (c *pictureCache) add(id pictureID, drawn drawnPicture) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent.Remove(id) // Add would replace it without counting its bytes.
	c.recent.Add(id, drawn)
	c.bytes += len(drawn.svg)
	for c.bytes > maxPictureBytes {
		c.recent.RemoveOldest()
	}
}
