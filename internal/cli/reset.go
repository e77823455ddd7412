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
		Short: "Start afresh with a new, empty farm",
		Long: `Reset replaces a stopped farm by an empty one with a new ID. Deleting the store
does not do that, because a farm repairs its store from its private copy.

It first writes a backup into --data, from which restore brings everything back.
Answer folders such as solutions stay as they are, and pull and solve give their
better files to the new farm. Move them away if you do not want that.`,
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
