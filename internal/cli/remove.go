package cli

import (
	"context"
	"math"

	"github.com/spf13/cobra"
)

func (a *app) removeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "remove NAME...",
		Short: "Rest problems, and keep their answers",
		Long: `Remove stops the search on the named problems. Their answers stay in the farm,
and add resumes them. A name is as status shows it, or GAME/NAME.`,
		Example: `  evofarm remove contest1 contest2`,
		Args:    needs(1, math.MaxInt, "the names of problems"),
		RunE:    a.withFarm(a.remove),
	}
	a.farmFlags(command)
	return command
}

type removeReport struct {
	Farm    string   `json:"farm"`
	Removed []string `json:"removed"`
}

func (a *app) remove(ctx context.Context, c conversation, names []string) error {
	result := removeReport{Farm: c.ID(), Removed: []string{}}
	var lines []string
	for _, name := range names {
		switch err := c.Remove(ctx, name); {
		case interrupted(ctx, err):
			return err
		case err != nil:
			a.fail(err)
		default:
			result.Removed = append(result.Removed, name)
			lines = append(lines, name+" is resting; its answers are kept")
		}
	}
	return report(a, result, lines)
}
