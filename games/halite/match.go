package halite

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
)

// The indexes of the conditions in Sport.Conditions.
const (
	conditionSize = iota
	conditionHeight
	conditionContestSize
	conditionStartTime
	conditionTurnTime
)

func conditions() []games.Condition {
	const (
		maxMapSide = 100
		hour       = 3_600_000
	)
	return []games.Condition{
		conditionSize:        {Name: "size", Default: 30, Min: minMapSide, Max: maxMapSide, Help: "side length of the map; the map generator may make it smaller"},
		conditionHeight:      {Name: "height", Max: maxMapSide, Help: "height of the map, at least 12; size is then only the width; 0 means use size"},
		conditionContestSize: {Name: "contest_size", Max: 1, Help: "1 picks each map's size from 20 to 50, as the contest did, and ignores size and height"},
		conditionStartTime:   {Name: "start_ms", Default: 30_000, Min: 1, Max: hour, Help: "milliseconds in which an outside bot must send its name"},
		conditionTurnTime:    {Name: "turn_ms", Default: 1500, Min: 1, Max: hour, Help: "milliseconds in which an outside bot must send each turn's orders"},
	}
}

// A referee runs one match.
type referee struct {
	games.Match
	world   *world
	ranking *ranking
	// bots is indexed by seat. The entry of an outside program is nil.
	bots      []bot
	standings []games.Standing
	replay    replay
	orders    []order
	text      []byte
}

func (game) Play(ctx context.Context, match games.Match) (games.Result, error) {
	r, err := newReferee(match)
	if err != nil {
		return games.Result{}, err
	}
	r.greet(ctx)
	for engine := newEngine(r.world.size()); ctx.Err() == nil && !r.ranking.over(); {
		r.gatherOrders(ctx)
		r.ranking.add(engine.step(r.world, r.orders))
		if r.Record != nil {
			r.replay.add(r.orders, r.world)
		}
	}
	if err := ctx.Err(); err != nil {
		return games.Result{}, err
	}
	for seat, rank := range r.ranking.ranks() {
		r.standings[seat].Rank = rank
		r.standings[seat].Merit = r.ranking.fitness(seat, rank)
	}
	if r.Record != nil {
		err = r.replay.write(r.Record)
	}
	return games.Result{Standings: r.standings, Turns: r.world.turn}, err
}

func newReferee(match games.Match) (*referee, error) {
	players := len(match.Players)
	if players < minPlayers || players > maxPlayers {
		return nil, fmt.Errorf("a match has %d to %d players, not %d", minPlayers, maxPlayers, players)
	}
	w := startOf(match)
	r := &referee{
		Match: match, world: w, ranking: newRanking(w), replay: newReplay(w),
		bots: make([]bot, players), standings: make([]games.Standing, players), orders: make([]order, w.size()),
	}
	for seat, player := range match.Players {
		r.replay.names[seat] = cmp.Or(player.Name, player.Bot)
		if player.Link == nil {
			kind, err := findBot(player.Bot)
			if err != nil {
				return nil, err
			}
			r.bots[seat] = kind.newBot(player.Values, w, tag(seat+1), match.Seed)
		}
	}
	return r, nil
}

// startOf returns the starting map. A seed below 2³² gives the same map as in the
// official engine.
func startOf(match games.Match) *world {
	width := match.Conditions[conditionSize]
	height := max(minMapSide, cmp.Or(match.Conditions[conditionHeight], width))
	if match.Conditions[conditionContestSize] == 1 {
		// The sum of two random numbers from 0 to 3 has the contest's weights: 1, 2, 3, 4, 3,
		// 2, 1.
		randomBits := rand.NewPCG(match.Seed, 0).Uint64()
		width = 20 + 5*int(randomBits&3+randomBits>>2&3)
		height = width
	}
	return generate(width, height, len(match.Players), uint32(match.Seed^match.Seed>>32))
}

func (r *referee) receive(ctx context.Context, seat, limit int) ([]byte, error) {
	return r.Players[seat].Link.Receive(ctx, time.Duration(r.Conditions[limit])*time.Millisecond)
}

func (r *referee) greet(ctx context.Context) {
	for seat, player := range r.Players {
		if player.Link != nil {
			r.text = appendGreeting(r.text[:0], r.world, tag(seat+1))
			player.Link.Send(r.text)
		}
	}
	for seat, player := range r.Players {
		if player.Link == nil {
			continue
		}
		name, err := r.receive(ctx, seat, conditionStartTime)
		if err != nil {
			r.standings[seat].Forfeit = "at start-up: " + err.Error()
			r.replay.names[seat] = failedStartName(seat)
			r.ranking.markFailedStart(seat)
			r.world.eject(tag(seat + 1))
		} else {
			r.replay.names[seat] = cmp.Or(strings.TrimSpace(string(name[:min(len(name), maxNameLength)])), player.Name)
		}
	}
}

// gatherOrders collects every player's orders. A player that fails to reply is ejected
// only after all players have seen the map.
func (r *referee) gatherOrders(ctx context.Context) {
	clear(r.orders)
	r.text = r.text[:0]
	for seat, player := range r.Players {
		if player.Link != nil && r.ranking.alive(seat) {
			if len(r.text) == 0 {
				r.text = appendMap(r.text, r.world)
			}
			player.Link.Send(r.text)
		}
	}
	for seat, bot := range r.bots {
		// Check ctx before each bot, because six planners on a large map take a long time.
		if bot != nil && r.ranking.alive(seat) && ctx.Err() == nil {
			bot.move(r.world, r.orders)
		}
	}
	for seat, player := range r.Players {
		if player.Link == nil || !r.ranking.alive(seat) {
			continue
		}
		line, err := r.receive(ctx, seat, conditionTurnTime)
		if err == nil {
			err = readOrders(line, r.world, tag(seat+1), r.orders)
		}
		if err != nil {
			r.standings[seat].Forfeit = fmt.Sprintf("on turn %d: %v", r.world.turn+1, err)
			r.world.eject(tag(seat + 1))
		}
	}
}
