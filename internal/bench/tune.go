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
var ErrNoWeights = errors.New("no weight steers the search of these problems")

// A Tuning evolves the weights of a config, with a population for each game.
// Its methods may be called concurrently.
type Tuning struct {
	start *configs.Config

	// mu guards the rest, and all that changes in a course or a subject.
	mu       sync.Mutex
	subjects []*subject
	courses  []*course
	turn     int
	progress Progress
}

// Progress counts the trials so far.
type Progress struct {
	Trials int64
	// Telling are those of broods whose scores were not all the same.
	Telling int64
}

// A subject is the weights of one game.
type subject struct {
	knobs      []knob
	parameters []games.Parameter
	population *tuner.Population
	met        games.Events
}

// A course is one problem on which weights are tried.
type course struct {
	subject *subject
	sheet   *problemfile.Loaded
	problem games.Problem
	// A problem on which all tie teaches nothing. Each time in a row that happens,
	// it sits out more turns.
	ties, sitsOut int
}

const (
	twinsInBrood = 3
	mostSatOut   = 16
)

// NewTuning takes the weights that steer the strategies in force on the problems.
func NewTuning(start *configs.Config, sheets []*problemfile.Loaded) (*Tuning, error) {
	t := &Tuning{start: start}
	heeded := map[string][]configs.Group{}
	courses := map[string][]*course{}
	var names []string
	for _, sheet := range sheets {
		game := sheet.Info.Name
		if !slices.Contains(names, game) {
			names = append(names, game)
		}
		for _, part := range sheet.Parts {
			var groups []configs.Group
			for _, strategy := range search.For(part.Problem, start.Tuning(game, problemfile.ProblemName(sheet.File.Name)).Strategy) {
				groups = append(groups, strategy.Heeds...)
			}
			if len(groups) > 0 {
				heeded[game], courses[game] = append(heeded[game], groups...), append(courses[game], &course{sheet: sheet, problem: part.Problem})
			}
		}
	}
	for _, game := range names {
		t.addSubject(knobsOf(start, game, heeded[game]), courses[game])
	}
	if len(t.subjects) == 0 {
		return nil, ErrNoWeights
	}
	return t, nil
}

func (t *Tuning) addSubject(knobs []knob, courses []*course) {
	if len(knobs) == 0 {
		return
	}
	s := &subject{knobs: knobs}
	for _, k := range knobs {
		s.parameters = append(s.parameters, k.parameter)
	}
	s.population = tuner.New(s.parameters, games.Defaults(s.parameters))
	for _, c := range courses {
		c.subject = s
	}
	t.subjects = append(t.subjects, s)
	t.courses = append(t.courses, courses...)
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
				err = t.tryBrood(running, trialTime, random)
			}
			return err
		})
	}
	if err := group.Wait(); !errors.Is(err, ctx.Err()) {
		return err
	}
	return nil
}

// tryBrood tries some twins on one problem with one seed. Their fitness is their
// lead, as in a Comparison, over the best of them.
func (t *Tuning) tryBrood(ctx context.Context, trialTime time.Duration, random *rand.Rand) error {
	c, brood, bredAt := t.breed(random)
	info := c.sheet.Info
	seed := random.Uint64()
	var scores []*json.Number
	var top *json.Number
	var met games.Events
	for i := range 2 * len(brood) {
		config, err := t.start.Reweigh(c.subject.weights(brood[i/2].Values[i%2]))
		if err != nil {
			return err
		}
		s := sprint{game: info, problem: c.problem, tuning: config.Tuning(info.Name, problemfile.ProblemName(c.sheet.File.Name))}
		if err := s.run(ctx, trialTime, seed); err != nil {
			return fmt.Errorf("%s: %w", c.sheet.File.Name, err)
		}
		scores = append(scores, s.score())
		met = met | s.met
		if lead(info.Direction, s.score(), top) > 0 {
			top = s.score()
		}
	}
	telling := false
	for i, score := range scores {
		fitness := lead(info.Direction, score, top)
		brood[i/2].Fitness[i%2] = fitness
		telling = telling || fitness < 0
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	t.progress.Trials += int64(len(scores))
	c.subject.met |= met
	if !telling {
		c.ties++
		c.sitsOut = min(c.ties*c.ties, mostSatOut)
		return nil
	}
	t.progress.Telling += int64(len(scores))
	c.ties = 0
	var evidence tuner.Evidence
	evidence.Note(brood)
	c.subject.population.Learn(c.subject.parameters, evidence, bredAt)
	return nil
}

// breed picks the next problem, and draws a brood for it.
func (t *Tuning) breed(random *rand.Rand) (c *course, brood []tuner.Twins, bredAt float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for {
		// A generation should not be made of neighbours, which are apt to be alike.
		if t.turn%len(t.courses) == 0 {
			random.Shuffle(len(t.courses), func(i, j int) { t.courses[i], t.courses[j] = t.courses[j], t.courses[i] })
		}
		c = t.courses[t.turn%len(t.courses)]
		t.turn++
		if c.sitsOut == 0 {
			break
		}
		c.sitsOut--
	}
	for range twinsInBrood {
		brood = append(brood, c.subject.population.Breed(c.subject.parameters, random))
	}
	return c, brood, c.subject.population.Heard
}

func (s *subject) weights(values []float64) []configs.Weight {
	weights := make([]configs.Weight, len(values))
	for i, k := range s.knobs {
		weights[i] = k.at(values[i])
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
	for _, s := range t.subjects {
		for i, w := range s.weights(s.population.Best(s.parameters)) {
			if k := s.knobs[i]; w.Value != k.Value && (k.event == 0 || k.event&s.met != 0) {
				weights = append(weights, w)
				changes = append(changes, Change{w.Key, k.Value, w.Value})
			}
		}
	}
	config, err := t.start.Reweigh(weights)
	return config, changes, t.progress, err
}
