package cli

import "github.com/spf13/cobra"

func newGameCommand(p parts) *cobra.Command {
	command := &cobra.Command{
		Use:   "game",
		Short: "Check a game or solvers of your own, and give them to a farm",
		Long: `A package is a folder with a game.yaml, which names a game's rules, solvers for
it, or both. "evofarm new" writes one to start from.`,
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
