package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// GameService is the part of a Service that manages games and solvers.
type GameService interface {
	Games(ctx context.Context) ([]api.GameStatus, error)
	Lacks(ctx context.Context, hashes []string) ([]string, error)
	Push(ctx context.Context, push api.Push) (api.Pushed, error)
	Revoke(ctx context.Context, revocation api.Revocation) (api.Revoked, error)
}

const (
	gamesPath  = "/api/v1/games"
	lacksPath  = "/api/v1/games/lacks"
	pushPath   = "/api/v1/games/push"
	revokePath = "/api/v1/revoke"
)

// pushFormat is CBOR, as JSON would make a package a third larger.
var pushFormat = codec.Format{Name: "push", Version: 1}

const (
	// maxPushSize leaves room for the manifest.
	maxPushSize = plugin.LargestPackage + 16<<20
	// maxHashListSize is ample for a package's files.
	maxHashListSize = 1 << 20
)

// Lists are wrapped in objects, so that fields can be added later.
type (
	gameList struct {
		Games []api.GameStatus `json:"games"`
	}
	hashList struct {
		Hashes []string `json:"hashes"`
	}
)

func serveGames(mux *http.ServeMux, farm GameService) {
	mux.Handle("GET "+gamesPath, endpoint(func(r *http.Request, _ []byte) (gameList, error) {
		all, err := farm.Games(r.Context())
		return gameList{all}, err
	}))
	mux.Handle("POST "+lacksPath, bounded(maxHashListSize, func(r *http.Request, body []byte) (hashList, error) {
		var asked hashList
		if err := json.Unmarshal(body, &asked); err != nil {
			return hashList{}, fmt.Errorf(`%w: the body is not {"hashes": [...]}: %w`, api.ErrQuery, err)
		}
		lacking, err := farm.Lacks(r.Context(), asked.Hashes)
		return hashList{append([]string{}, lacking...)}, err
	}))
	mux.Handle("POST "+pushPath, uploadEndpoint(maxPushSize, func(r *http.Request, body []byte) (api.Pushed, error) {
		push, err := codec.Decode[api.Push](pushFormat, body)
		if err != nil {
			return api.Pushed{}, problemfile.Unusable(uploadName, err)
		}
		return farm.Push(r.Context(), push)
	}))
	mux.Handle("POST "+revokePath, endpoint(func(r *http.Request, body []byte) (api.Revoked, error) {
		revocation, err := decodeStrictly[api.Revocation](body)
		if err != nil {
			return api.Revoked{}, fmt.Errorf("%w: the body is not a revocation: %w", api.ErrRevocation, err)
		}
		return farm.Revoke(r.Context(), revocation)
	}))
}

// Games is Coordinator.Games.
func (c *Client) Games(ctx context.Context) ([]api.GameStatus, error) {
	list, err := call[gameList](ctx, c, http.MethodGet, gamesPath, nil, nil)
	return list.Games, err
}

// Lacks is Coordinator.Lacks.
func (c *Client) Lacks(ctx context.Context, hashes []string) ([]string, error) {
	lacking, err := post[hashList](ctx, c, lacksPath, hashList{hashes})
	return lacking.Hashes, err
}

// Push is Coordinator.Push.
func (c *Client) Push(ctx context.Context, push api.Push) (api.Pushed, error) {
	return call[api.Pushed](ctx, c, http.MethodPost, pushPath, nil, codec.Encode(pushFormat, push))
}

// Revoke is Coordinator.Revoke.
func (c *Client) Revoke(ctx context.Context, revocation api.Revocation) (api.Revoked, error) {
	return post[api.Revoked](ctx, c, revokePath, revocation)
}
