package search

import (
	"maps"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/population"
)

// literalBot is randbot and evobot as their description reads, with a new state
// and route for every step. It borrows only the rng and the choice of a move.
type literalBot struct {
	*runner
	size int
	bag  []literalPosition
}

type literalPosition struct {
	state games.State
	route []games.Move
}

func (b *literalBot) draw(slots int) int {
	if i := b.rng.below(slots); i < len(b.bag) {
		return i
	}
	return 0
}

func (b *literalBot) insert(p literalPosition) {
	if len(b.bag)-1 < b.size {
		b.bag = append(b.bag, p)
	} else {
		b.bag[1+b.rng.below(b.size)] = p
	}
}

func (b *literalBot) play(p literalPosition, slot int, bonusShare float32) (next literalPosition, events games.Events, moved bool) {
	b.steps++
	move, ok := b.weightedMove(p.state, bonusShare)
	if !ok {
		b.bag[slot] = b.bag[0]
		return p, 0, false
	}
	next = literalPosition{b.simulator.Start(), append(slices.Clone(p.route), move)}
	next.state.CopyFrom(p.state)
	return next, next.state.Apply(move), true
}

func (b *literalBot) randbot() {
	slot := b.draw(b.size)
	if p, _, moved := b.play(b.bag[slot], slot, 0); moved && !p.state.Done() {
		b.insert(p)
	}
}

func (b *literalBot) evobot() {
	slot := b.draw(b.size + 1)
	p := b.bag[slot]
	for range 1 + b.rng.below(b.Tuning.Evolve.ChainLength) {
		copies := 1
		for range 1 + b.rng.below(b.Tuning.Evolve.LinkLength) {
			if b.steps == b.Steps {
				return
			}
			var events games.Events
			p, events, _ = b.play(p, slot, 1)
			if p.state.Done() {
				return
			}
			for event, weight := range b.Tuning.Replicate {
				copies += int(events>>event&1) * int(weight)
			}
		}
		for range copies {
			b.insert(p)
		}
	}
}

func TestWalkAndEvolveAreTheBotsAsDescribed(t *testing.T) {
	testenv.Slow(t)
	changed := []configs.Setting{
		{Key: "walk.bag_size", Value: "7"}, {Key: "evolve.bag_size", Value: "13"},
		{Key: "evolve.chain_length", Value: "5"}, {Key: "evolve.link_length", Value: "2"},
		{Key: "games.lifter.replicate.rock", Value: "4"}, {Key: "games.lifter.moves.wait", Value: "0"},
	}
	for _, settings := range [][]configs.Setting{nil, changed} {
		for strategy, iterate := range map[string]func(*literalBot){"walk": (*literalBot).randbot, "evolve": (*literalBot).evobot} {
			// Enough steps for the trails to be compacted several times.
			task := lifterTask(t, busyMine, strategy, 150_000, settings...)
			bot := &literalBot{runner: newRunner(task), size: task.Tuning.Evolve.BagSize}
			if strategy == "walk" {
				bot.size = task.Tuning.Walk.BagSize
			}
			bot.bag = []literalPosition{{state: bot.simulator.Start()}}
			for bot.steps < task.Steps {
				iterate(bot)
			}
			want := map[string]bool{}
			for _, p := range bot.bag {
				want[string(population.Pack(p.route))] = true
			}

			outcome, _ := runTask(t, task)
			got := map[string]bool{"": true}
			for _, member := range outcome.Survivors[:len(outcome.Survivors)-1] { // The last is the best.
				got[string(member.Trace)] = true
			}
			if !maps.Equal(got, want) || outcome.Steps != task.Steps {
				t.Errorf("%s with %v: after %d steps its bag of %d differs from the bot's of %d", strategy, settings, outcome.Steps, len(got), len(want))
			}
		}
	}
}

func TestAReplicationWeightChangesTheCopiesMade(t *testing.T) {
	// One lambda, and a budget of one move: the bag shows the copies of that move.
	const mine = "R\\  L\n"
	for weight, want := range map[string]int{"0": 1, "1": 2, "7": 8} {
		task := lifterTask(t, mine, "evolve", 1,
			configs.Setting{Key: "games.lifter.replicate.lambda", Value: weight},
			configs.Setting{Key: "games.lifter.replicate.complete", Value: "0"},
			configs.Setting{Key: "evolve.link_length", Value: "1"})
		r := newRunner(task)
		e := evolver{runner: r, bag: newBag(r, 100)}
		e.chain()
		if got := len(e.bag.slots) - 1; got != want || r.copies[0] != int64(want-1) {
			t.Errorf("weight %s made %d copies and counted %d extra, want %d in all", weight, got, r.copies[0], want)
		}
	}
}

func TestAFractionalWeightIsAChanceOfACopy(t *testing.T) {
	task := lifterTask(t, busyMine, "evolve", 1, configs.Setting{Key: "games.lifter.replicate.lambda", Value: "1.25"})
	e := evolver{runner: newRunner(task), met: slices.Repeat([]games.Events{1}, 40_000)}
	if copies := e.extraCopies(); copies < 49_600 || copies > 50_400 {
		t.Errorf("40,000 events of weight 1.25 earned %d copies", copies)
	}
}
