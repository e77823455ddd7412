package farm

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/evofarm/evofarm/internal/web"
)

// An Invitation is what a teammate needs to work for a farm and to pull from it.
type Invitation struct {
	URL, NATS string
	// Token is empty if the farm needs none.
	Token string
	// Warnings say why it may not work, and what to do about that.
	Warnings []string
}

// Invite asks a running farm for an invitation. The host is the one by which
// teammates know its machine, or empty to have one chosen.
func (c Connection) Invite(ctx context.Context, host string) (Invitation, error) {
	client, running := c.Service.(*web.Client)
	if !running {
		return Invitation{}, errors.New("the farm is not running, so nobody can join it; start it with coordinator")
	}
	addresses, err := client.Addresses(ctx)
	if err != nil {
		return Invitation{}, err
	}
	if len(addresses.NATS) == 0 {
		return Invitation{}, errors.New("the farm is run by solve, which takes no other workers; run it with coordinator")
	}
	invitation := invite(addresses, client.URL(), host, guessHost)
	if addresses.NeedsToken {
		invitation.Token = client.Token()
	}
	return invitation, nil
}

// invite fits a farm's addresses to a host. reached is the URL that led to the farm.
func invite(farm web.Addresses, reached, host string, guess func() string) Invitation {
	var in Invitation
	if host == "" && len(farm.Hosts) > 0 {
		host = farm.Hosts[0]
	}
	switch {
	case host != "":
	case !web.IsLoopback(reached):
		host = web.HostOf(reached)
	case !web.IsWildcard(farm.API.URL):
		host = web.HostOf(farm.API.URL)
	default:
		host = guess()
		in.warn("%s is a guess; if teammates know the farm's machine by another name or address, give it with --host", host)
	}

	if farm.API.Key == "listen" && !web.IsLoopback(reached) && web.HostOf(reached) == web.HostOf(host) {
		// It is known to work, and may lead through a proxy.
		in.URL = reached
	} else {
		in.URL = atHost(farm.API.URL, host)
		in.check("the API", farm.API)
		if err := farm.CheckHost(host); err != nil {
			in.warn("%v", err)
		}
	}

	var servers []string
	for _, door := range farm.NATS {
		// An outside server may be on another machine.
		if web.IsWildcard(door.URL) || web.IsLoopback(door.URL) || web.HostOf(door.URL) == web.HostOf(farm.API.URL) {
			servers = append(servers, atHost(door.URL, host))
		} else {
			servers = append(servers, door.URL)
			if name := web.HostOf(door.URL); door.Key == "nats" && !strings.ContainsAny(name, ".:") {
				in.warn("%q is the coordinator's name for NATS; if teammates know it by another, give its URL in the key advertise", name)
			}
		}
		in.check("NATS", door)
	}
	in.NATS = strings.Join(servers, ",")
	return in
}

func atHost(address, host string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	parsed.Host = web.WithHost(parsed.Host, host)
	return parsed.String()
}

func (in *Invitation) warn(format string, args ...any) {
	in.Warnings = append(in.Warnings, fmt.Sprintf(format, args...))
}

// check warns of a door that will not let a teammate in.
func (in *Invitation) check(server string, door web.Door) {
	if door.NeedsCredentials {
		in.warn("the URL of %s has credentials, which are left out; hand them over yourself", server)
	}
	parsed, err := url.Parse(door.URL)
	if err != nil || !web.IsLoopback(door.URL) {
		return
	}
	open := web.WithHost(parsed.Host, "0.0.0.0")
	switch door.Key {
	case "nats":
		in.warn("the coordinator reaches NATS at %s; for other machines, that server must listen beyond loopback too", parsed.Host)
	case "advertise":
		in.warn("%s is published only on %s, which other machines cannot reach; publish and advertise it on %s", server, parsed.Host, open)
	default:
		in.warn("%s listens only on %s, which other machines cannot reach; restart the coordinator with a token and --%s %s",
			server, parsed.Host, strings.ReplaceAll(door.Key, "_", "-"), open)
	}
}
