package web

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/evofarm/evofarm/internal/coordinator"
)

const configPath = "/api/v1/config"

func settingsEndpoint(farm Service) http.Handler {
	return endpoint(func(r *http.Request, _ []byte) (coordinator.Settings, error) { return farm.Settings(r.Context()) })
}

func amendEndpoint(farm Service) http.Handler {
	return endpoint(func(r *http.Request, body []byte) (coordinator.Amended, error) {
		var change coordinator.SettingsChange
		decoder := json.NewDecoder(bytes.NewReader(body))
		// A misspelt match would change every problem.
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&change); err != nil {
			return coordinator.Amended{}, fmt.Errorf("%w: the body is not a change of settings: %w", coordinator.ErrSetting, err)
		}
		return farm.Amend(r.Context(), change)
	})
}

// Settings is Coordinator.Settings.
func (c *Client) Settings(ctx context.Context) (coordinator.Settings, error) {
	return call[coordinator.Settings](ctx, c, http.MethodGet, configPath, nil, nil)
}

// Amend is Coordinator.Amend.
func (c *Client) Amend(ctx context.Context, change coordinator.SettingsChange) (coordinator.Amended, error) {
	body, err := json.Marshal(change)
	if err != nil {
		return coordinator.Amended{}, err
	}
	return call[coordinator.Amended](ctx, c, http.MethodPost, configPath, nil, body)
}
