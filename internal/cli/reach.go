package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/evofarm/evofarm/internal/web"
)

// farmFlags gives a command the flags of all that talk to a farm, after its own.
func (a *app) farmFlags(command *cobra.Command, own ...string) {
	a.settingFlags(command, append(own, "farm", "data", "token-file")...)
	a.jsonFlag(command)
}

// intent adds how the user has named the farm.
func (a *app) intent(options farm.Options, intent farm.Intent) farm.Intent {
	intent.DataChosen = options.Config.IsGiven("data")
	intent.DataFlag = a.flagged("data")
	intent.RedisFlag = a.flagged("redis")
	return intent
}

// flagged reports whether the command line itself gives a key a value.
func (a *app) flagged(key string) bool {
	return slices.ContainsFunc(a.settings, func(s configs.Setting) bool { return s.Key == key && s.Value != "" })
}

// reach finds the farm that the user means, and says which it is.
func (a *app) reach(ctx context.Context, options farm.Options, intent farm.Intent) (connection farm.Connection, err error) {
	intent = a.intent(options, intent)
	if intent.RedisFlag && a.flagged("farm") {
		return connection, usagef("give either --farm, for a running farm, or --redis, for a stopped one")
	}
	if connection, err = farm.Reach(ctx, options, intent); err == nil {
		a.console.printf("farm %s, %s", connection.ID(), connection.Place)
	}
	return connection, err
}

// withFarm makes a command that talks to an existing farm.
func (a *app) withFarm(talk func(ctx context.Context, c conversation, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		options, err := a.loadOptions()
		if err != nil {
			return err
		}
		connection, err := a.reach(command.Context(), options, farm.Intent{})
		if errors.Is(err, farm.ErrDamaged) && command.Flags().Lookup("out") != nil {
			return errors.Join(err, a.copyMirror(options))
		}
		if err != nil {
			return err
		}
		defer a.closing(connection.Close)
		return talk(command.Context(), conversation{connection.Service, options.Config, connection.Running}, args)
	}
}

// copyMirror is all that pull can do for a farm that does not open.
func (a *app) copyMirror(options farm.Options) error {
	copied, err := export.CopyMissing(options.MirrorFolder(), options.Config.Out)
	if copied > 0 {
		a.console.printf("copied %s from %s to %s", plural.Of(copied, "answer"), options.MirrorFolder(), options.Config.Out)
	}
	return err
}

// A conversation is a farm that has been reached, and the command's settings.
type conversation struct {
	web.Service
	config  *configs.Config
	running bool
}
