package submit

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/internal/regularly"
)

// followLeaderboard refreshes the file of known scores until ctx ends. A farm that reads the file follows it.
func (o Options) followLeaderboard(ctx context.Context) {
	for {
		if err := o.refreshKnown(ctx); err != nil && ctx.Err() == nil {
			o.Warn("submit.leaderboard failed, and the earlier known scores stay: " + err.Error())
		}
		if !regularly.Sleep(ctx, o.Config.Submit.LeaderboardInterval) {
			return
		}
	}
}

func (o Options) refreshKnown(ctx context.Context) error {
	output, _, failed := run(ctx, process.Spec{Args: o.Commands.leaderboard.Fill(nil)}, o.Config.Submit.Timeout)
	if failed != nil {
		return errors.New(failed.String())
	}
	scores, err := known.Parse("its output", output, o.Config.KnownColumn)
	switch {
	case err != nil:
		return err
	case len(scores) == 0:
		return errors.New("it printed no scores")
	}
	return atomicfile.Write(o.Config.Known, output, 0o644)
}
