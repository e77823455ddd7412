// Package almanac is a held-out game of whole answers. Do not read it, or tune on it, while you change the search.
package almanac

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/benchmarks/internal/seedfile"
	"github.com/evofarm/evofarm/games"
)

// An answer gives each exam a day. A student pays for each two exams that are close together,
// and most for two on one day. The size is the number of exams.
const (
	days            = 24
	studentsPerExam = 8
	examsPerStudent = 4
	facultySize     = 25
)

// penalties are by the number of days between two exams.
var penalties = [days]int64{200, 16, 8, 4, 2, 1}

func penalty(day, other int) int64 { return penalties[max(day-other, other-day)] }

// New returns the game.
func New() games.Game { return game{} }

type game struct{}

func (game) Info() games.Info {
	return games.Info{
		Name:         "almanac",
		Rules:        1,
		Direction:    games.Minimise,
		AnswerEnding: ".days",
		Moves:        []games.Weight{{Name: "swap", Default: 0.5, Help: "swapping two exams' days, where moving one exam has 1"}},
	}
}

func (game) Recognise(file games.File) bool { return strings.HasSuffix(file.Name, ".almanac") }

type term struct {
	// students has the exams of each student.
	students [][]int
	// conflicts has, for each exam, those that share students with it.
	conflicts [][]conflict
}

type conflict struct {
	exam     int
	students int64
}

func (game) Load(_ context.Context, source games.Source) (games.Problem, error) {
	random, exams, err := seedfile.Read(source.File.Data)
	if err != nil {
		return nil, err
	}
	t := &term{}
	for range studentsPerExam * exams {
		// Most of a student's exams are in one faculty, whose first exams are the most popular.
		faculty := random.IntN(exams) / facultySize * facultySize
		var taken []int
		for len(taken) < examsPerStudent {
			exam := (faculty + random.IntN(1+random.IntN(facultySize))) % exams
			if random.IntN(4) == 0 {
				exam = random.IntN(exams)
			}
			if !slices.Contains(taken, exam) {
				taken = append(taken, exam)
			}
		}
		t.students = append(t.students, taken)
	}
	t.conflicts = conflictsOf(t.students, exams)
	return t, nil
}

func conflictsOf(students [][]int, exams int) [][]conflict {
	shared := make([]int64, exams*exams)
	for _, taken := range students {
		for _, a := range taken {
			for _, b := range taken {
				shared[a*exams+b]++
			}
		}
	}
	conflicts := make([][]conflict, exams)
	for pair, count := range shared {
		if a, b := pair/exams, pair%exams; a != b && count > 0 {
			conflicts[a] = append(conflicts[a], conflict{b, count})
		}
	}
	return conflicts
}

func (t *term) readDays(answer []byte) ([]int, error) {
	var dayOf []int
	for word := range strings.FieldsSeq(string(games.PlainText(answer))) {
		day, err := strconv.Atoi(word)
		if err != nil || day < 0 || day >= days {
			return nil, games.Invalid("exam %d: %.20q is not a day from 0 to %d", len(dayOf), word, days-1)
		}
		dayOf = append(dayOf, day)
	}
	if len(dayOf) != len(t.conflicts) {
		return nil, games.Invalid("it has %d days for %d exams", len(dayOf), len(t.conflicts))
	}
	return dayOf, nil
}

func (t *term) cost(dayOf []int) (total int64) {
	for _, taken := range t.students {
		for i, a := range taken {
			for _, b := range taken[:i] {
				total += penalty(dayOf[a], dayOf[b])
			}
		}
	}
	return total
}

func (t *term) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	dayOf, err := t.readDays(answer)
	if err != nil {
		return games.Verdict{}, err
	}
	return games.Verdict{Score: t.cost(dayOf)}, nil
}
