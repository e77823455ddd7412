package cli

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/worker"
	"github.com/spf13/cobra"
)

type workerCommand struct {
	out        *output
	settings   *settings
	mustFinish *atomic.Bool
}

func newWorkerCommand(p parts) *cobra.Command {
	c := &workerCommand{out: p.out, settings: p.settings, mustFinish: p.mustFinish}
	command := &cobra.Command{
		Use:   "worker --nats URL",
		Short: "Lend this machine's cores to a farm",
		Long: `Worker runs a farm's jobs until it is interrupted. It needs no problem files
and no config: both come with the jobs. It waits for a farm that is away, and
keeps each best in --data, also in case the farm should lose it. It also waits
for a --token-file that does not exist yet.`,
		Example: `  evofarm worker --nats nats://` + farm.DefaultNATSListen + ` --threads 4`,
		Args:    noArguments,
		RunE: asService(c.out, c.settings, func(ctx context.Context, options farm.Options, _ []string) error {
			c.mustFinish.Store(true)
			err := farm.Work(ctx, options)
			if errors.Is(err, worker.ErrStuck) && ctx.Err() == nil {
				c.out.log.Warn("restarting, to get a core back", "error", err)
				return errors.Join(err, restart())
			}
			return err
		}),
	}
	c.settings.addFlags(command, "nats", "threads", "data", "token-file", "health-listen", allowCommands)
	return command
}
