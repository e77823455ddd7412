package cli

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

// A connector reaches the farm that a command's flags and config name.
type connector struct {
	out      *output
	settings *settings
}

// A reachedFarm is an open connection, and the config that led to it.
type reachedFarm struct {
	farm.Connection
	config *configs.Config
}

// addFlags gives a command the named flags for config keys, and those that choose a farm.
func (c *connector) addFlags(command *cobra.Command, own ...string) {
	c.settings.addFlags(command, append(own, "farm", "data", "token-file")...)
	c.out.jsonFlag(command)
}

// addBackupFlags is addFlags for backup and restore.
func (c *connector) addBackupFlags(command *cobra.Command) {
	c.addFlags(command, "redis", allowCommands)
	command.Flags().Lookup("redis").Usage = "`URL` of the Redis of a farm whose coordinator is not running"
}

// intent adds how the user has named the farm.
func (c *connector) intent(options farm.Options, intent farm.Intent) farm.Intent {
	intent.DataChosen = options.Config.IsGiven("data")
	intent.DataFlag = c.settings.hasFlagValue("data")
	intent.RedisFlag = c.settings.hasFlagValue("redis")
	return intent
}

// reach finds the farm that the user means, and says which it is.
func (c *connector) reach(ctx context.Context, options farm.Options, intent farm.Intent) (connection farm.Connection, err error) {
	intent = c.intent(options, intent)
	if intent.RedisFlag && c.settings.hasFlagValue("farm") {
		return connection, usagef("give either --farm, for a running farm, or --redis, for a stopped one")
	}
	connection, err = farm.Reach(ctx, options, intent)
	if err == nil {
		c.out.console.printf("farm %s, %s", connection.ID(), connection.Place)
	}
	return connection, err
}

// withFarm makes a command that talks to an existing farm.
func (c *connector) withFarm(run func(ctx context.Context, f reachedFarm, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		options, err := c.settings.loadOptions()
		if err != nil {
			return err
		}
		connection, err := c.reach(command.Context(), options, farm.Intent{})
		if errors.Is(err, farm.ErrDamaged) && command.Flags().Lookup("out") != nil {
			return errors.Join(err, c.copyMirror(options))
		}
		if err != nil {
			return err
		}
		defer c.out.closing(connection.Close)
		return run(command.Context(), reachedFarm{connection, options.Config}, args)
	}
}

// copyMirror lets pull copy the mirrored answers of a farm whose store is damaged.
func (c *connector) copyMirror(options farm.Options) error {
	copied, err := export.CopyMissing(options.MirrorFolder(), options.Config.Out)
	if copied > 0 {
		c.out.console.printf("copied %s from %s to %s", plural.Of(copied, "answer"), options.MirrorFolder(), options.Config.Out)
	}
	return err
}
