package cli

import (
	"context"
	"math"

	"github.com/spf13/cobra"
)

type removeCommand struct {
	out   *output
	farms *connector
}

func newRemoveCommand(p parts) *cobra.Command {
	c := &removeCommand{out: p.out, farms: p.farms}
	command := &cobra.Command{
		Use:   "remove NAME...",
		Short: "Stop searching some problems, and keep their answers",
		Long: `Remove stops the search on the named problems. Their answers stay in the farm.
To search a problem again, give its file to "evofarm add". Use the names that
status shows, or GAME/NAME.`,
		Example: `  evofarm remove cistern quarry`,
		Args:    needs(1, math.MaxInt, "the names of problems"),
		RunE:    c.farms.withFarm(c.remove),
	}
	c.farms.addFlags(command)
	return command
}

type removeReport struct {
	Farm    string   `json:"farm"`
	Removed []string `json:"removed"`
}

func (c *removeCommand) remove(ctx context.Context, f reachedFarm, names []string) error {
	result := removeReport{Farm: f.ID(), Removed: []string{}}
	var lines []string
	for _, name := range names {
		switch err := f.Remove(ctx, name); {
		case interrupted(ctx, err):
			return err
		case err != nil:
			c.out.fail(err)
		default:
			result.Removed = append(result.Removed, name)
			lines = append(lines, name+" is removed from the search; its answers are kept")
		}
	}
	return report(c.out, result, lines)
}
