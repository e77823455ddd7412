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
		Short: "Serve a farm for workers to join",
		Long: `Coordinator serves a farm until it is interrupted: it hands out jobs to the
workers that join, and judges and stores what they find. It adds the problems
in the given files and folders to those that the farm already has, and goes on
watching them, and its config file. The bests are also kept as plain files.

On Redis, a second coordinator waits, and takes over if the first one dies.

Whichever of Redis and NATS is not named is embedded. The API is served on
` + farm.DefaultListen + ` unless --listen says otherwise, as both HTTP and HTTPS.

The farm always has a token. Unless one is given, it is kept in the file token
in --data. Your own commands and workers on this machine find it by themselves,
invite prints the lines for other machines, and the log has a link that signs in
to the dashboard once.

Other users can read a command line, so give a URL that has a password in
EVOFARM_REDIS, EVOFARM_NATS or the config file.`,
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
			log := c.out.log.With("farm", f.ID(), "problems", len(status.Problems), "api", addresses.API, "dashboard", f.SignInLink(addresses.API))
			if addresses.NATS != "" {
				log = log.With("nats", addresses.NATS)
			}
			log.Info("the farm is ready")
		})
	})
}

// warnOfUnusableGames warns of the pushed games whose rules cannot run here.
func (c *coordinatorCommand) warnOfUnusableGames(ctx context.Context, f *farm.Farm) error {
	all, err := f.Games(ctx)
	for _, game := range all {
		if game.Fault != "" {
			c.out.log.Warn("a game's problems rest", "game", game.Name, "error", game.Fault)
		}
	}
	return err
}
