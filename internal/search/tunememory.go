package search

import (
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/search/tuner"
	"github.com/evofarm/evofarm/population"
)

var tuneFormat = codec.Format{Name: "memory of tune", Version: 1}

// A line is a population's descent from one set of values.
type line struct {
	// Number rises each time that the search starts again. It is 0 until a job has reported.
	Number int `cbor:"Number"`
	// Founder is the ID of the member that Start came from, or 0 for the defaults.
	Founder uint64    `cbor:"Founder"`
	Start   []float64 `cbor:"Start"`
}

// yieldsTo reports whether the search is to start again from the best member.
func (l line) yieldsTo(best *population.Member) bool {
	return l.Number == 0 || best.Origin.Strategy != tuneName && best.ID() != l.Founder
}

type tuneMemory struct {
	Line       line              `cbor:"Line"`
	Population *tuner.Population `cbor:"Population"`
}

type tuneLesson struct {
	Line line `cbor:"Line"`
	// BredAt is the population's count of twins when the job was made.
	BredAt   float64        `cbor:"BredAt"`
	Evidence tuner.Evidence `cbor:"Evidence"`
}

func startLine(problem games.Tunable, l line) tuneMemory {
	return tuneMemory{l, tuner.New(problem.Parameters(), l.Start)}
}

func readTuneMemory(problem games.Tunable, data []byte) tuneMemory {
	memory, err := codec.Decode[tuneMemory](tuneFormat, data)
	if err != nil || memory.Population == nil || !memory.Population.Fits(problem.Parameters()) {
		return startLine(problem, line{Start: games.Defaults(problem.Parameters())})
	}
	return memory
}

type tuneLearner struct{}

func (tuneLearner) Learn(problem games.Problem, stored, taught []byte) []byte {
	tunable := problem.(games.Tunable)
	memory := readTuneMemory(tunable, stored)
	lesson, err := codec.Decode[tuneLesson](tuneFormat, taught)
	if err != nil || len(lesson.Line.Start) != len(tunable.Parameters()) {
		return stored
	}
	if lesson.Line.Number > memory.Line.Number {
		memory = startLine(tunable, lesson.Line)
		lesson.BredAt = 0
	}
	if lesson.Line.Number != memory.Line.Number || !slices.Equal(lesson.Line.Start, memory.Line.Start) {
		return stored
	}
	memory.Population.Learn(tunable.Parameters(), lesson.Evidence, lesson.BredAt)
	return codec.Encode(tuneFormat, memory)
}

func (tuneLearner) Nominee(problem games.Problem, stored []byte) []byte {
	tunable := problem.(games.Tunable)
	return tunable.Answer(readTuneMemory(tunable, stored).Population.Best(tunable.Parameters()))
}
