package almanac

import (
	"fmt"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

type timetable struct {
	term      *term
	random    *rand.Rand
	swapShare float64
	dayOf     []int
	cost      int64

	// Undo uses these to take back the latest change.
	before  [2]booking
	oldCost int64
}

type booking struct{ exam, day int }

func (t *term) NewCandidate(answer []byte, weights games.Weights, random *rand.Rand) (_ games.Candidate, err error) {
	dayOf := make([]int, len(t.conflicts))
	for exam := range dayOf {
		dayOf[exam] = random.IntN(days)
	}
	if answer != nil {
		if dayOf, err = t.readDays(answer); err != nil {
			return nil, err
		}
	}
	swap := weights.Moves[0]
	return &timetable{term: t, random: random, swapShare: swap / (1 + swap), dayOf: dayOf, cost: t.cost(dayOf)}, nil
}

func (t *timetable) Change(float64) (steps int) {
	a := t.randomBooking()
	b := t.randomBooking()
	t.before = [2]booking{a, b}
	t.oldCost = t.cost
	if t.random.Float64() < t.swapShare {
		t.move(a.exam, b.day)
		t.move(b.exam, a.day)
	} else {
		t.move(a.exam, t.random.IntN(days))
	}
	return 1
}

func (t *timetable) randomBooking() booking {
	exam := t.random.IntN(len(t.dayOf))
	return booking{exam, t.dayOf[exam]}
}

func (t *timetable) move(exam, day int) {
	for _, c := range t.term.conflicts[exam] {
		other := t.dayOf[c.exam]
		t.cost += c.students * (penalty(day, other) - penalty(t.dayOf[exam], other))
	}
	t.dayOf[exam] = day
}

func (t *timetable) Undo() {
	for _, b := range t.before {
		t.dayOf[b.exam] = b.day
	}
	t.cost = t.oldCost
}

func (t *timetable) Merit() float64 { return -float64(t.cost) }

// Scale is what one student pays for exams on neighbouring days.
func (t *timetable) Scale() float64 { return float64(penalties[1]) }

func (t *timetable) Score() (int64, bool) { return t.cost, true }

func (t *timetable) Answer() (answer []byte) {
	for _, day := range t.dayOf {
		answer = fmt.Appendln(answer, day)
	}
	return answer
}
