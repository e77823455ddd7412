package web

import (
	"context"
	"fmt"
	"net/http"

	"github.com/evofarm/evofarm/internal/coordinator"
)

const configPath = "/api/v1/config"

func serveSettings(mux *http.ServeMux, farm Service) {
	mux.Handle("GET "+configPath, endpoint(func(r *http.Request, _ []byte) (coordinator.Settings, error) {
		return farm.Settings(r.Context())
	}))
	mux.Handle("POST "+configPath, endpoint(func(r *http.Request, body []byte) (coordinator.Amended, error) {
		change, err := decodeStrictly[coordinator.SettingsChange](body)
		if err != nil {
			return coordinator.Amended{}, fmt.Errorf("%w: the body is not a change of settings: %w", coordinator.ErrSetting, err)
		}
		return farm.Amend(r.Context(), change)
	}))
}

// Settings is Coordinator.Settings.
func (c *Client) Settings(ctx context.Context) (coordinator.Settings, error) {
	return call[coordinator.Settings](ctx, c, http.MethodGet, configPath, nil, nil)
}

// Amend is Coordinator.Amend.
func (c *Client) Amend(ctx context.Context, change coordinator.SettingsChange) (coordinator.Amended, error) {
	return post[coordinator.Amended](ctx, c, configPath, change)
}
