package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/search/tuner"
)

// ErrNoWeights means that nothing could be tuned.
var ErrNoWeights = errors.New("no weight affects the search of these problems")

// A Tuning evolves the weights of a config, with a population for each game.
// Its methods may be called concurrently.
type Tuning struct {
	start *configs.Config

	// mu guards the fields below, and all that changes in a tuningProblem or a tunedGame.
	mu         sync.Mutex
	tunedGames []*tunedGame
	problems   []*tuningProblem
	turn       int
	progress   Progress
}

// Progress counts the trials so far.
type Progress struct {
	Trials int64
	// Informative counts the trials of batches whose scores were not all the same.
	Informative int64
}

// A tunedGame has the weights of one game.
type tunedGame struct {
	tunedWeights []tunedWeight
	parameters   []games.Parameter
	population   *tuner.Population
	met          games.Events
}

// A tuningProblem is one problem on which weights are tried.
type tuningProblem struct {
	tunedGame *tunedGame
	loaded    *problemfile.Loaded
	problem   games.Problem
	// A batch in which all scores tie says nothing about the weights. ties counts such batches in
	// a row, and the problem then skips ties squared turns.
	ties, turnsToSkip int
}

const (
	pairsInBatch    = 3
	maxSkippedTurns = 16
)

// NewTuning takes the weights that steer the strategies in force on the problems.
func NewTuning(start *configs.Config, files []*problemfile.Loaded) (*Tuning, error) {
	t := &Tuning{start: start}
	groupsByGame := map[string][]configs.Group{}
	problems := map[string][]*tuningProblem{}
	var names []string
	for _, loaded := range files {
		game := loaded.Info.Name
		if !slices.Contains(names, game) {
			names = append(names, game)
		}
		for _, part := range loaded.Parts {
			var groups []configs.Group
			for _, strategy := range search.For(part.Problem, start.Tuning(game, problemfile.ProblemName(loaded.File.Name)).Strategy) {
				groups = append(groups, strategy.SteeredBy...)
			}
			if len(groups) > 0 {
				groupsByGame[game] = append(groupsByGame[game], groups...)
				problems[game] = append(problems[game], &tuningProblem{loaded: loaded, problem: part.Problem})
			}
		}
	}
	for _, game := range names {
		t.addGame(tunedWeightsOf(start, game, groupsByGame[game]), problems[game])
	}
	if len(t.tunedGames) == 0 {
		return nil, ErrNoWeights
	}
	return t, nil
}

func (t *Tuning) addGame(tunedWeights []tunedWeight, problems []*tuningProblem) {
	if len(tunedWeights) == 0 {
		return
	}
	s := &tunedGame{tunedWeights: tunedWeights}
	for _, tuned := range tunedWeights {
		s.parameters = append(s.parameters, tuned.parameter)
	}
	s.population = tuner.New(s.parameters, games.Defaults(s.parameters))
	for _, p := range problems {
		p.tunedGame = s
	}
	t.tunedGames = append(t.tunedGames, s)
	t.problems = append(t.problems, problems...)
}

// Run makes trials of some CPU time each until ctx ends, which is no error.
func (t *Tuning) Run(ctx context.Context, trialTime time.Duration, threads int, seed uint64) error {
	// Unless a processor is idle, a timer that ends a job can be 10 ms late.
	if threads >= runtime.GOMAXPROCS(0) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads + 1))
	}
	group, running := errgroup.WithContext(ctx)
	for thread := range threads {
		group.Go(func() (err error) {
			for random := rand.New(rand.NewPCG(seed, uint64(thread))); err == nil; {
				err = t.tryBatch(running, trialTime, random)
			}
			return err
		})
	}
	if err := group.Wait(); !errors.Is(err, ctx.Err()) {
		return err
	}
	return nil
}

// tryBatch tries some mirrored pairs on one problem with one seed. A trial's fitness is its
// lead, as in a Comparison, over the best trial of the batch.
func (t *Tuning) tryBatch(ctx context.Context, trialTime time.Duration, random *rand.Rand) error {
	p, batch, sampledAt := t.nextBatch(random)
	info := p.loaded.Info
	seed := random.Uint64()
	var scores []*json.Number
	var top *json.Number
	var met games.Events
	for i := range 2 * len(batch) {
		config, err := t.start.WithWeights(p.tunedGame.weights(batch[i/2].Values[i%2]))
		if err != nil {
			return err
		}
		s := localSearch{game: info, problem: p.problem, tuning: config.Tuning(info.Name, problemfile.ProblemName(p.loaded.File.Name))}
		if err := s.run(ctx, trialTime, seed); err != nil {
			return fmt.Errorf("%s: %w", p.loaded.File.Name, err)
		}
		scores = append(scores, s.score())
		met |= s.met
		if lead(info.Direction, s.score(), top) > 0 {
			top = s.score()
		}
	}
	informative := false
	for i, score := range scores {
		fitness := lead(info.Direction, score, top)
		batch[i/2].Fitness[i%2] = fitness
		informative = informative || fitness < 0
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	t.progress.Trials += int64(len(scores))
	p.tunedGame.met |= met
	if !informative {
		p.ties++
		p.turnsToSkip = min(p.ties*p.ties, maxSkippedTurns)
		return nil
	}
	t.progress.Informative += int64(len(scores))
	p.ties = 0
	var evidence tuner.Evidence
	evidence.AddBatch(batch)
	p.tunedGame.population.Learn(p.tunedGame.parameters, evidence, sampledAt)
	return nil
}

// nextBatch picks the next problem, and samples a batch for it.
func (t *Tuning) nextBatch(random *rand.Rand) (p *tuningProblem, batch []tuner.MirroredPair, sampledAt float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for {
		// Shuffle, since problems that are next to each other are often alike.
		if t.turn%len(t.problems) == 0 {
			random.Shuffle(len(t.problems), func(i, j int) { t.problems[i], t.problems[j] = t.problems[j], t.problems[i] })
		}
		p = t.problems[t.turn%len(t.problems)]
		t.turn++
		if p.turnsToSkip == 0 {
			break
		}
		p.turnsToSkip--
	}
	for range pairsInBatch {
		batch = append(batch, p.tunedGame.population.Sample(p.tunedGame.parameters, random))
	}
	return p, batch, p.tunedGame.population.PairCount
}

func (s *tunedGame) weights(values []float64) []configs.Weight {
	weights := make([]configs.Weight, len(values))
	for i, tuned := range s.tunedWeights {
		weights[i] = tuned.at(values[i])
	}
	return weights
}

// A Change is what has become of one weight.
type Change struct {
	Key  string  `json:"key"`
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// Best returns the config that the trials so far favour. The weight of an event
// that none of them met stays as it was, since it could only have drifted.
func (t *Tuning) Best() (*configs.Config, []Change, Progress, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var weights []configs.Weight
	changes := []Change{}
	for _, s := range t.tunedGames {
		for i, w := range s.weights(s.population.Best(s.parameters)) {
			if tuned := s.tunedWeights[i]; w.Value != tuned.Value && (tuned.event == 0 || tuned.event&s.met != 0) {
				weights = append(weights, w)
				changes = append(changes, Change{w.Key, tuned.Value, w.Value})
			}
		}
	}
	config, err := t.start.WithWeights(weights)
	return config, changes, t.progress, err
}
