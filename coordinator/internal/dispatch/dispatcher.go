// Package dispatch owns the workers, the running jobs, the populations and the tuner states.
//
// A job is chosen in run.go, strategyjobs.go, solverjobs.go or requests.go, tracked in jobs.go and
// reported in reports.go. Its answers pass through claims.go on their way to bests.
// Files and settings come in only through files.go and settings.go.
//
// A state has all that choosing a job needs, behind the Dispatcher's one mutex. Its
// methods never call a game, the store or NATS. Each problem's searchState has a mutex
// of its own, and only the Dispatcher's methods use it, with the state unlocked.
package dispatch

import (
	"container/list"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/internal/search/tuner"
)

// Options are what a Dispatcher is made of.
type Options struct {
	Store    records.Store
	Registry *registry.Registry
	Bests    *bests.Bests
	Log      *slog.Logger
}

// A Dispatcher keeps a farm's workers busy. Its methods may be called concurrently.
type Dispatcher struct {
	store    records.Store
	registry *registry.Registry
	bests    *bests.Bests
	log      *slog.Logger
	// opening tells this coordinator from any other that has had the store.
	opening string
	// changed wakes Run when there may be a job to make.
	changed chan struct{}
	// saving lets one caller at a time write or erase populations.
	saving *semaphore.Weighted
	// contentReads bounds how many files of packages are read at once.
	contentReads *semaphore.Weighted

	mu    sync.Mutex
	state *state
}

// A state is the farm as the Dispatcher sees it. It is reached only through Dispatcher.with.
type state struct {
	log     *slog.Logger
	changed chan<- struct{}
	// conn is nil unless Serve is running, and run is nil unless Run is.
	conn *queue.Conn
	run  *run

	// inForce is the registry's latest.
	inForce *registry.State
	// gamesInUse has the games of which there is a file, and builds the solvers in force, by game.
	gamesInUse map[string]games.Info
	builds     map[string][]*solverBuild
	// buildsByQueue has the same builds, and those that they replaced.
	buildsByQueue map[string]*solverBuild
	// studies are by GAME/SOLVER.
	studies        map[string]*tuner.Study
	unsavedStudies map[string]bool
	// gamesVersion rises when any of these changes what a worker can run.
	gamesVersion int

	files    map[records.FileKey]*file
	problems map[*schedule.Problem]*problem
	// unsaved has the problems whose searchState has changed since it was stored.
	unsaved map[*problem]bool
	// readErr is the first failure to read a stored population.
	readErr error

	problemQueue schedule.Problems
	solverQueue  schedule.Solvers
	balance      schedule.Balance
	load         schedule.Load
	demand       demand
	// tuned has the problems that a tuner is working on. toEvaluate has those whose candidate may be due.
	tuned, toEvaluate map[*problem]bool
	closing           closing
	// failingSolvers have failed on some worker, so they may rest or wake as workers come and go.
	failingSolvers map[*solverState]bool

	// workers and senders have the same workers, by ID and by address.
	workers, senders map[string]*worker
	// byHeartbeat has each *worker, with the longest silent first.
	byHeartbeat *list.List
	sidelined   map[*worker]bool
	groups      []*workerGroup
	// workersChanged and groupsChanged wait for reviewSolvers.
	workersChanged, groupsChanged bool
	// slots are those of the workers that are not sidelined.
	slots int
	// solverSlots have solvers in them, and reservedSlots are being gathered for solvers.
	solverSlots, reservedSlots int

	jobs map[string]*runningJob
	// awaitingVerdicts has the solvers' jobs that have ended before their outputs were judged.
	awaitingVerdicts map[string]*runningJob
	// requests are those that wait for a slot, the oldest first.
	requests []*runRequest
	runLog   runLog
	// resend has the lost jobs in steps.
	resend  []*runningJob
	tickets map[string]*ticket

	done, failed, lost, stepsDone int64
}

// New returns a Dispatcher that follows a registry and its files. Call it, and then Load, before Bests.Load.
func New(options Options) *Dispatcher {
	d := &Dispatcher{
		store: options.Store, registry: options.Registry, bests: options.Bests, log: options.Log,
		opening:      rand.Text(),
		changed:      make(chan struct{}, 1),
		saving:       semaphore.NewWeighted(1),
		contentReads: semaphore.NewWeighted(maxContentReads),
	}
	d.state = &state{
		log:              d.log,
		changed:          d.changed,
		inForce:          d.registry.State(),
		gamesInUse:       map[string]games.Info{},
		builds:           map[string][]*solverBuild{},
		buildsByQueue:    map[string]*solverBuild{},
		studies:          map[string]*tuner.Study{},
		unsavedStudies:   map[string]bool{},
		files:            map[records.FileKey]*file{},
		problems:         map[*schedule.Problem]*problem{},
		unsaved:          map[*problem]bool{},
		tuned:            map[*problem]bool{},
		toEvaluate:       map[*problem]bool{},
		failingSolvers:   map[*solverState]bool{},
		workers:          map[string]*worker{},
		senders:          map[string]*worker{},
		byHeartbeat:      list.New(),
		sidelined:        map[*worker]bool{},
		jobs:             map[string]*runningJob{},
		awaitingVerdicts: map[string]*runningJob{},
		tickets:          map[string]*ticket{},
	}
	d.registry.Subscribe(func(before, after *registry.State) {
		d.with(func(s *state) { s.followRegistry(before, after, time.Now()) })
		d.updateAllPointsToGain()
	})
	d.bests.Subscribe(d.followFile)
	return d
}

// with calls use with the state locked.
func (d *Dispatcher) with(use func(*state)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	use(d.state)
}

func (s *state) wake() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}
