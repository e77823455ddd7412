// Package coordinator is a farm's one writer. It is not part of the released Go API.
//
// It opens and wires these parts, and has one method for each command:
//
//	records      every stored type and key
//	registry     the games and settings in force
//	bests        problem files, their revisions, and the judging and storing of answers
//	dispatch     workers, running jobs, populations and tuner state
//	submissions  what was sent to the contest, and the turns to send
//	restore      backups
//	report       status and the dashboard
//
// docs/architecture.md follows a job and an answer through them.
package coordinator

import (
	"cmp"
	"context"
	"log/slog"

	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/dispatch"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/coordinator/internal/report"
	"github.com/evofarm/evofarm/coordinator/internal/restore"
	"github.com/evofarm/evofarm/coordinator/internal/submissions"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
)

// Options are what a coordinator is made of.
type Options struct {
	Store store.Store
	// Replica is the private copy that Store writes to, or nil if there is none.
	Replica *replica.Store
	// Games are those that are compiled in.
	Games  problemfile.Catalogue
	Config *configs.Config
	Log    *slog.Logger
	// Host runs pushed games.
	Host *plugin.Host
	// Only, unless it is empty, is the hash of the one package whose commands may run.
	Only string
}

// A Coordinator runs one farm. Its methods may be called concurrently. Those
// that manage problems and answers work with or without Serve and Dispatch.
type Coordinator struct {
	store       records.Store
	replica     *replica.Store
	log         *slog.Logger
	registry    *registry.Registry
	bests       *bests.Bests
	dispatcher  *dispatch.Dispatcher
	submissions *submissions.Submissions
	backups     restore.Farm
	reports     *report.Reporter

	// admin lets one push, revocation or restore run at a time, or else several adds. No reader takes it.
	admin       *semaphore.Weighted
	subscribers subscribers
}

// Open reads a farm from its store, or starts a new one there.
func Open(ctx context.Context, options Options) (_ *Coordinator, err error) {
	c := &Coordinator{store: records.On(options.Store), replica: options.Replica, log: options.Log, admin: semaphore.NewWeighted(maxAdds)}
	c.registry, err = registry.Open(ctx, registry.Options{
		Store: c.store, Games: options.Games, Config: options.Config, Log: c.log, Host: options.Host, OwnPackage: options.Only,
	})
	if err != nil {
		return nil, err
	}
	c.bests = bests.New(c.store, c.registry, c.log)
	if c.submissions, err = submissions.Open(ctx, c.store, c.registry, c.bests); err != nil {
		c.Close()
		return nil, err
	}
	c.dispatcher = dispatch.New(dispatch.Options{Store: c.store, Registry: c.registry, Bests: c.bests, Log: c.log})
	c.backups = restore.Farm{Store: c.store, Registry: c.registry, Bests: c.bests, Dispatcher: c.dispatcher, Submissions: c.submissions, Log: c.log}
	c.reports = report.New(c.registry, c.bests, c.dispatcher, c.submissions, c.StoreStatus)
	c.bests.Subscribe(func(_ context.Context, event bests.Event) { c.subscribers.notify(event.File.Key.String()) })
	if err = c.dispatcher.Load(ctx); err == nil {
		err = cmp.Or(c.bests.Load(ctx), c.dispatcher.LoadError())
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close stops the judging of workers' answers. The store stays open.
func (c *Coordinator) Close() { c.bests.Close() }

// ID tells this farm from any other.
func (c *Coordinator) ID() string { return c.registry.State().Farm.ID }

// Schema describes the store to its private copy. The games are those that are compiled in.
func Schema(compiled problemfile.Catalogue) replica.Schema { return records.Schema{Games: compiled} }

// Reset closes a store, and puts a new, empty farm in the place of its own.
func Reset(ctx context.Context, stored *replica.Store) error { return records.Reset(ctx, stored) }

// maxAdds is how many files may be added at once.
const maxAdds = 64

// asAdmin runs one push, revocation or restore.
func asAdmin[Result any](ctx context.Context, c *Coordinator, do func() (Result, error)) (result Result, err error) {
	if err := c.admin.Acquire(ctx, maxAdds); err != nil {
		return result, err
	}
	defer c.admin.Release(maxAdds)
	return do()
}
