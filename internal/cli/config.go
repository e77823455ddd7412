package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/user"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/spf13/cobra"
)

func (a *app) configCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "config",
		Short: "Print or change the settings in force",
		Long: `Config prints every setting with its help and, unless it is a default, where
its value came from. The output is itself a config file, with secrets masked.

If a farm is running, the settings are that farm's. Otherwise, or if any are
given here with --config or another flag, they are this command's own.`,
		Example: `  evofarm config > farm.yaml
  evofarm config --farm http://` + farm.DefaultListen + `
  evofarm config --config evobot --set evolve.bag_size=500 --json`,
		Args: needs(0, 0, "no arguments, or else set or unset"),
		RunE: func(command *cobra.Command, _ []string) error { return a.printConfig(command.Context()) },
	}
	a.settingFlags(command, "time", "steps", "threads", "seed", "strategy", "known", "data", "out", "farm", "listen", "redis", "nats", "nats-listen", "token-file")
	a.jsonFlag(command)
	command.AddCommand(a.configSetCommand(), a.configUnsetCommand())
	return command
}

// locatingKeys only say which farm is meant.
var locatingKeys = []string{"farm", "data", "token", "token_file"}

func (a *app) printConfig(ctx context.Context) error {
	options, err := a.loadOptions()
	if err != nil {
		return err
	}
	if a.configFile == "" && !slices.ContainsFunc(a.settings, func(s configs.Setting) bool { return !slices.Contains(locatingKeys, s.Key) }) {
		connection, err := a.reach(ctx, options, farm.Intent{Running: true})
		if err == nil {
			return a.printFarmConfig(ctx, connection)
		}
		if options.Config.Farm != "" {
			return err
		}
		if !errors.Is(err, farm.ErrNotRunning) {
			a.log.Warn("these are this command's own settings, not a farm's", "error", err)
		}
	}
	a.warnOfIdleKeys(api.ConfigStatus{Awaited: options.Config.Awaited})
	if a.asJSON {
		return options.Config.WriteJSON(a.Stdout)
	}
	return options.Config.WriteCommented(a.Stdout)
}

func (a *app) printFarmConfig(ctx context.Context, connection farm.Connection) error {
	settings, err := connection.Settings(ctx)
	if err != nil {
		return err
	}
	a.console.print(configTroubles(settings.Status)...)
	return report(a, settings.JSON, strings.Split(strings.TrimSuffix(settings.Commented, "\n"), "\n"))
}

func (a *app) configSetCommand() *cobra.Command {
	return a.amendingCommand(&cobra.Command{
		Use:   "set KEY=VALUE...",
		Short: "Change settings of the running farm",
		Long: `Set changes the search of a running farm, from any machine that can reach it.
If one value is wrong, none is taken.

The farm stores the values, so they outlast a restart. The latest change wins: a
value lapses when that key is next changed in the coordinator's config. One
with --match stays until it is unset.`,
		Example: `  evofarm config set games.lifter.replicate.lambda=3
  evofarm config set paused=true --match "flood*"`,
		Args: needs(1, math.MaxInt, "KEY=VALUE"),
	}, func(change *api.SettingsChange, arg string) error {
		key, value, found := strings.Cut(arg, "=")
		if !found {
			return usagef("%s: write it as KEY=VALUE", arg)
		}
		change.Set = append(change.Set, api.KeyValue{Key: key, Value: value})
		return nil
	})
}

func (a *app) configUnsetCommand() *cobra.Command {
	return a.amendingCommand(&cobra.Command{
		Use:   "unset KEY...",
		Short: "Take back values that were given with config set",
		Long:  `Unset takes back values from "config set", so that the coordinator's own config holds again.`,
		Example: `  evofarm config unset games.lifter.replicate.lambda
  evofarm config unset paused --match "flood*"`,
		Args: needs(1, math.MaxInt, "keys"),
	}, func(change *api.SettingsChange, key string) error {
		change.Unset = append(change.Unset, strings.ToLower(strings.TrimSpace(key)))
		return nil
	})
}

// amendingCommand makes a command that sends the farm one change, made from its arguments.
func (a *app) amendingCommand(command *cobra.Command, include func(*api.SettingsChange, string) error) *cobra.Command {
	var change api.SettingsChange
	command.Flags().SortFlags = false
	command.Flags().StringVar(&change.Match, "match", "", "only for the problems whose names match this `GLOB`")
	a.farmFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		for _, arg := range args {
			if err := include(&change, arg); err != nil {
				return err
			}
		}
		change.By = author()
		return a.amend(command.Context(), change)
	}
	return command
}

func (a *app) amend(ctx context.Context, change api.SettingsChange) error {
	options, err := a.loadOptions()
	if err != nil {
		return err
	}
	connection, err := a.reach(ctx, options, farm.Intent{Running: true})
	if errors.Is(err, farm.ErrNotRunning) {
		return fmt.Errorf("%w; name one with --farm, or put the value in a config file", err)
	}
	if err != nil {
		return err
	}
	amended, err := connection.Amend(ctx, change)
	if err != nil {
		return err
	}
	a.warn(amended.Warnings...)
	return report(a, amended.ConfigStatus, configLines(amended.ConfigStatus))
}

// author is how teammates will know who changed a setting.
func author() string {
	host, _ := os.Hostname() // Without it, the user's name will do.
	if current, err := user.Current(); err == nil {
		return strings.TrimSuffix(current.Username+"@"+host, "@")
	}
	return host
}
