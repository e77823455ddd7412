package cli

import (
	"context"
	"sync/atomic"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/spf13/cobra"
)

type coordinatorCommand struct {
	out        *output
	games      *knownGames
	settings   *settings
	mustFinish *atomic.Bool
}

func newCoordinatorCommand(p parts) *cobra.Command {
	c := &coordinatorCommand{out: p.out, games: p.games, settings: p.settings, mustFinish: p.mustFinish}
	command := &cobra.Command{
		Use:   "coordinator [PATH...]",
		Short: "Start a farm that workers can join",
		Long: `The coordinator is the centre of a farm. It sends jobs to the workers that join.
It judges and stores the answers that they find. It also keeps each best answer
as a plain file. It runs until you stop it.

It adds the problems in the given files and folders to those that the farm has.
It watches these paths and its config file for changes.

A farm has a store for its data, and a NATS server for its messages. Both are
built in, unless you give --redis or --nats. With Redis, a second coordinator
can wait, and take over if the first one stops.

The dashboard and the API use HTTP and HTTPS on one port. The address is
` + farm.DefaultListen + `, unless you give --listen.

A farm always has a token, which is its password. If you give none, the
coordinator makes one, and keeps it in the file "token" in --data. Your commands
and workers on this machine find it there. For other machines, run
"evofarm invite". The log has a link that signs you in to the dashboard once.

Other users of this machine can read a command line. So if a URL has a password,
put it in EVOFARM_REDIS, EVOFARM_NATS or the config file.`,
		Example: `  evofarm coordinator examples/lifter
  evofarm coordinator --redis redis://127.0.0.1:6379 --nats nats://127.0.0.1:4222`,
		RunE: asService(c.out, c.settings, c.coordinate),
	}
	c.settings.addFlags(command, "listen", "redis", "nats", "nats-listen", "token-file", "health-listen", "data", "mirror", "strategy", "seed", "known", allowCommands)
	c.games.addNameFlag(command)
	return command
}

func (c *coordinatorCommand) coordinate(ctx context.Context, options farm.Options, paths []string) error {
	if err := options.ResolveToken(ctx, farm.MakeToken); err != nil {
		return err
	}
	config := options.Config
	watcher, err := input.NewWatcher(ctx, input.WatchOptions{
		Paths: paths, Avoid: []string{config.Data, config.Out, options.MirrorFolder()},
		Games: c.games.Games, MayLackGames: config.Redis != "" || options.HasStore(ctx),
		Config: config, Log: options.Log, Report: c.out.fileReporter(),
	})
	if err != nil {
		return err
	}
	return farm.Coordinate(ctx, options, func(ctx context.Context, f *farm.Farm) error {
		c.mustFinish.Store(false)
		stopWatching, err := watcher.Feed(ctx, f)
		if err != nil {
			return err
		}
		defer stopWatching()
		status, err := f.Status(ctx)
		if err != nil {
			return err
		}
		warnOfUnusedKeys(c.out, status.Config)
		if api.NoneKnown(status.Problems) {
			warnOfUnmatchedKnown(c.out, status.Config.Known)
		}
		if err := c.warnOfUnusableGames(ctx, f); err != nil {
			return err
		}
		c.mustFinish.Store(true)
		return f.Serve(ctx, func(addresses farm.Addresses) {
			hostURL := options.HostURL(addresses.API)
			log := c.out.log.With("farm", f.ID(), "problems", len(status.Problems), "api", addresses.API, "dashboard", f.SignInLink(hostURL))
			if addresses.NATS != "" {
				log = log.With("nats", addresses.NATS)
			}
			log.Info("the farm is ready")
			options.LogNextSteps(hostURL)
		})
	})
}

// warnOfUnusableGames warns of the pushed games whose rules cannot run here.
func (c *coordinatorCommand) warnOfUnusableGames(ctx context.Context, f *farm.Farm) error {
	all, err := f.Games(ctx)
	for _, game := range all {
		if game.Fault != "" {
			c.out.log.Warn("a game cannot run here, so its problems get no jobs", "game", game.Name, "error", game.Fault)
		}
	}
	return err
}
