package web

import (
	"context"
	"net/http"
	"net/url"

	"github.com/evofarm/evofarm/internal/api"
)

const suggestPath = "/api/v1/suggest"

func serveSuggestions(mux *http.ServeMux, farm Service) {
	mux.Handle("POST "+suggestPath, fileEndpoint(func(r *http.Request, body []byte) (api.Suggested, error) {
		query := r.URL.Query()
		return farm.Suggest(r.Context(), api.Suggestion{Name: nameIn(r), Part: query.Get("part"), Revision: query.Get("revision"), Answer: body})
	}))
}

// Suggest is Coordinator.Suggest.
func (c *Client) Suggest(ctx context.Context, suggestion api.Suggestion) (api.Suggested, error) {
	query := url.Values{"name": {suggestion.Name}, "part": {suggestion.Part}, "revision": {suggestion.Revision}}
	return call[api.Suggested](ctx, c, http.MethodPost, suggestPath, query, suggestion.Answer)
}
