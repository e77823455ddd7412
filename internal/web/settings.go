package web

import (
	"context"
	"fmt"
	"net/http"

	"github.com/evofarm/evofarm/internal/api"
)

const configPath = "/api/v1/config"

func serveSettings(mux *http.ServeMux, farm Service) {
	mux.Handle("GET "+configPath, endpoint(func(r *http.Request, _ []byte) (api.Settings, error) {
		return farm.Settings(r.Context())
	}))
	mux.Handle("POST "+configPath, endpoint(func(r *http.Request, body []byte) (api.Amended, error) {
		change, err := decodeStrictly[api.SettingsChange](body)
		if err != nil {
			return api.Amended{}, fmt.Errorf("%w: the body is not a change of settings: %w", api.ErrSetting, err)
		}
		return farm.Amend(r.Context(), change)
	}))
}

// Settings is Coordinator.Settings.
func (c *Client) Settings(ctx context.Context) (api.Settings, error) {
	return call[api.Settings](ctx, c, http.MethodGet, configPath, nil, nil)
}

// Amend is Coordinator.Amend.
func (c *Client) Amend(ctx context.Context, change api.SettingsChange) (api.Amended, error) {
	return post[api.Amended](ctx, c, configPath, change)
}
