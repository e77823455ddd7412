package orbit

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/evofarm/evofarm/games"
)

// A player is one side of a match. An error from any method is a forfeit.
type player interface {
	join(ctx context.Context, lastTick int) (limits, error)
	// design receives the defender's design if the player is the attacker, and otherwise
	// nil.
	design(ctx context.Context, granted limits, defence *stats) (stats, error)
	// decide must not change b. The commands are valid until the next call.
	decide(ctx context.Context, b *battle) ([]command, error)
	leave(end outcome)
}

// An outcome is how a match ended.
type outcome struct {
	// winner is nil if both players forfeited at once.
	winner   *role
	forfeits [2]error
}

// A duel is a match in progress.
type duel struct {
	players [2]player
	// parallel lets two outside programs run at the same time, each with its own time
	// limit.
	parallel bool
	entries  [2]entry
	outcome
}

func (game) Play(ctx context.Context, match games.Match) (games.Result, error) {
	d, err := seatPlayers(match)
	if err != nil {
		return games.Result{}, err
	}
	lastTick := match.Conditions[conditionTicks]
	b := newBattle(duelSpace, 0, lastTick, nil)
	d.setUp(ctx, lastTick)
	if !d.forfeited() {
		b = newDuel(drawStart(rand.New(rand.NewPCG(match.Seed, startStream))), d.entries, lastTick)
	}
	var log *recorder
	if match.Record != nil {
		log = new(recorder)
	}
	d.fight(ctx, b, log)
	if err := ctx.Err(); err != nil {
		return games.Result{}, err
	}
	d.decideWinner(b)
	for _, p := range d.players {
		p.leave(d.outcome)
	}
	if log != nil {
		if err := log.save(match, b, d.outcome); err != nil {
			return games.Result{}, fmt.Errorf("recording the match: %w", err)
		}
	}
	return d.result(b), nil
}

// startStream is the random stream for the starting cell. Each seat uses the stream
// with its own number, so a change to one bot does not change the other random numbers
// of a seed.
const startStream = 2

func seatPlayers(match games.Match) (*duel, error) {
	d := &duel{parallel: true}
	if len(match.Players) != len(d.players) {
		return nil, fmt.Errorf("a match has 2 players, not %d", len(match.Players))
	}
	if len(match.Conditions) != 1 || match.Conditions[conditionTicks] < 1 || match.Conditions[conditionTicks] > maxTicks {
		return nil, fmt.Errorf("a match needs a limit of 1 to %d ticks", maxTicks)
	}
	for i, p := range match.Players {
		if p.Link != nil {
			d.players[i] = &externalPlayer{link: p.Link, role: role(i), timeLeft: matchTime}
			continue
		}
		if p.Bot != rgbName {
			return nil, fmt.Errorf("there is no bot %q; the only one is %s", p.Bot, rgbName)
		}
		s, err := newSettings(p.Values)
		if err != nil {
			return nil, err
		}
		d.players[i] = newRGB(s, role(i), rand.New(rand.NewPCG(match.Seed, uint64(i))))
		d.parallel = false
	}
	return d, nil
}

func (d *duel) forfeited() bool { return d.forfeits[attacker] != nil || d.forfeits[defender] != nil }

// ask calls question for both roles, and records each error as a forfeit.
func (d *duel) ask(question func(r role) error) {
	if !d.parallel {
		d.forfeits = [2]error{question(attacker), question(defender)}
		return
	}
	var wg sync.WaitGroup
	wg.Go(func() { d.forfeits[attacker] = question(attacker) })
	d.forfeits[defender] = question(defender)
	wg.Wait()
}

// setUp gets the players' keys and designs.
func (d *duel) setUp(ctx context.Context, lastTick int) {
	d.ask(func(r role) (err error) {
		d.entries[r].limits, err = d.players[r].join(ctx, lastTick)
		return err
	})
	var shown *stats
	for _, r := range [...]role{defender, attacker} {
		if d.forfeited() {
			return
		}
		e := &d.entries[r]
		e.design, d.forfeits[r] = d.players[r].design(ctx, e.limits, shown)
		if d.forfeits[r] == nil {
			d.forfeits[r] = checkDesign(e.design, r)
		}
		shown = &e.design
	}
}

func (d *duel) fight(ctx context.Context, b *battle, log *recorder) {
	var commands [2][]command
	decide := func(r role) (err error) {
		commands[r], err = d.players[r].decide(ctx, b)
		return err
	}
	log.add(b)
	for !b.over() && ctx.Err() == nil {
		d.ask(decide)
		if d.forfeited() {
			return
		}
		b.advance(commands)
		log.add(b)
	}
}

func (d *duel) decideWinner(b *battle) {
	switch {
	case !d.forfeited():
		d.winner = new(b.winner())
	case d.forfeits[attacker] == nil:
		d.winner = new(attacker)
	case d.forfeits[defender] == nil:
		d.winner = new(defender)
	}
}

func (d *duel) result(b *battle) games.Result {
	standings := []games.Standing{{Rank: 2}, {Rank: 2}}
	if d.winner != nil {
		standings[*d.winner] = games.Standing{Rank: 1, Merit: 1}
	}
	for r, cause := range d.forfeits {
		if cause != nil {
			standings[r].Forfeit = cause.Error()
		}
	}
	if !d.forfeited() {
		fitness := attackerFitness(b, d.entries[defender].design)
		standings[attacker].Merit = fitness
		standings[defender].Merit = 1 - fitness
	}
	return games.Result{Standings: standings, Turns: b.tick}
}
