package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/evofarm/evofarm/internal/access"
)

const addressesPath = "/api/v1/addresses"

// Addresses say where and how teammates reach a farm. They hold no secret.
type Addresses struct {
	API Address `json:"api"`
	// NATS is empty if the farm takes no workers.
	NATS []Address `json:"nats"`
	// Hosts is the value of the config key hosts. Names are all the host names,
	// beside localhost, to which the API answers without a token.
	Hosts      []string `json:"hosts"`
	Names      []string `json:"names"`
	NeedsToken bool     `json:"needs_token"`
	// NATSWantsFarmToken marks an outside server that takes the farm's token, and so no worker token.
	NATSWantsFarmToken bool `json:"nats_wants_farm_token,omitempty"`
	// Compose means that docker-compose.yml publishes the addresses.
	Compose bool `json:"compose,omitempty"`
}

// CheckHost returns the error that the farm would give a browser that names a host.
func (a Addresses) CheckHost(host string) error { return hostRule{a.Names}.check(host) }

// An Address is one address of a farm.
type Address struct {
	// URL may have a wildcard for its host.
	URL string `json:"url"`
	// Key is the config key that sets the address.
	Key string `json:"key"`
	// NeedsCredentials is set if credentials were left out of URL.
	NeedsCredentials bool `json:"needs_credentials,omitempty"`
	// Fingerprint is that of the farm's certificate, if the server behind URL has it.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// ParseAddresses reads a key's URLs, with commas between. A URL with no scheme gets the given one.
func ParseAddresses(key, scheme, urls string) (addresses []Address) {
	for address := range strings.SplitSeq(urls, ",") {
		address = strings.TrimSpace(address)
		if !strings.Contains(address, "://") {
			address = scheme + "://" + address
		}
		if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
			addresses = append(addresses, Address{URL: withoutCredentials(parsed), Key: key, NeedsCredentials: parsed.User != nil || parsed.RawQuery != ""})
		}
	}
	return addresses
}

func addressesEndpoint(site Site) http.Handler {
	reply := Addresses{API: site.API, NATS: append([]Address{}, site.NATS...), Hosts: []string{}, Names: site.names(), NeedsToken: site.Token != ""}
	reply.Compose = site.ComposeTokenCommand != ""
	for _, address := range site.Hosts {
		if host := HostOf(address); host != "" {
			reply.Hosts = append(reply.Hosts, host)
		}
	}
	return endpoint(func(*http.Request, []byte) (Addresses, error) {
		current := reply
		current.NATSWantsFarmToken = site.NATSWantsFarmToken != nil && site.NATSWantsFarmToken()
		return current, nil
	})
}

// Addresses asks the farm where teammates reach it.
func (c *Client) Addresses(ctx context.Context) (Addresses, error) {
	return call[Addresses](ctx, c, http.MethodGet, addressesPath, nil, nil)
}

// CheckPin returns nil if the server at a URL has the key of a fingerprint. It sends no token.
func CheckPin(ctx context.Context, address, fingerprint string) error {
	c, err := newClient(access.WithPin(address, fingerprint), "")
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, dialTime, ErrSilent)
	defer cancel()
	_, err = call[session](ctx, c, http.MethodGet, sessionPath, nil, nil)
	if errors.Is(err, errForeignHost) {
		return nil // The refusal came over the pinned connection.
	}
	return err
}
