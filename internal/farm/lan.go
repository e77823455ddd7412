package farm

import (
	"cmp"
	"net"
	"net/netip"
	"os"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

// A networkAddress is one address of one of this machine's interfaces.
type networkAddress struct {
	device string
	ip     netip.Addr
}

// guessHost returns the address by which the local network most likely knows
// this machine, or else its name. It sends nothing.
func guessHost() string {
	var own []networkAddress
	devices, _ := net.Interfaces() // With no list, the name must do.
	for _, device := range devices {
		networks, err := device.Addrs()
		if err != nil || device.Flags&net.FlagRunning == 0 {
			continue
		}
		for _, network := range networks {
			if prefix, err := netip.ParsePrefix(network.String()); err == nil {
				own = append(own, networkAddress{device.Name, prefix.Addr()})
			}
		}
	}
	name, _ := os.Hostname()
	return cmp.Or(likeliest(own), name, "localhost")
}

var (
	// innerDevice leads only to a machine's own containers and guests.
	innerDevice  = pattern.Lazy(`(?i)^(docker|br-|veth|virbr|vmnet|vboxnet|lx[cd]br|podman|cni|bridge)`)
	tunnelDevice = pattern.Lazy(`(?i)^(u?tun|tap|wg|tailscale|zt|ppp)`)
)

// likeliest prefers a real network to a tunnel, then IPv4, then a private
// address. It is empty if no other machine could use any of them.
func likeliest(own []networkAddress) (host string) {
	highest := -1
	for _, address := range own {
		if !address.ip.IsGlobalUnicast() || innerDevice().MatchString(address.device) {
			continue
		}
		rank := 0
		for _, merit := range []bool{!tunnelDevice().MatchString(address.device), address.ip.Is4(), address.ip.IsPrivate()} {
			rank *= 2
			if merit {
				rank++
			}
		}
		if rank > highest {
			host = address.ip.String()
			highest = rank
		}
	}
	return host
}
