package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/evofarm/evofarm/coordinator"
)

// A Client is the Service of a farm in another process.
type Client struct {
	base  *url.URL
	token string
	id    string
}

// dialTime is how long a farm has to say who it is.
const dialTime = 5 * time.Second

// Dial checks that a farm answers at a URL or HOST:PORT.
func Dial(ctx context.Context, address, token string) (*Client, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("the farm's address is not of the form http://HOST:PORT")
	}
	c := &Client{base: base, token: token}
	ctx, cancel := context.WithTimeout(ctx, dialTime)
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

// URL is the farm's address, less any password.
func (c *Client) URL() string { return c.base.Redacted() }

// ID is the farm's ID.
func (c *Client) ID() string { return c.id }

// Status is Coordinator.Status.
func (c *Client) Status(ctx context.Context) (coordinator.Status, error) {
	return call[coordinator.Status](ctx, c, http.MethodGet, statusPath, nil, nil)
}

// Add is Coordinator.Add.
func (c *Client) Add(ctx context.Context, upload coordinator.Upload) (coordinator.Added, error) {
	query := url.Values{"file": {upload.File.Name}, "game": {upload.Game}}
	return call[coordinator.Added](ctx, c, http.MethodPost, addPath, query, upload.File.Data)
}

// Remove is Coordinator.Remove.
func (c *Client) Remove(ctx context.Context, name string) error {
	_, err := call[struct{}](ctx, c, http.MethodPost, removePath, named(name), nil)
	return err
}

// Submission is Coordinator.Submission.
func (c *Client) Submission(ctx context.Context, name string) (coordinator.Submission, error) {
	return call[coordinator.Submission](ctx, c, http.MethodGet, submissionPath, named(name), nil)
}

// Judge is Coordinator.Judge.
func (c *Client) Judge(ctx context.Context, name string, submission []byte) (coordinator.Judgement, error) {
	return call[coordinator.Judgement](ctx, c, http.MethodPost, judgePath, named(name), submission)
}

// Import is Coordinator.Import.
func (c *Client) Import(ctx context.Context, name string, submission []byte) (coordinator.Judgement, error) {
	return call[coordinator.Judgement](ctx, c, http.MethodPost, importPath, named(name), submission)
}

func named(name string) url.Values { return url.Values{"name": {name}} }

func call[Reply any](ctx context.Context, c *Client, method, path string, query url.Values, body []byte) (reply Reply, err error) {
	target := c.base.JoinPath(path)
	target.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, method, target.String(), bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, fmt.Errorf("no farm answers at %s: %w", c.URL(), errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }()

	decoder := json.NewDecoder(response.Body)
	if response.StatusCode == http.StatusOK {
		if err := decoder.Decode(&reply); err != nil {
			return reply, fmt.Errorf("the reply from %s is not a farm's: %w", c.URL(), err)
		}
		return reply, nil
	}
	var refusal failure
	if decoder.Decode(&refusal) != nil || refusal.Message == "" {
		return reply, fmt.Errorf("the reply from %s is not a farm's: %s", c.URL(), response.Status)
	}
	return reply, refusal
}
