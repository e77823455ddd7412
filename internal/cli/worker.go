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
		Short: "Run a farm's jobs on this machine",
		Long: `A worker runs a farm's jobs until you stop it. It needs no problem files and no
config, because both come with the jobs. "evofarm invite" prints the command
line for another machine.

If the farm cannot be reached, the worker waits for it. It also waits for a
--token-file that does not exist yet. It keeps its best answers in --data, so
the farm can get them back if it loses them.`,
		Example: `  evofarm worker --nats nats://` + farm.DefaultNATSListen + ` --threads 4`,
		Args:    noArguments,
		RunE: asService(c.out, c.settings, func(ctx context.Context, options farm.Options, _ []string) error {
			c.mustFinish.Store(true)
			err := farm.Work(ctx, options)
			if errors.Is(err, worker.ErrStuck) && ctx.Err() == nil {
				c.out.log.Warn("restarting, because a stuck job blocks a core", "error", err)
				return errors.Join(err, restart())
			}
			return err
		}),
	}
	c.settings.addFlags(command, "nats", "threads", "data", "token-file", "health-listen", allowCommands)
	return command
}
