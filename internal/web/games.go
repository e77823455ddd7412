package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/coordinator"
	"github.com/evofarm/evofarm/internal/plugin"
)

// Library is the part of a Service that manages games and solvers.
type Library interface {
	Games(ctx context.Context) ([]coordinator.GameStatus, error)
	Lacks(ctx context.Context, hashes []string) ([]string, error)
	Push(ctx context.Context, push coordinator.Push) (coordinator.Pushed, error)
	Revoke(ctx context.Context, revocation coordinator.Revocation) (coordinator.Revoked, error)
}

const (
	gamesPath       = "/api/v1/games"
	lacksPath       = "/api/v1/games/lacks"
	pushPath        = "/api/v1/games/push"
	revokePath      = "/api/v1/revoke"
	restoreGamePath = "/api/v1/restore/game"
)

// pushFormat is CBOR, as JSON would make a package a third larger.
var pushFormat = codec.Format{Name: "push", Version: 1}

const (
	// largestPush leaves room for the manifest, and for a backup's revocations.
	largestPush = plugin.LargestPackage + 16<<20
	// largestHashList is ample for a package's files.
	largestHashList = 1 << 20
)

func routeGames(mux *http.ServeMux, farm Service) {
	mux.Handle("GET "+gamesPath, endpoint(func(r *http.Request, _ []byte) ([]coordinator.GameStatus, error) {
		return farm.Games(r.Context())
	}))
	mux.Handle("POST "+lacksPath, bounded(largestHashList, func(r *http.Request, body []byte) ([]string, error) {
		var hashes []string
		if err := json.Unmarshal(body, &hashes); err != nil {
			return nil, fmt.Errorf("%w: the body is not a list of hashes: %w", coordinator.ErrQuery, err)
		}
		return farm.Lacks(r.Context(), hashes)
	}))
	mux.Handle("POST "+pushPath, uploadEndpoint(largestPush, func(r *http.Request, body []byte) (coordinator.Pushed, error) {
		push, err := codec.Decode[coordinator.Push](pushFormat, body)
		if err != nil {
			return coordinator.Pushed{}, catalogue.Unusable(uploadName, err)
		}
		return farm.Push(r.Context(), push)
	}))
	mux.Handle("POST "+revokePath, endpoint(func(r *http.Request, body []byte) (coordinator.Revoked, error) {
		var revocation coordinator.Revocation
		decoder := json.NewDecoder(bytes.NewReader(body))
		// A misspelt answer would withdraw the best.
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&revocation); err != nil {
			return coordinator.Revoked{}, fmt.Errorf("%w: the body is not a revocation: %w", coordinator.ErrRevocation, err)
		}
		return farm.Revoke(r.Context(), revocation)
	}))
	mux.Handle("POST "+restoreGamePath, uploadEndpoint(largestPush, func(r *http.Request, body []byte) (coordinator.RestoredGame, error) {
		game, err := unpackGame(body)
		if err != nil {
			return coordinator.RestoredGame{}, err
		}
		return farm.RestoreGame(r.Context(), game)
	}))
}

func unpackGame(body []byte) (backup.Game, error) {
	archive, err := backup.Open(uploadName, bytes.NewReader(body), int64(len(body)))
	if err != nil {
		return backup.Game{}, err
	}
	if len(archive.Games) != 1 {
		return backup.Game{}, catalogue.Unusable(uploadName, errors.New("a request takes a backup of one game; evofarm restore sends them so"))
	}
	return archive.Game(archive.Games[0])
}

// Games is Coordinator.Games.
func (c *Client) Games(ctx context.Context) ([]coordinator.GameStatus, error) {
	return call[[]coordinator.GameStatus](ctx, c, http.MethodGet, gamesPath, nil, nil)
}

// Lacks is Coordinator.Lacks.
func (c *Client) Lacks(ctx context.Context, hashes []string) ([]string, error) {
	body, err := json.Marshal(hashes)
	if err != nil {
		return nil, err
	}
	return call[[]string](ctx, c, http.MethodPost, lacksPath, nil, body)
}

// Push is Coordinator.Push.
func (c *Client) Push(ctx context.Context, push coordinator.Push) (coordinator.Pushed, error) {
	return call[coordinator.Pushed](ctx, c, http.MethodPost, pushPath, nil, codec.Encode(pushFormat, push))
}

// Revoke is Coordinator.Revoke.
func (c *Client) Revoke(ctx context.Context, revocation coordinator.Revocation) (coordinator.Revoked, error) {
	body, err := json.Marshal(revocation)
	if err != nil {
		return coordinator.Revoked{}, err
	}
	return call[coordinator.Revoked](ctx, c, http.MethodPost, revokePath, nil, body)
}

// RestoreGame is Coordinator.RestoreGame.
func (c *Client) RestoreGame(ctx context.Context, game backup.Game) (coordinator.RestoredGame, error) {
	var body bytes.Buffer
	archive := backup.NewWriter(&body, c.id, nil)
	if err := cmp.Or(archive.AddGame(game), archive.Finish()); err != nil {
		return coordinator.RestoredGame{}, err
	}
	return call[coordinator.RestoredGame](ctx, c, http.MethodPost, restoreGamePath, nil, body.Bytes())
}
