package cli

import (
	"github.com/spf13/cobra"

	"github.com/evofarm/evofarm/internal/farm"
)

type resetCommand struct {
	out      *output
	settings *settings
	farms    *connector
}

func newResetCommand(p parts) *cobra.Command {
	c := &resetCommand{out: p.out, settings: p.settings, farms: p.farms}
	command := &cobra.Command{
		Use:   "reset",
		Short: "Replace a stopped farm with a new, empty one",
		Long: `Reset replaces a stopped farm with an empty one that has a new ID. Deleting the
store is not enough, because a farm repairs its store from a copy in --data.

Reset first writes a backup into --data. "evofarm restore" can bring everything
back from it.

Folders of answers, such as solutions, do not change. Pull and solve will give
the better answers in them to the new farm. If you do not want that, move them
away.`,
		Example: `  evofarm reset
  evofarm reset --redis redis://127.0.0.1:6379`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			options, err := c.settings.loadOptions()
			if err != nil {
				return err
			}
			result, err := farm.Reset(command.Context(), options, c.farms.intent(options, farm.Intent{}))
			if err != nil {
				return err
			}
			return report(c.out, result, []string{"farm " + result.Farm + " is new and empty; farm " + result.Former + " is saved in " + result.Backup})
		},
	}
	c.settings.addFlags(command, "data", "redis", "mirror")
	c.out.jsonFlag(command)
	return command
}
