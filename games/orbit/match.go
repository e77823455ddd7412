package orbit

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/evofarm/evofarm/games"
)

// A player is one side of a match. An error from it is a forfeit.
type player interface {
	join(ctx context.Context, lastTick int) (limits, error)
	// design gets the defender's design if the player is the attacker, and else nil.
	design(ctx context.Context, granted limits, defence *stats) (stats, error)
	// decide does not change the battle. Its commands hold until its next call.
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
	// parallel lets two outside programs think at once, each against its own clock.
	parallel bool
	entries  [2]entry
	outcome
}

func (game) Play(ctx context.Context, match games.Match) (games.Result, error) {
	d, err := seat(match)
	if err != nil {
		return games.Result{}, err
	}
	lastTick := match.Conditions[conditionTicks]
	b := newBattle(duelSpace, 0, lastTick, nil)
	d.enter(ctx, lastTick)
	if !d.forfeited() {
		b = newDuel(drawStart(rand.New(rand.NewPCG(match.Seed, startStream))), d.entries, lastTick)
	}
	var tape *recorder
	if match.Record != nil {
		tape = new(recorder)
	}
	d.fight(ctx, b, tape)
	if err := ctx.Err(); err != nil {
		return games.Result{}, err
	}
	d.settle(b)
	for _, p := range d.players {
		p.leave(d.outcome)
	}
	if tape != nil {
		if err := tape.save(match, b, d.outcome); err != nil {
			return games.Result{}, fmt.Errorf("recording the match: %w", err)
		}
	}
	return d.result(b), nil
}

// startStream draws the start. Each seat has the stream of its own number, so
// that a change to one bot leaves the other chances of a seed as they were.
const startStream = 2

func seat(match games.Match) (*duel, error) {
	d := &duel{parallel: true}
	if len(match.Players) != len(d.players) {
		return nil, fmt.Errorf("a match has 2 players, not %d", len(match.Players))
	}
	if len(match.Conditions) != 1 || match.Conditions[conditionTicks] < 1 || match.Conditions[conditionTicks] > mostTicks {
		return nil, fmt.Errorf("a match needs a limit of 1 to %d ticks", mostTicks)
	}
	for i, p := range match.Players {
		if p.Link != nil {
			d.players[i] = &outsider{link: p.Link, role: role(i), clock: matchTime}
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

// ask puts a question to both players.
func (d *duel) ask(question func(r role) error) {
	if !d.parallel {
		d.forfeits = [2]error{question(attacker), question(defender)}
		return
	}
	var thinking sync.WaitGroup
	thinking.Go(func() { d.forfeits[attacker] = question(attacker) })
	d.forfeits[defender] = question(defender)
	thinking.Wait()
}

// enter gets the players' keys and designs.
func (d *duel) enter(ctx context.Context, lastTick int) {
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

func (d *duel) fight(ctx context.Context, b *battle, tape *recorder) {
	var commands [2][]command
	decide := func(r role) (err error) {
		commands[r], err = d.players[r].decide(ctx, b)
		return err
	}
	for tape.add(b); !b.over() && ctx.Err() == nil; tape.add(b) {
		d.ask(decide)
		if d.forfeited() {
			return
		}
		b.advance(commands)
	}
}

func (d *duel) settle(b *battle) {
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
	for r, fault := range d.forfeits {
		if fault != nil {
			standings[r].Forfeit = fault.Error()
		}
	}
	if !d.forfeited() {
		merit := attackersMerit(b, d.entries[defender].design)
		standings[attacker].Merit, standings[defender].Merit = merit, 1-merit
	}
	return games.Result{Standings: standings, Turns: b.tick}
}
