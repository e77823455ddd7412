// Package registry holds the games and settings in force: pushed packages, solver
// builds, revocations, the config and the values from config set.
package registry

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/compose"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// Options are what a Registry is made of.
type Options struct {
	Store records.Store
	// Games are those that are compiled in.
	Games  problemfile.Catalogue
	Config *configs.Config
	Log    *slog.Logger
	// Host runs pushed games.
	Host *plugin.Host
	// OwnPackage, unless it is empty, is the hash of the one package whose commands may run.
	OwnPackage string
}

// A Registry owns one State, and replaces it whole. Readers never wait.
type Registry struct {
	store      records.Store
	host       *plugin.Host
	ownPackage string
	log        *slog.Logger
	// composeAdvice says how to allow commands under Docker Compose. It is empty elsewhere, and if they are allowed.
	composeAdvice string

	state atomic.Pointer[State]
	// writing lets one update run at a time.
	writing     sync.Mutex
	subscribers []func(before, after *State)
}

// Open reads the registry from a store, in which it starts a new farm if there is none.
// It stores nothing else, so that a command run without the farm's config changes no setting.
func Open(ctx context.Context, options Options) (*Registry, error) {
	r := &Registry{store: options.Store, host: options.Host, ownPackage: options.OwnPackage, log: options.Log, composeAdvice: compose.AllowCommands(options.Config)}
	state := &State{Games: options.Games, compiled: options.Games}
	var err error
	if state.Farm, err = r.identify(ctx); err != nil {
		return nil, err
	}
	if err := r.openGames(ctx, state); err != nil {
		return nil, err
	}
	amendments, err := r.store.Amendments(ctx)
	if err != nil {
		return nil, err
	}
	state.configure(options.Config, amendments)
	if err := r.openChanges(ctx, state); err != nil {
		return nil, err
	}
	r.state.Store(state)
	r.Subscribe(r.logChange)
	return r, nil
}

// State returns what is in force now.
func (r *Registry) State() *State { return r.state.Load() }

// Subscribe has notify called after each change, in order. It is for start-up,
// before any change. notify must not change the registry.
func (r *Registry) Subscribe(notify func(before, after *State)) {
	r.subscribers = append(r.subscribers, notify)
}

// update lets change edit a copy of the state, and store it. Unless change fails, the copy comes into force.
func (r *Registry) update(change func(next *State) error) error {
	r.writing.Lock()
	defer r.writing.Unlock()
	before := r.State()
	next := *before
	if err := change(&next); err != nil {
		return err
	}
	r.state.Store(&next)
	for _, notify := range r.subscribers {
		notify(before, &next)
	}
	return nil
}

// set is update for a change that is not stored, and so cannot fail.
func (r *Registry) set(change func(next *State)) {
	_ = r.update(func(next *State) error {
		change(next)
		return nil
	})
}
