package web

import (
	"context"
	"net/http"
	"net/url"

	"github.com/evofarm/evofarm/internal/coordinator"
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
	mux.Handle("GET "+statusPath, endpoint(func(r *http.Request, _ []byte) (coordinator.Status, error) {
		return farm.Status(r.Context())
	}))
	mux.Handle("POST "+addPath, fileEndpoint(func(r *http.Request, body []byte) (coordinator.Added, error) {
		return farm.Add(r.Context(), coordinator.Upload{File: fileIn(r, body), Game: r.URL.Query().Get("game")})
	}))
	mux.Handle("POST "+removePath, endpoint(func(r *http.Request, _ []byte) (struct{}, error) {
		return struct{}{}, farm.Remove(r.Context(), nameIn(r))
	}))
	mux.Handle("GET "+submissionPath, endpoint(func(r *http.Request, _ []byte) (coordinator.Submission, error) {
		return farm.Submission(r.Context(), nameIn(r))
	}))
	mux.Handle("GET "+answerPath, answerEndpoint(farm))
	mux.Handle("POST "+judgePath, fileEndpoint(func(r *http.Request, body []byte) (coordinator.Judgement, error) {
		return farm.Judge(r.Context(), nameIn(r), body)
	}))
	mux.Handle("POST "+importPath, fileEndpoint(func(r *http.Request, body []byte) (coordinator.Judgement, error) {
		return farm.Import(r.Context(), nameIn(r), body)
	}))
}

// Status is Coordinator.Status.
func (c *Client) Status(ctx context.Context) (coordinator.Status, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.patience, ErrSilent)
	defer cancel()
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
