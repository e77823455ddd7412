package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/regularly"
)

// httpClient follows no redirects, so the token goes only to the given address. With a fingerprint, it trusts that key alone.
func httpClient(fingerprint string) *http.Client {
	transport := &http.Transport{Proxy: proxyFor, IdleConnTimeout: time.Minute}
	if fingerprint != "" {
		transport.TLSClientConfig = access.PinnedConfig(fingerprint)
	}
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// proxyFor follows HTTP_PROXY and HTTPS_PROXY, except to this machine. The standard
// library exempts only loopback addresses.
func proxyFor(r *http.Request) (*url.URL, error) {
	proxy, err := http.ProxyFromEnvironment(r)
	if proxy != nil && IsThisMachine(r.URL.Host) {
		return nil, nil
	}
	return proxy, err
}

// whileAlive returns a context that ends if the farm stops replying. A time limit
// would be wrong, since a judge or an upload may take minutes.
func (c *Client) whileAlive(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	regularly.Do(ctx, c.timeout/3, func(ctx context.Context) {
		if err := c.ping(ctx); errors.Is(err, ErrSilent) {
			cancel(ErrSilent)
		}
	})
	return ctx, func() { cancel(nil) }
}

func (c *Client) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, c.timeout, ErrSilent)
	defer cancel()
	response, err := c.send(ctx, http.MethodGet, farmPath, nil, nil)
	if err != nil {
		return err
	}
	return response.Body.Close()
}
