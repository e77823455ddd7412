package search

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/search/tuner"
)

const tuneName = "tune"

// tune evolves parameters. A job only samples and tries values. The coordinator keeps the
// distribution, and updates it from the trial results of all jobs.
var tune = Strategy{
	Name:       tuneName,
	NewPlanner: newTunePlanner,
	BestAnswer: bestValues,
	suits:      func(abilities ability.Set) bool { return abilities.Tunable },
	search: func(r *runner) {
		t := tuning{runner: r, problem: r.Problem.(games.Tunable), random: rand.New(&r.rng)}
		r.failure = t.search()
	},
}

const (
	// A batch is some mirrored pairs that are tried on one seed. Two pairs can be compared
	// already, and many more would say too much about one seed.
	minBatchSize, maxBatchSize = 2, 4
	// championShare of the batches play a past champion. The rest play the problem's own
	// opponents, as the judge does.
	championShare = 0.2
)

// A tuning is one job of tune.
type tuning struct {
	*runner
	problem   games.Tunable
	random    *rand.Rand
	state     tunerState
	champions [][]float64
}

func (t *tuning) search() error {
	t.loadState()
	trialResults := tunerResults{Restart: t.state.Restart, SampledAt: t.state.Population.PairCount}
	for first := true; first || t.more(); first = false {
		batch, err := t.tryBatch()
		if t.cancelled() {
			break
		}
		if err != nil {
			return fmt.Errorf("trying parameters: %w", err)
		}
		trialResults.Evidence.AddBatch(batch)
	}
	t.results = codec.Encode(tuneFormat, trialResults)
	return nil
}

// cancelled reports whether the job must end at once, even in the middle of a trial.
func (t *tuning) cancelled() bool { return t.untimed.Err() != nil }

// loadState reads the tuner's state and the champions. The search restarts from the best
// answer if another strategy found it, or if the state is lost.
func (t *tuning) loadState() {
	t.state = readTunerState(t.problem, t.Plan)
	for _, parent := range t.Parents {
		values, err := t.problem.Values(parent.Member.Answer)
		if err != nil || len(values) != len(t.problem.Parameters()) {
			continue
		}
		if len(t.champions) == 0 && t.state.Restart.isOutdatedBy(&parent.Member) {
			t.state = newTunerState(t.problem, restart{Number: t.state.Restart.Number + 1, StartMember: parent.Member.ID(), Start: values})
		}
		t.champions = append(t.champions, values)
	}
	if t.state.Restart.Number == 0 {
		t.state.Restart.Number = 1
	}
}

// tryBatch tries some mirrored pairs on one fresh seed. A slow trial may outlast a short job,
// so the smallest batch is finished even when the time is up.
func (t *tuning) tryBatch() (batch []tuner.MirroredPair, err error) {
	trial := games.Trial{Seed: t.random.Uint64()}
	if len(t.champions) > 0 && t.random.Float64() < championShare {
		trial.Champion = t.champions[t.random.IntN(len(t.champions))]
	}
	for len(batch) < minBatchSize || len(batch) < maxBatchSize && t.more() {
		pair := t.state.Population.Sample(t.problem.Parameters(), t.random)
		for i := range pair.Values {
			if t.steps >= t.stepLimit || t.cancelled() {
				return batch, nil
			}
			trial.Values = pair.Values[i]
			if pair.Fitness[i], err = t.problem.Try(t.untimed, trial); err != nil {
				return nil, err
			}
			if math.IsNaN(pair.Fitness[i]) || math.IsInf(pair.Fitness[i], 0) {
				return nil, fmt.Errorf("a trial's fitness is %v", pair.Fitness[i])
			}
			t.spend(1)
		}
		batch = append(batch, pair)
	}
	return batch, nil
}
