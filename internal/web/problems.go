package web

import (
	"context"
	"net/http"
	"net/url"

	"github.com/evofarm/evofarm/internal/api"
)

const (
	farmPath       = "/api/v1/farm"
	statusPath     = "/api/v1/status"
	addPath        = "/api/v1/add"
	removePath     = "/api/v1/remove"
	submissionPath = "/api/v1/submission"
	judgePath      = "/api/v1/judge"
	importPath     = "/api/v1/import"
)

type identity struct {
	Farm string `json:"farm"`
}

func serveProblems(mux *http.ServeMux, farm Farm) {
	mux.Handle("GET "+farmPath, endpoint(func(*http.Request, []byte) (identity, error) {
		return identity{farm.ID()}, nil
	}))
	mux.Handle("GET "+statusPath, endpoint(func(r *http.Request, _ []byte) (api.Status, error) {
		return farm.Status(r.Context())
	}))
	mux.Handle("POST "+addPath, fileEndpoint(func(r *http.Request, body []byte) (api.Added, error) {
		return farm.Add(r.Context(), api.Upload{File: fileIn(r, body), Game: r.URL.Query().Get("game")})
	}))
	mux.Handle("POST "+removePath, endpoint(func(r *http.Request, _ []byte) (struct{}, error) {
		return struct{}{}, farm.Remove(r.Context(), nameIn(r))
	}))
	mux.Handle("GET "+submissionPath, endpoint(func(r *http.Request, _ []byte) (api.Submission, error) {
		return farm.Submission(r.Context(), nameIn(r))
	}))
	mux.Handle("GET "+answerPath, answerEndpoint(farm))
	mux.Handle("POST "+judgePath, fileEndpoint(func(r *http.Request, body []byte) (api.Judgement, error) {
		return farm.Judge(r.Context(), nameIn(r), body)
	}))
	mux.Handle("POST "+importPath, fileEndpoint(func(r *http.Request, body []byte) (api.Judgement, error) {
		return farm.Import(r.Context(), nameIn(r), body)
	}))
}

// Status is Coordinator.Status.
func (c *Client) Status(ctx context.Context) (api.Status, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.timeout, ErrSilent)
	defer cancel()
	return call[api.Status](ctx, c, http.MethodGet, statusPath, nil, nil)
}

// Add is Coordinator.Add.
func (c *Client) Add(ctx context.Context, upload api.Upload) (api.Added, error) {
	query := url.Values{"file": {upload.File.Name}, "game": {upload.Game}}
	return call[api.Added](ctx, c, http.MethodPost, addPath, query, upload.File.Data)
}

// Remove is Coordinator.Remove.
func (c *Client) Remove(ctx context.Context, name string) error {
	_, err := call[struct{}](ctx, c, http.MethodPost, removePath, named(name), nil)
	return err
}

// Submission is Coordinator.Submission.
func (c *Client) Submission(ctx context.Context, name string) (api.Submission, error) {
	return call[api.Submission](ctx, c, http.MethodGet, submissionPath, named(name), nil)
}

// Judge is Coordinator.Judge.
func (c *Client) Judge(ctx context.Context, name string, submission []byte) (api.Judgement, error) {
	return call[api.Judgement](ctx, c, http.MethodPost, judgePath, named(name), submission)
}

// Import is Coordinator.Import.
func (c *Client) Import(ctx context.Context, name string, submission []byte) (api.Judgement, error) {
	return call[api.Judgement](ctx, c, http.MethodPost, importPath, named(name), submission)
}

func named(name string) url.Values { return url.Values{"name": {name}} }
