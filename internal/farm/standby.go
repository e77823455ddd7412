package farm

import (
	"context"
	"errors"
	"time"

	"github.com/evofarm/evofarm/internal/regularly"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
)

const (
	// standbyPause separates the attempts to get the store.
	standbyPause = 500 * time.Millisecond
	// leaderGrace is how long a standby leaves a Redis that has lost data to the
	// other coordinator, whose private copy is the newer.
	leaderGrace = 3 * time.Second
)

// A standby decides when a coordinator that waits for Redis tries to take it.
type standby struct {
	// holder describes the coordinator whose store was last compared with the private copy.
	holder string
	// suspect is true from the time that Redis was away, empty or older than before, until leaderGrace has passed.
	suspect bool
	// progress is that of the store's writer at the last look.
	progress store.Progress
}

// wait follows an attempt that ended with cause. It reports whether the next
// attempt is to seize the store, which has lost something that only this
// coordinator's private copy has.
func (s *standby) wait(ctx context.Context, options Options, cause error) (seize bool) {
	if errors.Is(cause, store.ErrInUse) && cause.Error() != s.holder {
		err := options.readRedis(func(place replica.Place, reader store.RedisReader) (err error) {
			seize, err = options.replicas().StandBy(ctx, place, reader)
			return err
		})
		if err == nil && seize {
			options.Log.Warn("the store has lost data that this coordinator has a copy of; taking over to put it back")
			return true
		}
		if err == nil {
			s.holder = cause.Error()
		}
	}
	if errors.Is(cause, errStoreLost) {
		s.holder = ""
	}
	if !regularly.Sleep(ctx, standbyPause) || s.holder == "" {
		return false
	}
	s.suspect = s.suspect || errors.Is(cause, store.ErrAway)
	for s.look(ctx, options) == nil && s.suspect {
		s.suspect = false
		regularly.Sleep(ctx, leaderGrace)
	}
	return false
}

// look makes the store suspect if it may have lost data since the last look. A Redis can restart between two looks.
func (s *standby) look(ctx context.Context, options Options) error {
	var progress store.Progress
	err := options.readRedis(func(_ replica.Place, reader store.RedisReader) (err error) {
		progress, err = reader.Progress(ctx)
		return err
	})
	s.suspect = s.suspect || err != nil || !progress.Follows(s.progress)
	if err == nil {
		s.progress = progress
	}
	return err
}
