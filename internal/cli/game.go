package cli

import "github.com/spf13/cobra"

func newGameCommand(p parts) *cobra.Command {
	command := &cobra.Command{
		Use:   "game",
		Short: "Check your own game or solvers, and send them to a farm",
		Long: `These commands work on a package: a folder with a game.yaml. That file names the
rules of a game, or solvers for a game, or both. A solver is your own program
that finds answers. "evofarm new" writes a package that you can start from.`,
		Example: `  evofarm game check mygame
  evofarm game push mygame
  evofarm game list`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newGameCheckCommand(p), newGamePushCommand(p), newGameListCommand(p))
	for _, each := range command.Commands() {
		each.Flags().SortFlags = false
	}
	return command
}
