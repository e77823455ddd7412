package web

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// HostOf returns the host of a HOST, HOST:PORT or URL, in the one spelling by
// which hosts are compared.
func HostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		address = parsed.Host
	}
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

// WithHost replaces the host of a HOST or HOST:PORT, and writes it as in a URL.
func WithHost(address, host string) string {
	_, port, _ := net.SplitHostPort(address) // It may have none.
	return strings.TrimSuffix(net.JoinHostPort(host, port), ":")
}

// ipOf is not valid if the host is a name.
func ipOf(address string) netip.Addr {
	ip, _ := netip.ParseAddr(HostOf(address))
	return ip.Unmap()
}

// IsLoopback reports whether an address can be reached only from this machine.
func IsLoopback(address string) bool {
	return HostOf(address) == "localhost" || ipOf(address).IsLoopback()
}

// IsWildcard reports whether an address stands for all of a machine's.
func IsWildcard(address string) bool { return HostOf(address) == "" || ipOf(address).IsUnspecified() }

// LeadsTo reports whether a URL or HOST:PORT may lead to a listener on this machine.
func LeadsTo(address, listener string) bool {
	if listener == "" || portOf(address) != portOf(listener) {
		return false
	}
	if IsWildcard(address) {
		return true
	}
	otherIP := ipOf(address).IsValid() && !IsWildcard(listener) && ipOf(address) != ipOf(listener)
	return !otherIP && IsThisMachine(address)
}

// portOf returns the port of a HOST:PORT or URL, or else that of the URL's scheme.
func portOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		usual := map[string]string{"http": "80", "https": "443", "nats": "4222", "tls": "4222"}
		return cmp.Or(parsed.Port(), usual[parsed.Scheme])
	}
	_, port, _ := net.SplitHostPort(address) // It may have none.
	return port
}

// machineNames has this machine's name in full, in short, and as mDNS gives it.
func machineNames() []string {
	name, err := os.Hostname()
	if err != nil {
		return nil
	}
	short, _, _ := strings.Cut(HostOf(name), ".")
	return []string{HostOf(name), short, short + ".local"}
}

// IsThisMachine reports whether an address has one of this machine's names or IP addresses.
func IsThisMachine(address string) bool {
	if IsLoopback(address) || slices.Contains(machineNames(), HostOf(address)) {
		return true
	}
	own, _ := net.InterfaceAddrs() // With no list, it has no other address.
	return slices.ContainsFunc(own, func(network net.Addr) bool {
		prefix, err := netip.ParsePrefix(network.String())
		return err == nil && prefix.Addr() == ipOf(address)
	})
}
