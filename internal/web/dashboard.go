package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
)

const (
	steerPath   = "/api/v1/steer"
	uploadPath  = "/api/v1/upload"
	weightsPath = "/api/v1/weights"
	// dashboardAuthor is who changed a setting, as the log and the listings say.
	dashboardAuthor = "dashboard"
)

// A dashboard is what the pages ask of a farm, beside a Service.
type dashboard interface {
	Overview(query api.OverviewQuery) (api.Overview, error)
	Detail(ctx context.Context, name, part string) (api.Detail, error)
	Steer(ctx context.Context, name string, steer api.Steer) (api.Steered, error)
	Receive(ctx context.Context, file games.File, name string) (api.Received, error)
	Weights() api.Weights
	ChangeWeight(ctx context.Context, change api.WeightChange) error
	Tuning(name string) (api.Tuning, error)
}

func serveDashboard(mux *http.ServeMux, farm Farm) {
	mux.Handle("GET /api/v1/overview", endpoint(func(r *http.Request, _ []byte) (api.Overview, error) {
		query, err := overviewQuery(r.URL.Query())
		if err != nil {
			return api.Overview{}, err
		}
		return farm.Overview(query)
	}))
	mux.Handle("GET /api/v1/problem", endpoint(func(r *http.Request, _ []byte) (api.Detail, error) {
		return farm.Detail(r.Context(), nameIn(r), r.URL.Query().Get("part"))
	}))
	mux.Handle("POST "+steerPath, endpoint(func(r *http.Request, _ []byte) (api.Steered, error) {
		query := r.URL.Query()
		return farm.Steer(r.Context(), nameIn(r), api.Steer{Paused: query.Get("paused"), Priority: query.Get("priority"), By: dashboardAuthor})
	}))
	mux.Handle("POST "+uploadPath, fileEndpoint(func(r *http.Request, body []byte) (api.Received, error) {
		return farm.Receive(r.Context(), fileIn(r, body), nameIn(r))
	}))
	mux.Handle("GET /api/v1/bests.zip", bestsEndpoint(farm))
	mux.Handle("GET /api/v1/tuning", endpoint(func(r *http.Request, _ []byte) (api.Tuning, error) {
		return farm.Tuning(nameIn(r))
	}))
	mux.Handle("GET "+weightsPath, endpoint(func(*http.Request, []byte) (api.Weights, error) {
		return farm.Weights(), nil
	}))
	changeWeight := endpoint(func(r *http.Request, _ []byte) (api.Weights, error) {
		query := r.URL.Query()
		err := farm.ChangeWeight(r.Context(), api.WeightChange{Key: query.Get("key"), Value: query.Get("value"), Reset: r.Method == http.MethodDelete, By: dashboardAuthor})
		return farm.Weights(), err
	})
	mux.Handle("POST "+weightsPath, changeWeight)
	mux.Handle("DELETE "+weightsPath, changeWeight)
}

func overviewQuery(values url.Values) (query api.OverviewQuery, err error) {
	query = api.OverviewQuery{Filter: values.Get("filter"), Game: values.Get("game"), State: values.Get("state")}
	query.Sort, query.Descending = strings.CutPrefix(values.Get("sort"), "-")
	if query.Offset, err = strconv.Atoi(cmp.Or(values.Get("offset"), "0")); err != nil {
		return query, fmt.Errorf("%w: offset must be a whole number", api.ErrQuery)
	}
	if query.Span, err = time.ParseDuration(cmp.Or(values.Get("span"), "0")); err != nil {
		return query, fmt.Errorf("%w: span must be a time, such as 10m", api.ErrQuery)
	}
	return query, nil
}
