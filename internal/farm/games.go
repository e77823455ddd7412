package farm

import (
	"context"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
)

// Own is a package from a folder that the user has named. Its commands may run
// in this process even if those of no other may.
type Own struct {
	Push api.Push
	// Game is nil if the package has only solvers, or has not been opened.
	Game games.Game
}

// AllGames has the user's own beside those that are compiled in.
func (o Options) AllGames() problemfile.Catalogue {
	if o.Own == nil || o.Own.Game == nil {
		return o.Games
	}
	return o.Games.With(o.Own.Game)
}

// GamesFolder is where packages are unpacked.
func (o Options) GamesFolder() string { return o.path(gamesFolder) }

// ensureHost makes a host unless there is one. With an empty folder, the host leaves nothing on disk.
func (o *Options) ensureHost(services *closers, folder string) {
	if o.Host == nil {
		o.Host = &plugin.Host{Folder: folder, AllowCommands: o.Config.AllowCommands || o.Own != nil}
		services.add(o.Host.Close)
	}
}

func (o Options) openCoordinator(ctx context.Context, stored store.Store) (*coordinator.Coordinator, error) {
	options := coordinator.Options{Store: stored, Games: o.Games, Config: o.Config, Log: o.Log, Host: o.Host}
	if overlay, ok := stored.(*store.Overlay); ok {
		options.Replica, _ = overlay.Store.(*replica.Store)
	}
	if o.Own != nil && !o.Config.AllowCommands {
		options.Only = o.Own.Push.Package.Hash()
	}
	return coordinator.Open(ctx, options)
}
