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

type tuneOptimiser struct{}

func (tuneOptimiser) Learn(problem games.Problem, stored, encoded []byte) []byte {
	tunable := problem.(games.Tunable)
	state := readTunerState(tunable, stored)
	results, err := codec.Decode[tunerResults](tuneFormat, encoded)
	if err != nil || len(results.Restart.Start) != len(tunable.Parameters()) {
		return stored
	}
	if results.Restart.Number > state.Restart.Number {
		state = newTunerState(tunable, results.Restart)
		results.SampledAt = 0
	}
	if results.Restart.Number != state.Restart.Number || !slices.Equal(results.Restart.Start, state.Restart.Start) {
		return stored
	}
	state.Population.Learn(tunable.Parameters(), results.Evidence, results.SampledAt)
	return codec.Encode(tuneFormat, state)
}

func (tuneOptimiser) BestAnswer(problem games.Problem, stored []byte) []byte {
	tunable := problem.(games.Tunable)
	return tunable.Answer(readTunerState(tunable, stored).Population.Best(tunable.Parameters()))
}
