// Package submit sends a farm's bests to a contest, with the user's own commands.
//
// The farm says what is unsent, grants each turn and stores its outcome, so a submitter
// has nothing to lose. The commands run only here, and the farm never sees them.
package submit

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/regularly"
)

// Options are what a submitter is made of.
type Options struct {
	Config   *configs.Config
	Commands Commands
	// Problems has the chosen ones, each as GAME/NAME. Nil means all.
	Problems []string
	// Watch goes on until the context ends, the deadline passes or the limit is reached.
	Watch bool
	// Reach finds the farm again, after it was away or was let go.
	Reach func(context.Context, farm.Intent) (farm.Connection, error)
	// Heard is called with each reply of the contest, once the farm has stored it.
	Heard func(Outcome)
	// Note and Warn are for the user. Warn may be called concurrently.
	Note, Warn func(string)
}

// An Outcome is what the contest said of one problem's answer.
type Outcome struct {
	Name string `json:"name"`
	Game string `json:"game"`
	api.Sent
}

// Queue asks the farm for the work on the chosen problems.
func (o Options) Queue(ctx context.Context, f farm.Connection) (api.SubmitQueue, error) {
	queue, err := f.SubmitQueue(ctx, o.pace())
	isOther := func(name string) bool { return o.Problems != nil && !slices.Contains(o.Problems, name) }
	queue.Unsent = slices.DeleteFunc(queue.Unsent, func(q api.QueuedAnswer) bool { return isOther(q.FullName()) })
	queue.Tickets = slices.DeleteFunc(queue.Tickets, func(t api.Ticket) bool { return isOther(t.FullName()) })
	return queue, err
}

func (o Options) pace() api.Pace {
	given := o.Config.Submit
	return api.Pace{Interval: given.Interval, ProblemInterval: given.ProblemInterval, Limit: given.Limit, Deadline: given.Deadline}
}

const (
	// checkInterval is how soon a new best, or the early end of a teammate's turn, is noticed.
	checkInterval = 500 * time.Millisecond
	// A stopped farm is locked while it is open. So it is let go for any pause over
	// holdTime, and is opened again after stoppedInterval at the latest.
	holdTime        = 5 * time.Second
	stoppedInterval = 10 * time.Second
	// restartTime is how long the data of a farm that has gone away is left to its coordinator.
	restartTime = 30 * time.Second
)

// A Result is what was left when a submitter ended.
type Result struct {
	// Unsent leaves out the bests that were found after their problem's answer was sent.
	Unsent []api.QueuedAnswer
	// Closed says why the farm grants no more turns, if that is so.
	Closed string
}

// Run sends what is unsent, starting on a connection that it takes over and closes.
func Run(ctx context.Context, options Options, first farm.Connection) (result Result, err error) {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if options.Watch && options.Commands.leaderboard.Args != nil {
		background.Go(func() { options.followLeaderboard(ctx) })
	}
	s := &submitter{Options: options, farm: &first, farmID: first.ID(), problems: map[string]progress{}, tickets: map[string]polling{}}
	defer s.release()
	for away := ""; ; {
		wait, err := s.step(ctx)
		switch {
		case ctx.Err() != nil:
			return s.left, ctx.Err()
		case err != nil && !options.Watch:
			return s.left, err
		case err != nil:
			if err.Error() != away {
				away = err.Error()
				options.Warn("waiting for the farm: " + away)
			}
			s.release()
			wait = checkInterval
		case wait == finished:
			return s.left, nil
		case s.farm.Running || wait <= holdTime:
			away = ""
			wait = min(wait, checkInterval)
		default:
			away = ""
			s.release()
			wait = min(wait, stoppedInterval)
		}
		if !regularly.Sleep(ctx, wait) {
			return s.left, ctx.Err()
		}
	}
}

// connect refuses another farm than the first, whose answers may be for another contest.
func (s *submitter) connect(ctx context.Context) error {
	if s.farm != nil {
		return nil
	}
	connection, err := s.Reach(ctx, farm.Intent{Running: time.Since(s.lastRunning) < restartTime})
	if err != nil {
		return err
	}
	s.farm = &connection
	if connection.ID() != s.farmID {
		return fmt.Errorf("the farm that is %s is %s, and not %s; start submit again to send its answers", connection.Place, connection.ID(), s.farmID)
	}
	return nil
}

func (s *submitter) release() {
	if s.farm == nil {
		return
	}
	if s.farm.Running {
		s.lastRunning = time.Now()
	}
	if err := s.farm.Close(); err != nil {
		s.Warn(err.Error())
	}
	s.farm = nil
}
