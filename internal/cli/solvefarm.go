package cli

import (
	"context"
	"sync"

	"github.com/evofarm/evofarm/internal/farm"
)

// A lazyFarm is opened as late as possible, so that unusable input leaves no store behind.
type lazyFarm struct {
	options farm.Options
	open    func() (*farm.Farm, error)
	// opened is nil until open has succeeded.
	opened *farm.Farm
}

func (s *lazyFarm) Close() error {
	if s.opened == nil {
		return nil
	}
	return s.opened.Close()
}

// prepareSolve finds out which games there are: the user's own, and those that
// have been pushed to the data folder. Its result must be closed even after an error.
func (c *solveCommand) prepareSolve(ctx context.Context) (s *lazyFarm, err error) {
	s = &lazyFarm{}
	s.open = sync.OnceValues(func() (_ *farm.Farm, err error) {
		s.opened, err = farm.Open(ctx, s.options)
		return s.opened, err
	})
	if s.options, err = c.settings.loadOptions(); err != nil {
		return s, err
	}
	if err := s.options.ResolveToken(ctx, farm.MakeToken); err != nil {
		return s, err
	}
	if err := c.games.openOwn(ctx, s.options.GamesFolder()); err != nil {
		return s, err
	}
	s.options.Own = c.games.own
	s.options.Host = c.games.host
	s.options.Listening = func(url string) { c.out.console.printf("the dashboard is at %s", url) }

	if c.games.own == nil && s.options.HasStore(ctx) {
		f, err := s.open()
		if err == nil {
			err = c.games.askFarm(ctx, f)
		}
		if err != nil {
			return s, err
		}
	}
	// Only the farm knows the config keys of its pushed games and solvers, so it checks those.
	c.games.complete = c.games.own != nil || len(c.games.All) == len(c.games.Compiled) && len(c.games.solvers) == 0
	if c.games.complete {
		if _, err := c.settings.loadConfig(); err != nil {
			return s, err
		}
	}
	return s, c.games.CheckChosen()
}

// openWithOwnPackage opens the farm, and gives it the user's own package.
func (c *solveCommand) openWithOwnPackage(ctx context.Context, s *lazyFarm) (*farm.Farm, error) {
	f, err := s.open()
	if err != nil {
		return nil, err
	}
	if c.games.own == nil {
		status, err := f.Status(ctx)
		warnOfUnusedKeys(c.out, status.Config)
		return f, err
	}
	// The files may have changed with the rules, and are added next.
	push := c.games.own.Push
	push.LeaveBehind = true
	pushed, err := f.Push(ctx, push)
	if err == nil {
		err = notePush(c.out, pushed)
	}
	if err == nil && len(pushed.Problems) > 0 {
		c.out.console.print("the rules have changed, so the kept answers were judged again")
		c.out.console.print(append(rescoredTable(pushed.Problems), rescoredSummary(pushed.Problems))...)
	}
	return f, err
}
