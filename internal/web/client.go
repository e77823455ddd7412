package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/access"
)

// A Client is the Service of a farm in another process.
type Client struct {
	base  *url.URL
	token string
	id    string
	http  *http.Client
	// pinned means TLS, even if the scheme of base is http.
	pinned bool
	// timeout is how long the farm may take to answer a request that needs no judge.
	timeout time.Duration
}

// dialTime is how long a farm may take over its first reply.
const dialTime = 5 * time.Second

// ErrSilent means that something may be listening, but does not reply.
var ErrSilent = errors.New("it does not reply in time; it may be paused, overloaded or cut off")

func newClient(address, token string) (*Client, error) {
	address, fingerprint, err := access.SplitPin(address)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("the farm's address is not of the form http://HOST:PORT")
	}
	if IsWildcard(base.Host) {
		base.Host = WithHost(base.Host, "127.0.0.1")
	}
	return &Client{base: base, token: token, http: httpClient(fingerprint), pinned: fingerprint != "", timeout: 30 * time.Second}, nil
}

// Dial checks that a farm answers at a URL or HOST:PORT, which may have a pin.
func Dial(ctx context.Context, address, token string) (*Client, error) {
	c, err := newClient(address, token)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, dialTime, ErrSilent)
	defer cancel()
	farm, err := call[identity](ctx, c, http.MethodGet, farmPath, nil, nil)
	if err == nil && farm.Farm == "" {
		err = fmt.Errorf("what answers at %s is not a farm", c.URL())
	}
	if err != nil {
		return nil, err
	}
	c.id = farm.Farm
	return c, nil
}

// URL is the farm's address, less any credentials.
func (c *Client) URL() string { return withoutCredentials(c.base) }

func withoutCredentials(address *url.URL) string {
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}

// Token is the token with which the farm was reached.
func (c *Client) Token() string { return c.token }

// ID is the farm's ID.
func (c *Client) ID() string { return c.id }

// call sends a request and decodes the reply. It waits for as long as the farm
// answers the checks of whileAlive.
func call[Reply any](ctx context.Context, c *Client, method, path string, query url.Values, body []byte) (Reply, error) {
	return callWith[Reply](ctx, c, method, path, query, bytes.NewReader(body))
}

// callWith is call for a body that is too large to hold.
func callWith[Reply any](ctx context.Context, c *Client, method, path string, query url.Values, body io.Reader) (reply Reply, err error) {
	ctx, stop := c.whileAlive(ctx)
	defer stop()
	response, err := c.send(ctx, method, path, query, body)
	if err != nil {
		return reply, err
	}
	defer func() { _ = response.Body.Close() }()
	switch err := json.NewDecoder(response.Body).Decode(&reply); {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return reply, c.unreachable(context.Cause(ctx))
	default:
		return reply, fmt.Errorf("the reply from %s is not a farm's: %w", c.URL(), err)
	}
}

// post is call with a body in JSON.
func post[Reply, Request any](ctx context.Context, c *Client, path string, request Request) (reply Reply, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	return call[Reply](ctx, c, http.MethodPost, path, nil, body)
}

// send returns a response only if the request succeeded.
func (c *Client) send(ctx context.Context, method, path string, query url.Values, body io.Reader) (*http.Response, error) {
	target := c.base.JoinPath(path)
	target.RawQuery = query.Encode()
	if c.pinned && target.Scheme == "http" {
		target.Host = net.JoinHostPort(target.Hostname(), portOf(c.URL()))
		target.Scheme = "https"
	}
	request, err := http.NewRequestWithContext(ctx, method, target.String(), body)
	if err != nil {
		return nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unreachable(cmp.Or(context.Cause(ctx), errors.Unwrap(err)))
	}
	if response.StatusCode == http.StatusOK {
		return response, nil
	}
	defer func() { _ = response.Body.Close() }()
	if elsewhere, err := response.Location(); err == nil {
		return nil, fmt.Errorf("%s redirects to %s, which is not followed; give the farm's own URL", c.URL(), withoutCredentials(elsewhere))
	}
	var refusal failure
	if json.NewDecoder(response.Body).Decode(&refusal) != nil || refusal.Message == "" {
		return nil, fmt.Errorf("the reply from %s is not a farm's: %s", c.URL(), response.Status)
	}
	return nil, refusal
}

func (c *Client) unreachable(cause error) error {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](cause); untrusted {
		return fmt.Errorf("the certificate of %s is not trusted (%w); use the whole address from evofarm invite, with its #sha256=", c.URL(), cause)
	}
	return fmt.Errorf("no farm answers at %s: %w", c.URL(), cause)
}
