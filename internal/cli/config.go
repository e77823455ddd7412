package cli

import "github.com/spf13/cobra"

func (a *app) configCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "config",
		Short: "Print the settings in force",
		Long: `Config prints every setting with its help and, unless it is a default, where
its value came from. The output is itself a config file, with secrets masked.`,
		Example: `  evofarm config > farm.yaml
  evofarm config --config evobot --set evolve.bag_size=500 --json`,
		Args: noArguments,
		RunE: func(*cobra.Command, []string) error {
			options, err := a.loadOptions()
			if err != nil {
				return err
			}
			if a.asJSON {
				return options.Config.WriteJSON(a.Stdout)
			}
			return options.Config.WriteCommented(a.Stdout)
		},
	}
	a.settingFlags(command, "time", "steps", "threads", "seed", "strategy", "known", "data", "out", "farm", "listen", "redis", "nats", "nats-listen", "token-file")
	a.jsonFlag(command)
	return command
}
