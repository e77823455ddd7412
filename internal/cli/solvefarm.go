package cli

import (
	"context"
	"sync"

	"github.com/evofarm/evofarm/internal/farm"
)

// A solveFarm is opened as late as can be, so that unusable input leaves no store behind.
type solveFarm struct {
	options farm.Options
	open    func() (*farm.Farm, error)
	// opened is nil until open has succeeded.
	opened *farm.Farm
}

func (s *solveFarm) Close() error {
	if s.opened == nil {
		return nil
	}
	return s.opened.Close()
}

// prepareSolve finds out which games there are: the user's own, and those that
// have been pushed to the data folder. Its result must be closed even after an error.
func (a *app) prepareSolve(ctx context.Context) (s *solveFarm, err error) {
	s = &solveFarm{}
	s.open = sync.OnceValues(func() (_ *farm.Farm, err error) {
		s.opened, err = farm.Open(ctx, s.options)
		return s.opened, err
	})
	if s.options, err = a.loadOptions(); err != nil {
		return s, err
	}
	if err := s.options.SettleToken(ctx, farm.MakeToken); err != nil {
		return s, err
	}
	if err := a.openOwn(ctx, s.options.GamesFolder()); err != nil {
		return s, err
	}
	s.options.Own = a.own
	s.options.Host = a.host
	s.options.Listening = func(url string) { a.console.printf("the dashboard is at %s", url) }

	if a.own == nil && s.options.HasStore(ctx) {
		f, err := s.open()
		if err == nil {
			err = a.learnGames(ctx, f)
		}
		if err != nil {
			return s, err
		}
	}
	// An outline has no keys, so with one it is left to the farm to check them.
	a.knowsAllGames = a.own != nil || len(a.games) == len(a.compiled)
	if a.knowsAllGames {
		if _, err := a.loadConfig(); err != nil {
			return s, err
		}
	}
	return s, a.checkGameName()
}

// ready opens the farm, and gives it the user's own package.
func (a *app) ready(ctx context.Context, s *solveFarm) (*farm.Farm, error) {
	f, err := s.open()
	if err != nil {
		return nil, err
	}
	if a.own == nil {
		status, err := f.Status(ctx)
		a.warnOfIdleKeys(status.Config)
		return f, err
	}
	// The files may have changed with the rules, and are added next.
	push := a.own.Push
	push.LeaveBehind = true
	pushed, err := f.Push(ctx, push)
	if err == nil {
		err = a.notePush(pushed)
	}
	if err == nil && len(pushed.Problems) > 0 {
		a.console.print("the rules have changed, so the kept answers were judged again")
		a.console.print(append(rescoredTable(pushed.Problems), rescoredSummary(pushed.Problems))...)
	}
	return f, err
}
