package cli

import (
	"context"
	"net/netip"
	"strings"

	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/text/pattern"
	"github.com/spf13/cobra"
)

type inviteCommand struct {
	out      *output
	settings *settings
	farms    *connector
}

func newInviteCommand(p parts) *cobra.Command {
	c := &inviteCommand{out: p.out, settings: p.settings, farms: p.farms}
	var host string
	var powerShell bool
	command := &cobra.Command{
		Use:   "invite",
		Short: "Print the commands with which a teammate joins the farm",
		Long: `Invite prints two command lines for a running farm:

  1. The first joins the farm as a worker. Its token lets a machine run jobs,
     and nothing else.
  2. The second pulls the farm's answers. It has the farm's own token, which
     allows everything. Send it only to teammates.

Both addresses name the farm's certificate, so the connections are encrypted.

Without --host, the lines use the first of these that exists: the first name in
the key hosts, the address at which invite reached the farm, the address on
which the farm listens, or a guess at this machine's address.`,
		Example: `  evofarm invite
  evofarm invite --host 192.168.1.20 --powershell`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if powerShell {
				return c.invite(command.Context(), host, powerShellLine)
			}
			return c.invite(command.Context(), host, posixLine)
		},
	}
	command.Flags().StringVar(&host, "host", "", "`NAME` or address by which teammates know the farm's machine")
	command.Flags().BoolVar(&powerShell, "powershell", false, "write the lines for PowerShell, not for a POSIX shell")
	c.farms.addFlags(command)
	return command
}

type inviteReport struct {
	Farm        string   `json:"farm"`
	URL         string   `json:"url"`
	NATS        string   `json:"nats"`
	Token       string   `json:"token"`
	WorkerToken string   `json:"worker_token"`
	Worker      string   `json:"worker"`
	Pull        string   `json:"pull"`
	Warnings    []string `json:"warnings"`
}

var hostName = pattern.Lazy(`^(\w[\w.-]*)?$`)

func (c *inviteCommand) invite(ctx context.Context, host string, line func(token, command, url string) string) error {
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil && !ip.IsUnspecified() {
		host = ip.String()
	} else if err == nil || !hostName().MatchString(host) {
		return usagef("--host takes one machine's name or address, with no scheme or port, such as 192.168.1.20; the key advertise sets other ports")
	}
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	connection, err := c.farms.reach(ctx, options, farm.Intent{})
	if err != nil {
		return err
	}
	defer c.out.closing(connection.Close)
	invitation, err := connection.Invite(ctx, host)
	if err != nil {
		return err
	}
	c.out.warn(invitation.Warnings...)
	result := inviteReport{
		Farm: connection.ID(), URL: invitation.URL, NATS: invitation.NATS, Token: invitation.Token, WorkerToken: invitation.WorkerToken,
		Worker:   line(invitation.WorkerToken, "evofarm worker --nats", invitation.NATS),
		Pull:     line(invitation.Token, "evofarm pull --farm", invitation.URL),
		Warnings: append([]string{}, invitation.Warnings...),
	}
	// Each line sets its own token, since the worker occupies its terminal. There are no
	// comments, which zsh takes for commands when they are pasted.
	return report(c.out, result, []string{result.Worker, result.Pull})
}
