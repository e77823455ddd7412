package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/evofarm/evofarm/internal/api"
)

// SolverService is the part of a Service that runs outside solvers, and tells how they have done.
type SolverService interface {
	Runs(ctx context.Context, query api.RunQuery) ([]api.Run, error)
	Builds(ctx context.Context) ([]api.BuildTable, error)
	Parameters(ctx context.Context) ([]api.SolverParameters, error)
	RunSolver(ctx context.Context, request api.RunRequest) (api.Ran, error)
}

const (
	runsPath       = "/api/v1/runs"
	runPath        = "/api/v1/run"
	buildsPath     = "/api/v1/builds"
	parametersPath = "/api/v1/parameters"
)

type (
	runList struct {
		Runs []api.Run `json:"runs"`
	}
	buildTableList struct {
		Games []api.BuildTable `json:"games"`
	}
	parameterList struct {
		Solvers []api.SolverParameters `json:"solvers"`
	}
)

func serveSolvers(mux *http.ServeMux, farm SolverService) {
	mux.Handle("GET "+runsPath, endpoint(func(r *http.Request, _ []byte) (list runList, err error) {
		values := r.URL.Query()
		id, idErr := strconv.ParseUint(cmp.Or(values.Get("id"), "0"), 10, 63)
		limit, limitErr := strconv.ParseUint(cmp.Or(values.Get("limit"), "0"), 10, 31)
		if idErr != nil || limitErr != nil {
			return list, fmt.Errorf("%w: id and limit must be whole numbers", api.ErrQuery)
		}
		list.Runs, err = farm.Runs(r.Context(), api.RunQuery{ID: int64(id), Name: nameIn(r), Solver: values.Get("solver"), Limit: int(limit)})
		return list, err
	}))
	mux.Handle("GET "+buildsPath, endpoint(func(r *http.Request, _ []byte) (buildTableList, error) {
		tables, err := farm.Builds(r.Context())
		return buildTableList{tables}, err
	}))
	mux.Handle("GET "+parametersPath, endpoint(func(r *http.Request, _ []byte) (parameterList, error) {
		all, err := farm.Parameters(r.Context())
		return parameterList{all}, err
	}))
	mux.Handle("POST "+runPath, fileEndpoint(func(r *http.Request, body []byte) (api.Ran, error) {
		request, err := decodeStrictly[api.RunRequest](body)
		if err != nil {
			return api.Ran{}, fmt.Errorf("%w: the body is not a request for a run: %w", api.ErrRun, err)
		}
		return farm.RunSolver(r.Context(), request)
	}))
}

// Runs is Coordinator.Runs.
func (c *Client) Runs(ctx context.Context, query api.RunQuery) ([]api.Run, error) {
	values := url.Values{"id": {fmt.Sprint(query.ID)}, "name": {query.Name}, "solver": {query.Solver}, "limit": {fmt.Sprint(query.Limit)}}
	list, err := call[runList](ctx, c, http.MethodGet, runsPath, values, nil)
	return list.Runs, err
}

// Builds is Coordinator.Builds.
func (c *Client) Builds(ctx context.Context) ([]api.BuildTable, error) {
	list, err := call[buildTableList](ctx, c, http.MethodGet, buildsPath, nil, nil)
	return list.Games, err
}

// Parameters is Coordinator.Parameters.
func (c *Client) Parameters(ctx context.Context) ([]api.SolverParameters, error) {
	list, err := call[parameterList](ctx, c, http.MethodGet, parametersPath, nil, nil)
	return list.Solvers, err
}

// RunSolver is Coordinator.RunSolver.
func (c *Client) RunSolver(ctx context.Context, request api.RunRequest) (api.Ran, error) {
	return post[api.Ran](ctx, c, runPath, request)
}
