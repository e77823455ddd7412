package web

import (
	"context"
	"net/http"
	"net/url"
	"strings"
)

const addressesPath = "/api/v1/addresses"

// Addresses say where and how teammates reach a farm. They hold no secret.
type Addresses struct {
	API Door `json:"api"`
	// NATS is empty if the farm takes no workers.
	NATS []Door `json:"nats"`
	// Hosts is the farm's key of that name, and Names are all those, beside
	// localhost, to which its API answers.
	Hosts      []string `json:"hosts"`
	Names      []string `json:"names"`
	NeedsToken bool     `json:"needs_token"`
}

// CheckHost returns the error that the farm would give a request for a host.
func (a Addresses) CheckHost(host string) error { return hostRule{a.Names, a.NeedsToken}.check(host) }

// A Door is one address of a farm.
type Door struct {
	// URL may have a wildcard for its host.
	URL string `json:"url"`
	// Key is the config key that decides it.
	Key string `json:"key"`
	// NeedsCredentials is set if some were left out of URL.
	NeedsCredentials bool `json:"needs_credentials,omitempty"`
}

// Doors reads a key's URLs, with commas between. The scheme is for those that have none.
func Doors(key, scheme, urls string) (doors []Door) {
	for address := range strings.SplitSeq(urls, ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = scheme + "://" + address
		}
		if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
			doors = append(doors, Door{withoutCredentials(parsed), key, parsed.User != nil || parsed.RawQuery != ""})
		}
	}
	return doors
}

func addressesEndpoint(site Site) http.Handler {
	reply := Addresses{API: site.API, NATS: append([]Door{}, site.NATS...), Hosts: []string{}, Names: site.names(), NeedsToken: site.Token != ""}
	for _, address := range site.Hosts {
		if host := HostOf(address); host != "" {
			reply.Hosts = append(reply.Hosts, host)
		}
	}
	return endpoint(func(*http.Request, []byte) (Addresses, error) { return reply, nil })
}

// Addresses asks the farm where teammates reach it.
func (c *Client) Addresses(ctx context.Context) (Addresses, error) {
	return call[Addresses](ctx, c, http.MethodGet, addressesPath, nil, nil)
}
