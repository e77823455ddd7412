package cli

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/text/printable"
	"github.com/spf13/cobra"
)

type configCommand struct {
	process  Process
	out      *output
	settings *settings
	farms    *connector
}

func newConfigCommand(p parts) *cobra.Command {
	c := &configCommand{process: p.process, out: p.out, settings: p.settings, farms: p.farms}
	command := &cobra.Command{
		Use:   "config",
		Short: "Print or change the settings",
		Long: `Config prints every setting with its help. If a value is not the default, it
says where the value came from. You can save the output and use it as a config
file. Secrets are hidden.

If a farm is running, config prints the settings of that farm. If no farm is
running, or if you give --config or another setting, it prints its own settings.`,
		Example: `  evofarm config > mine.yaml
  evofarm config --farm http://` + farm.DefaultListen + `
  evofarm config --config evobot --set evolve.bag_size=500 --json`,
		Args: needs(0, 0, "no arguments, or the subcommand set or unset"),
		RunE: func(command *cobra.Command, _ []string) error { return c.printConfig(command.Context()) },
	}
	c.settings.addFlags(command, "time", "steps", "threads", "seed", "strategy", "known", "data", "out", "farm", "listen", "redis", "nats", "nats-listen", "token-file")
	c.out.jsonFlag(command)
	command.AddCommand(newConfigSetCommand(p), newConfigUnsetCommand(p))
	return command
}

// locatingKeys only say which farm is meant.
var locatingKeys = []string{"farm", "data", "token", "token_file"}

func (c *configCommand) printConfig(ctx context.Context) error {
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	if c.settings.configFile == "" && !slices.ContainsFunc(c.settings.flags, func(s configs.Setting) bool { return !slices.Contains(locatingKeys, s.Key) }) {
		connection, err := c.farms.reach(ctx, options, farm.Intent{Running: true})
		if err == nil {
			return c.printFarmConfig(ctx, connection, options.Config)
		}
		if options.Config.Farm != "" {
			return err
		}
		if !errors.Is(err, farm.ErrNotRunning) {
			c.out.log.Warn("these are this command's own settings, not a farm's", "error", err)
		}
	}
	warnOfUnusedKeys(c.out, api.ConfigStatus{Awaited: options.Config.Awaited})
	if c.out.asJSON {
		return options.Config.WriteJSON(c.process.Stdout)
	}
	return options.Config.WriteCommented(c.process.Stdout)
}

func (c *configCommand) printFarmConfig(ctx context.Context, connection farm.Connection, own *configs.Config) error {
	settings, err := connection.Settings(ctx)
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(settings.Commented, "\n"), "\n")
	for i, line := range lines {
		lines[i] = printable.Text(line)
	}
	// The output is often saved as a config file, from which submit would run a command.
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(settings.JSON, &fields) // What is no object has no settings.
	if slices.ContainsFunc([][]byte{[]byte(strings.Join(lines, "\n")), settings.JSON, fields["settings"]}, own.HasLocalKey) {
		return errors.New("the farm's settings have keys of submit, which a farm must never send; check that it is your farm")
	}
	c.out.console.print(configWarnings(settings.Status)...)
	return report(c.out, settings.JSON, lines)
}
