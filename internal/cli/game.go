package cli

import "github.com/spf13/cobra"

func (a *app) gameCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "game",
		Short:   "Work with a game or solvers of your own",
		Example: `  evofarm game check mygame`,
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.gameCheckCommand())
	return command
}
