package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
)

// town has enough visits that most changes are propagated, and some are simulated.
func town(random *rand.Rand) []byte {
	const crossings, exits, cars, streetsOfRoute = 150, 3, 200, 20
	data := fmt.Appendln(nil, 70, crossings, crossings*exits, cars, 10)
	ends := make([]int, crossings*exits)
	for s := range ends {
		ends[s] = (s/exits + 1 + random.IntN(crossings-1)) % crossings
		data = fmt.Appendf(data, "%d %d s%d %d\n", s/exits, ends[s], s, 1+random.IntN(3))
	}
	for range cars {
		data = fmt.Append(data, streetsOfRoute)
		for i, s := 0, random.IntN(len(ends)); i < streetsOfRoute; i, s = i+1, ends[s]*exits+random.IntN(exits) {
			data = fmt.Appendf(data, " s%d", s)
		}
		data = append(data, '\n')
	}
	return data
}

func TestAMendedTimetableIsThatOfASimulation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	p, err := traffic{}.Load(t.Context(), games.Source{File: games.File{Data: town(random)}})
	if err != nil {
		t.Fatal(err)
	}
	candidate, _ := p.(*problem).NewCandidate(nil, games.Weights{}, random)
	s := candidate.(*schedule)
	propagated, simulated := 0, 0
	for change := range 2000 {
		s.SetKind(random.IntN(kinds))
		before := s.score
		if s.Change(math.Inf(-1)); s.simulated {
			simulated++
		} else if len(s.journal) > 0 {
			propagated++
		}
		if s.score < before-20 {
			s.Undo()
		}
		fresh, _ := p.(*problem).NewCandidate(s.Answer(), games.Weights{}, random)
		verdict, err := p.Judge(t.Context(), s.Answer())
		sameTimes := slices.EqualFunc(s.times, fresh.(*schedule).times, func(a, b times) bool { return a.arrives == b.arrives && a.leaves == b.leaves })
		if err != nil || verdict.Score != s.score || !sameTimes {
			t.Fatalf("after change %d, it has %d, and the judge gives %d, %v; the times agree: %t", change, s.score, verdict.Score, err, sameTimes)
		}
	}
	if propagated < 100 || simulated < 100 {
		t.Errorf("%d changes were propagated, and %d simulated", propagated, simulated)
	}
}
