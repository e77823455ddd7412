package search

import (
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/search/tuner"
	"github.com/evofarm/evofarm/population"
)

var tuneFormat = codec.Format{Name: "memory of tune", Version: 1}

// A restart identifies the values from which the tuner last started.
type restart struct {
	// Number rises each time that the search starts again. It is 0 until a job has reported.
	Number int `cbor:"Number"`
	// StartMember is the ID of the member that Start came from, or 0 for the defaults.
	StartMember uint64    `cbor:"Founder"`
	Start       []float64 `cbor:"Start"`
}

// isOutdatedBy reports whether the search is to start again from the best member.
func (r restart) isOutdatedBy(best *population.Member) bool {
	return r.Number == 0 || best.Origin.Strategy != tuneName && best.ID() != r.StartMember
}

type tunerState struct {
	Restart    restart           `cbor:"Line"`
	Population *tuner.Population `cbor:"Population"`
}

type tunerResults struct {
	Restart restart `cbor:"Line"`
	// SampledAt is the population's PairCount when the job was made.
	SampledAt float64        `cbor:"BredAt"`
	Evidence  tuner.Evidence `cbor:"Evidence"`
}

func newTunerState(problem games.Tunable, r restart) tunerState {
	return tunerState{r, tuner.New(problem.Parameters(), r.Start)}
}

func readTunerState(problem games.Tunable, data []byte) tunerState {
	state, err := codec.Decode[tunerState](tuneFormat, data)
	if err != nil || state.Population == nil || !state.Population.Fits(problem.Parameters()) {
		return newTunerState(problem, restart{Start: games.Defaults(problem.Parameters())})
	}
	return state
}

// TunerPopulation reads the stored state of the strategy tune. With none, it is around the defaults.
func TunerPopulation(problem games.Tunable, stored []byte) *tuner.Population {
	return readTunerState(problem, stored).Population
}

// A tunePlanner gives every round a copy of the tuner's state, and updates it from their trials.
type tunePlanner struct {
	problem games.Tunable
	// stored is replaced, never changed.
	stored []byte
}

func newTunePlanner(_ games.Info, problem games.Problem, stored []byte) Planner {
	return &tunePlanner{problem.(games.Tunable), stored}
}

func (p *tunePlanner) State() []byte { return p.stored }

func (p *tunePlanner) Plan(d Draw, budget Budget) Round {
	parents := d.Suggested
	if len(parents) == 0 {
		parents = d.champions()
	}
	return Round{Parents: parents, Plan: p.stored, Length: budget.Round}
}

func (p *tunePlanner) Learn(encoded []byte) {
	state := readTunerState(p.problem, p.stored)
	results, err := codec.Decode[tunerResults](tuneFormat, encoded)
	if err != nil || len(results.Restart.Start) != len(p.problem.Parameters()) {
		return
	}
	if results.Restart.Number > state.Restart.Number {
		state = newTunerState(p.problem, results.Restart)
		results.SampledAt = 0
	}
	if results.Restart.Number != state.Restart.Number || !slices.Equal(results.Restart.Start, state.Restart.Start) {
		return
	}
	state.Population.Learn(p.problem.Parameters(), results.Evidence, results.SampledAt)
	p.stored = codec.Encode(tuneFormat, state)
}

func bestValues(problem games.Problem, stored []byte) []byte {
	tunable := problem.(games.Tunable)
	return tunable.Answer(readTunerState(tunable, stored).Population.Best(tunable.Parameters()))
}
