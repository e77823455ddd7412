package search

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/search/tuner"
)

const tuneName = "tune"

// tune evolves parameters. A job only breeds and tries them: the population is
// the strategy's memory, and moves on as the lessons of all jobs add up.
var tune = Strategy{
	Name:    tuneName,
	Share:   0.62,
	Learner: tuneLearner{},
	suits: func(problem games.Problem) bool {
		_, ok := problem.(games.Tunable)
		return ok
	},
	search: func(r *run) {
		t := tuning{run: r, problem: r.Problem.(games.Tunable), random: rand.New(&r.dice)}
		r.failure = t.search()
	},
}

const (
	// A brood has up to this many twins. Two can be compared already, and many
	// more would say too much about one seed.
	smallestBrood, largestBrood = 2, 4
	// championShare of the broods play a past champion. The rest play the
	// problem's own opponents, as the judge does.
	championShare = 0.2
)

// A tuning is one job of tune.
type tuning struct {
	*run
	problem   games.Tunable
	random    *rand.Rand
	memory    tuneMemory
	champions [][]float64
}

func (t *tuning) search() error {
	t.remember()
	lesson := tuneLesson{Line: t.memory.Line, BredAt: t.memory.Population.Heard}
	for first := true; first || t.more(); first = false {
		brood, err := t.tryBrood()
		if t.recalled() {
			break
		}
		if err != nil {
			return fmt.Errorf("trying parameters: %w", err)
		}
		lesson.Evidence.Note(brood)
	}
	t.lesson = codec.Encode(tuneFormat, lesson)
	return nil
}

// recalled means that the job must end at once, even in the middle of a trial.
func (t *tuning) recalled() bool { return t.untimed.Err() != nil }

// remember reads the memory and the champions. The search starts again from the
// best answer if that came from elsewhere, or if the memory is lost.
func (t *tuning) remember() {
	t.memory = readTuneMemory(t.problem, t.Memory)
	for _, parent := range t.Parents {
		values, err := t.problem.Values(parent.Member.Answer)
		if err != nil || len(values) != len(t.problem.Parameters()) {
			continue
		}
		if len(t.champions) == 0 && t.memory.Line.yieldsTo(&parent.Member) {
			t.memory = startLine(t.problem, line{Number: t.memory.Line.Number + 1, Founder: parent.Member.ID(), Start: values})
		}
		t.champions = append(t.champions, values)
	}
	if t.memory.Line.Number == 0 {
		t.memory.Line.Number = 1
	}
}

// tryBrood tries some twins on one fresh seed. A slow trial may outlast a short
// job, so the smallest brood is finished even when the time is up.
func (t *tuning) tryBrood() (brood []tuner.Twins, err error) {
	trial := games.Trial{Seed: t.random.Uint64()}
	if len(t.champions) > 0 && t.random.Float64() < championShare {
		trial.Champion = t.champions[t.random.IntN(len(t.champions))]
	}
	for len(brood) < smallestBrood || len(brood) < largestBrood && t.more() {
		twins := t.memory.Population.Breed(t.problem.Parameters(), t.random)
		for i := range twins.Values {
			if t.steps >= t.stepLimit || t.recalled() {
				return brood, nil
			}
			trial.Values = twins.Values[i]
			if twins.Fitness[i], err = t.problem.Try(t.untimed, trial); err != nil {
				return nil, err
			}
			if math.IsNaN(twins.Fitness[i]) || math.IsInf(twins.Fitness[i], 0) {
				return nil, fmt.Errorf("a trial's fitness is %v", twins.Fitness[i])
			}
			t.spend(1)
		}
		brood = append(brood, twins)
	}
	return brood, nil
}
