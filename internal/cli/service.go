package cli

import (
	"context"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/spf13/cobra"
)

// asService makes a command that runs until it is interrupted, which is its normal end.
func asService(out *output, given *settings, serve func(ctx context.Context, options farm.Options, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		// An error in the config must have the format that a flag or variable asks for.
		out.useServiceLog(configs.Log{Format: earlyLogFormat(given)})
		config, err := given.loadConfig()
		if err != nil {
			return err
		}
		out.useServiceLog(config.Log)
		options := given.optionsWith(config)
		given.warnOfSecretsInFlags()
		ctx := command.Context()
		if err := serve(ctx, options, args); !interrupted(ctx, err) {
			return err
		}
		return nil
	}
}

func earlyLogFormat(given *settings) string {
	format := given.process.variable("EVOFARM_LOG_FORMAT")
	for _, flag := range given.flags {
		if flag.Key == "log.format" {
			format = flag.Value
		}
	}
	return format
}
