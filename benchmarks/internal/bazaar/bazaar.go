// Package bazaar is a held-out game of moves. Do not read it, or tune on it, while you change the search.
package bazaar

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/benchmarks/internal/seedfile"
	"github.com/evofarm/evofarm/games"
)

// Each turn the player gathers a good, or buys or skips the top card of a stall. Then the
// income is paid. A card gives either income or points, and deeper cards cost more.
// The size is the number of turns.
const (
	goods    = 5
	stalls   = 6
	gathered = 3
)

// New returns the game.
func New() games.Game { return game{} }

type game struct{}

func (game) Info() games.Info {
	return games.Info{
		Name:         "bazaar",
		Rules:        1,
		Direction:    games.Maximise,
		AnswerEnding: ".turns",
		Events: []games.Weight{
			{Name: "income", Default: 1, Help: "a card raised the income"},
			{Name: "points", Default: 1, Help: "a card gave points"},
		},
		Moves: []games.Weight{
			{Name: "buy", Default: 5, Help: "buying a card, where gathering has 1"},
			{Name: "skip", Default: 0.3, Help: "skipping a card"},
		},
		Guide: []games.Weight{{Name: "income", Default: 10, Help: "worth of one good a turn"}},
	}
}

func (game) Recognise(file games.File) bool { return strings.HasSuffix(file.Name, ".bazaar") }

type card struct {
	cost, income [goods]int32
	points       int32
}

type market struct {
	turns int
	cards [stalls][]card
}

func (game) Load(_ context.Context, source games.Source) (games.Problem, error) {
	random, turns, err := seedfile.Read(source.File.Data)
	if err != nil {
		return nil, err
	}
	m := &market{turns: turns}
	for stall := range stalls {
		for depth := range int32(turns) {
			var c card
			for range 2 {
				c.cost[random.IntN(goods)] += 1 + random.Int32N(8+10*depth)
			}
			if random.IntN(2) == 0 {
				c.income[random.IntN(goods)] = 1 + random.Int32N(2)
			} else {
				c.points = 1 + random.Int32N(10+10*depth)
			}
			m.cards[stall] = append(m.cards[stall], c)
		}
	}
	return m, nil
}

type verb uint8

const (
	gather verb = iota
	buy
	skip
)

var verbs = []string{gather: "gather", buy: "buy", skip: "skip"}

// An action's target is a good or a stall.
type action struct {
	verb   verb
	target int
}

func (m *market) readActions(answer []byte) (actions []action, err error) {
	for line := range strings.Lines(strings.TrimSpace(string(games.PlainText(answer)))) {
		var word string
		var target int
		_, err := fmt.Sscanln(line, &word, &target)
		v := slices.Index(verbs, word)
		if err != nil || v < 0 || target < 0 || target >= stalls || verb(v) == gather && target >= goods {
			return nil, games.Invalid("line %d: %.40q is not gather GOOD, buy STALL or skip STALL", len(actions)+1, line)
		}
		actions = append(actions, action{verb(v), target})
	}
	if len(actions) > m.turns {
		return nil, games.Invalid("it has %d turns, and the game has %d", len(actions), m.turns)
	}
	return actions, nil
}

func (m *market) Judge(_ context.Context, answer []byte) (verdict games.Verdict, err error) {
	actions, err := m.readActions(answer)
	if err != nil {
		return verdict, err
	}
	var stock, income [goods]int32
	left := m.cards
	for turn, a := range actions {
		var bought card
		switch a.verb {
		case gather:
			stock[a.target] += gathered
		case buy:
			bought = left[a.target][0]
			fallthrough
		case skip:
			left[a.target] = left[a.target][1:]
		}
		for good := range goods {
			if stock[good] < bought.cost[good] {
				return games.Verdict{}, games.Invalid("turn %d: there is too little of good %d", turn+1, good)
			}
			income[good] += bought.income[good]
			stock[good] += income[good] - bought.cost[good]
		}
		verdict.Score += int64(bought.points)
	}
	return verdict, nil
}
