package coordinator

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
)

// The causes that callers tell apart, beside games.ErrInvalid.
var (
	// ErrUnknownProblem means that a name matches no problem, or several.
	ErrUnknownProblem = problemfile.ErrUnknownProblem
	// ErrUnsolved means that a problem has no answer yet.
	ErrUnsolved = errors.New("no answer yet")
	// ErrSetting means that a change to the settings is not valid.
	ErrSetting = errors.New("nothing was changed")
)

// Options are what a coordinator is made of.
type Options struct {
	Store store.Store
	// Replica is the private copy that Store writes to, or nil if there is none.
	Replica *replica.Store
	Games   problemfile.Catalogue
	Config  *configs.Config
	Log     *slog.Logger
	// Host runs pushed games. With none, only solvers can be pushed.
	Host *plugin.Host
	// Only, unless it is empty, is the hash of the one package whose commands may run.
	Only string
}

// A Coordinator runs one farm. Its methods may be called concurrently. Those
// that manage problems and answers work with or without Serve and Dispatch.
type Coordinator struct {
	id      string
	store   store.Store
	replica *replica.Store
	host    *plugin.Host
	only    string
	log     *slog.Logger

	// opening tells this coordinator from any other that has had the store.
	opening string

	// settings are replaced whole, by whoever holds configuring.
	settings atomic.Pointer[settings]
	// library is replaced whole, by whoever holds adding.
	library atomic.Pointer[library]
	// restored is farmRecord.Restored. It is replaced whole, by whoever holds configuring.
	restored atomic.Pointer[[]string]

	// judges bounds how many answers are judged at once.
	judges *semaphore.Weighted
	// These each let one caller through at a time.
	adding, saving, configuring *semaphore.Weighted
	// changed wakes Dispatch when there may be a job to hand out.
	changed chan struct{}

	timelineCache timelineCache
	subscribers   subscribers

	// mu guards these, and the fields of files and problems that say so. It is
	// never held while judging or waiting for the store or the queue.
	mu      sync.Mutex
	files   map[fileKey]*problemFile
	workers map[string]*workerInfo
	jobs    map[string]*lease
	known   known.Scores
	// inOrder has the files in natural order, or is nil if that is to be worked out again.
	inOrder []*problemFile
	// gamesInUse has those of which there is a file.
	gamesInUse map[string]games.Info
	jobCounts  JobCounts
	stepsDone  int64
	// tallies are by game, name and build.
	tallies map[SolverStatus]*solverTally
	// configRefused is why the config file's latest version is not in force.
	configRefused string
	// configIgnored has the values that a pushed game refuses.
	configIgnored []string
	// planned has the only files that get jobs, as GAME/NAME, or is nil if all do.
	planned map[string]bool
}

// Open reads a farm from its store, or starts a new one there.
func Open(ctx context.Context, options Options) (*Coordinator, error) {
	c := &Coordinator{
		opening:     rand.Text(),
		store:       options.Store,
		replica:     options.Replica,
		host:        options.Host,
		only:        options.Only,
		log:         options.Log,
		judges:      semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))),
		adding:      semaphore.NewWeighted(1),
		saving:      semaphore.NewWeighted(1),
		configuring: semaphore.NewWeighted(1),
		changed:     make(chan struct{}, 1),
		files:       map[fileKey]*problemFile{},
		workers:     map[string]*workerInfo{},
		jobs:        map[string]*lease{},
		tallies:     map[SolverStatus]*solverTally{},
		gamesInUse:  map[string]games.Info{},
	}
	if err := c.identify(ctx); err != nil {
		return nil, err
	}
	if err := c.resumeGames(ctx, options.Games); err != nil {
		return nil, err
	}
	if err := c.resumeSettings(ctx, options.Config); err != nil {
		return nil, err
	}
	keys, err := c.store.Keys(ctx, filesTable)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if err := c.resume(ctx, key); err != nil {
			return nil, fmt.Errorf("resuming %s: %w", key, err)
		}
	}
	return c, nil
}

// ID tells this farm from any other.
func (c *Coordinator) ID() string { return c.id }

func (c *Coordinator) identify(ctx context.Context) error {
	farm, err := read[farmRecord](ctx, c.store, farmTable, farmKey)
	if errors.Is(err, store.ErrNotFound) {
		farm.ID = newFarmID()
		err = c.store.Write(ctx, put(farmTable, farmKey, farm))
	}
	c.id = farm.ID
	c.restored.Store(&farm.Restored)
	return err
}

func (c *Coordinator) wake() {
	select {
	case c.changed <- struct{}{}:
	default:
	}
}
