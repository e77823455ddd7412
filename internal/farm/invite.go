package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/compose"
	"github.com/evofarm/evofarm/internal/web"
)

// An Invitation is what a teammate needs to work for a farm and to pull from it.
type Invitation struct {
	// URL and NATS have pins where the servers have the farm's certificate.
	URL, NATS string
	// Token allows everything, and WorkerToken is the least with which a worker can join.
	Token, WorkerToken string
	// Warnings say why the invitation may not work, and what to do about that.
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
	isDirect := func(address string) bool { return leadsDirectly(ctx, address, client.URL(), addresses.API.Fingerprint) }
	invitation := invite(addresses, client.URL(), host, ownHost, isDirect)
	invitation.Token = client.Token()
	invitation.WorkerToken = access.WorkerToken(client.Token())
	if addresses.NATSWantsFarmToken {
		invitation.WorkerToken = client.Token()
		invitation.warn("the outside NATS server takes only the farm's own token, so the worker line allows everything; " +
			"for a token that can only work, start that server with the file that the key nats_config writes")
	}
	return invitation, nil
}

// ownHost returns this machine's first IPv4 address that others could use, or else its name.
func ownHost() string {
	networks, _ := net.InterfaceAddrs() // With no list, the name is used.
	for _, network := range networks {
		prefix, err := netip.ParsePrefix(network.String())
		if err == nil && prefix.Addr().Is4() && prefix.Addr().IsGlobalUnicast() {
			return prefix.Addr().String()
		}
	}
	name, _ := os.Hostname()
	return cmp.Or(name, "localhost")
}

// leadsDirectly tells the farm's own port, published or not, from an HTTP proxy,
// which cannot show the farm's certificate. It contacts no further machine.
func leadsDirectly(ctx context.Context, address, reached, fingerprint string) bool {
	if address == reached || web.IsThisMachine(address) {
		err := web.CheckPin(ctx, address, fingerprint)
		// A published port may not be open inside a container.
		if failed, isNetwork := errors.AsType[*net.OpError](err); !isNetwork || failed.Op != "dial" {
			return err == nil
		}
	}
	return looksDirect(address)
}

// looksDirect reports whether a URL is http://HOST:PORT and no more.
func looksDirect(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Scheme == "http" && parsed.Port() != "" && strings.Trim(parsed.Path, "/") == ""
}

// invite fits a farm's addresses to a host. reached is the URL that led to the farm.
func invite(farm web.Addresses, reached, host string, guess func() string, isDirect func(url string) bool) Invitation {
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

	direct := farm.API.Key == "listen"
	if direct && !web.IsLoopback(reached) && web.HostOf(reached) == web.HostOf(host) {
		// The URL that reached the farm is known to work, and may lead through a proxy.
		in.URL = reached
		direct = false
	} else {
		in.URL = atHost(farm.API.URL, host)
		in.check("the API", farm.API, farm.Compose)
		if err := farm.CheckHost(host); err != nil {
			in.warn("pull will work, but not the dashboard: %v", err)
		}
	}
	if farm.API.Fingerprint != "" && (direct || isDirect(in.URL)) {
		in.URL = encrypted(in.URL, "https", farm.API.Fingerprint)
	} else if strings.HasPrefix(in.URL, "http://") && !web.IsLoopback(in.URL) {
		in.warn("%s is not encrypted, so others on the network can read the token; use a proxy with HTTPS, or the farm's own port", in.URL)
	}

	var servers []string
	for _, addr := range farm.NATS {
		server := addr.URL
		// An outside server may be on another machine.
		if web.IsWildcard(addr.URL) || web.IsLoopback(addr.URL) || web.HostOf(addr.URL) == web.HostOf(farm.API.URL) {
			server = atHost(addr.URL, host)
		} else if name := web.HostOf(addr.URL); addr.Key == "nats" && !strings.ContainsAny(name, ".:") {
			in.warn("%q is the coordinator's name for NATS; if teammates know it by another, give its URL in the key advertise", name)
		}
		if addr.Fingerprint != "" {
			server = encrypted(server, "tls", addr.Fingerprint)
		}
		servers = append(servers, server)
		in.check("NATS", addr, farm.Compose)
	}
	in.NATS = strings.Join(servers, ",")
	if slices.ContainsFunc(servers, isPlainNATS) {
		in.warn("the outside NATS server is reached without encryption; start it with the file that the key nats_config writes, or give it a certificate of your own")
	}
	return in
}

func isPlainNATS(address string) bool {
	return (strings.HasPrefix(address, "nats://") || strings.HasPrefix(address, "ws://")) && !web.IsLoopback(address)
}

func encrypted(address, scheme, fingerprint string) string {
	_, rest, _ := strings.Cut(address, "://")
	return access.WithPin(scheme+"://"+rest, fingerprint)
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

// check warns of an address that a teammate cannot use.
func (in *Invitation) check(server string, addr web.Address, underCompose bool) {
	if addr.NeedsCredentials {
		in.warn("the URL of %s has credentials, which are left out; hand them over yourself", server)
	}
	parsed, err := url.Parse(addr.URL)
	if err != nil || !web.IsLoopback(addr.URL) {
		return
	}
	open := web.WithHost(parsed.Host, "0.0.0.0")
	switch addr.Key {
	case "nats":
		in.warn("the coordinator reaches NATS at %s; for other machines, that server must listen beyond loopback too", parsed.Host)
	case "advertise":
		cure := "publish and advertise it on " + open
		if underCompose {
			cure = compose.Set("BIND_ADDRESS=0.0.0.0")
		}
		in.warn("%s is published only on %s, which other machines cannot reach; %s", server, parsed.Host, cure)
	default:
		in.warn("%s listens only on %s, which other machines cannot reach; restart the coordinator with --%s %s",
			server, parsed.Host, strings.ReplaceAll(addr.Key, "_", "-"), open)
	}
}
