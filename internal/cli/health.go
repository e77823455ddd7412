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
		Long: `Health exits with 0 if a coordinator or worker is healthy, and otherwise says why
not and exits with 1. It needs no token. A coordinator is healthy if it can store
and is linked to NATS, and a worker if it is linked to NATS.

With no URL it asks the farm that runs on --data. If there is none, it asks the
one at --health-listen or, unless --data is given, the default address.`,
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
