package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/user"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/spf13/cobra"
)

func newConfigSetCommand(p parts) *cobra.Command {
	return newAmendCommand(p, &cobra.Command{
		Use:   "set KEY=VALUE...",
		Short: "Change settings of the running farm",
		Long: `Set changes the search of a running farm. It works from any machine that can
reach the farm. If one value is wrong, nothing changes.

The farm stores the values, so they stay after a restart. The latest change
wins: if you later change the same key in the coordinator's config, that value
is used. A value with --match stays until you remove it with "config unset".`,
		Example: `  evofarm config set games.lifter.replicate.lambda=3
  evofarm config set paused=true --match "flood*"`,
		Args: needs(1, math.MaxInt, "KEY=VALUE"),
	}, func(change *api.SettingsChange, arg string) error {
		key, value, found := strings.Cut(arg, "=")
		if !found {
			return usagef("%s: write it as KEY=VALUE", arg)
		}
		if configs.IsLocal(key) {
			// The value may have the contest's key, so it is not even sent.
			return usagef("%s: %w", key, configs.ErrLocal)
		}
		change.Set = append(change.Set, api.KeyValue{Key: key, Value: value})
		return nil
	})
}

func newConfigUnsetCommand(p parts) *cobra.Command {
	return newAmendCommand(p, &cobra.Command{
		Use:   "unset KEY...",
		Short: "Remove values that were given with config set",
		Long: `Unset removes values that were given with "config set". The farm then uses the
values from the coordinator's own config again.`,
		Example: `  evofarm config unset games.lifter.replicate.lambda
  evofarm config unset paused --match "flood*"`,
		Args: needs(1, math.MaxInt, "keys"),
	}, func(change *api.SettingsChange, key string) error {
		change.Unset = append(change.Unset, strings.ToLower(strings.TrimSpace(key)))
		return nil
	})
}

type amendCommand struct {
	out      *output
	settings *settings
	farms    *connector
}

// newAmendCommand makes a command that sends the farm one change, made from its arguments.
func newAmendCommand(p parts, command *cobra.Command, include func(*api.SettingsChange, string) error) *cobra.Command {
	c := &amendCommand{out: p.out, settings: p.settings, farms: p.farms}
	var change api.SettingsChange
	command.Flags().SortFlags = false
	command.Flags().StringVar(&change.Match, "match", "", "only for the problems whose names match this `GLOB`, a pattern such as \"flood*\"")
	c.farms.addFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		for _, arg := range args {
			if err := include(&change, arg); err != nil {
				return err
			}
		}
		change.By = author()
		return c.amend(command.Context(), change)
	}
	return command
}

func (c *amendCommand) amend(ctx context.Context, change api.SettingsChange) error {
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	connection, err := c.farms.reach(ctx, options, farm.Intent{Running: true})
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
	c.out.warn(amended.Warnings...)
	return report(c.out, amended.ConfigStatus, configLines(amended.ConfigStatus))
}

// author is how teammates will know who changed a setting.
func author() string {
	host, _ := os.Hostname() // With no host name, the user's name is enough.
	if current, err := user.Current(); err == nil {
		return strings.TrimSuffix(current.Username+"@"+host, "@")
	}
	return host
}
