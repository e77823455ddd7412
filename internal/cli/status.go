package cli

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/internal/farm"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status",
		Short: "Show a farm's problems, scores and workers",
		Long: `Status prints each problem's best score and the steps spent on it, and how many
workers are connected. With --json it also gives each problem's revision,
population, and the copies that each replication event has earned.`,
		Example: `  evofarm status
  evofarm status --farm http://` + farm.DefaultListen + ` --json`,
		Args: noArguments,
		RunE: a.withFarm(a.status),
	}
	a.farmFlags(command)
	return command
}

type statusReport struct {
	coordinator.Status
	Totals map[string]*json.Number `json:"totals"`
}

func (a *app) status(ctx context.Context, c conversation, _ []string) error {
	status, err := c.Status(ctx)
	if err != nil {
		return err
	}
	problems := standings(status.Problems)
	footer := fmt.Sprintf("%d of %s solved; %s, %s",
		problems.solved(), counted(len(problems), "problem"), counted(status.Workers, "worker"), counted(status.Threads, "thread"))
	return report(a, statusReport{status, problems.totals()}, append(problems.table(), footer))
}
