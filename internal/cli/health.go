package cli

import (
	"github.com/spf13/cobra"

	"github.com/evofarm/evofarm/internal/farm"
)

type healthCommand struct {
	out      *output
	settings *settings
}

func newHealthCommand(p parts) *cobra.Command {
	c := &healthCommand{out: p.out, settings: p.settings}
	command := &cobra.Command{
		Use:   "health [URL]",
		Short: "Check that a coordinator or worker is healthy",
		Long: `Health exits with 0 if a coordinator or worker is healthy. If not, it says why
and exits with 1. It needs no token. A worker is healthy if it is connected to
NATS. A coordinator must also be able to write to its store.

With no URL, health asks the farm that runs in --data. If none runs there, it
asks at --health-listen. If you give neither flag, it asks at the default
address.`,
		Example: `  evofarm health
  evofarm health http://` + farm.DefaultListen,
		Args: needs(0, 1, "at most one URL"),
		RunE: func(command *cobra.Command, args []string) error {
			options, err := c.settings.loadOptions()
			if err != nil {
				return err
			}
			address := ""
			if len(args) > 0 {
				address = args[0]
			}
			warnings, err := farm.CheckHealth(command.Context(), options, address)
			if err != nil {
				return err
			}
			return report(c.out, healthReport{Healthy: true, Warnings: warnings}, append([]string{"ok"}, warnings...))
		},
	}
	c.settings.addFlags(command, "farm", "data", "health-listen")
	command.Flag("health-listen").Usage = "`HOST:PORT` at which a worker or coordinator serves /healthz"
	c.out.jsonFlag(command)
	return command
}

type healthReport struct {
	Healthy  bool     `json:"healthy"`
	Warnings []string `json:"warnings,omitempty"`
}
