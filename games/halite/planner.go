package halite

import (
	"cmp"
	"math/rand/v2"
)

// A plannerConfig is a fieldConfig, plus the parameters of the opening search and of
// the fight search.
type plannerConfig struct {
	fieldConfig
	rehearsals, interval, horizon, payback float64
	tactics                                tacticsConfig
}

func (d *plannerConfig) parameters() []parameter {
	parameters := d.fieldConfig.parameters()
	// The planner usually wins even fights, so by default it attacks as soon as it leads
	// against one opponent.
	own := map[*float64]float64{&d.siege: 1, &d.restraint: 0.4, &d.finalTurns: 10, &d.caution: 5, &d.alpha: 0.2, &d.distanceCost: 0.15, &d.hold: 6}
	for i, k := range parameters {
		parameters[i].Default = cmp.Or(own[k.value], k.Default)
	}
	return append(parameters,
		wholeParameter(&d.rehearsals, "rehearsals", 12, 0, 64, "variations of the field that are tried at a time, until the first fight"),
		wholeParameter(&d.interval, "interval", 5, 1, 50, "turns between two trials of variations"),
		wholeParameter(&d.horizon, "horizon", 30, 5, 100, "turns for which a variation is played"),
		ratioParameter(&d.payback, "payback", 20, 2, 100, "turns of production that count beside strength at the end of a trial"),
		wholeParameter(&d.tactics.passes, "passes", 3, 0, 8, "times that each piece in a fight reconsiders its order"),
		realParameter(&d.tactics.trust, "trust", 0.6, 0, 1, "chance that an enemy piece is expected to move as field would"),
		realParameter(&d.tactics.cellWorth, "cell_worth", 2, 0, 10, "value of a cell in a fight, in turns of production"),
		realParameter(&d.tactics.push, "push", 0.1, 0, 0.6, "value of a step to a lower potential, as a share of the piece's strength"),
	)
}

// A plannerBot is a fieldBot with two searches. In the opening it tunes its parameters
// to the map by playing ahead. In a fight it picks each piece's best response to a
// sample of enemy orders.
type plannerBot struct {
	plannerConfig
	field *fieldBot
	// models is indexed by seat. Each model is a default fieldBot that predicts another
	// player's orders.
	models  []*fieldBot
	tactics *tactics
	rng     *rand.Rand

	// opening is the best config for the opening so far. fought means that the opening is
	// over.
	opening fieldConfig
	fought  bool
	// engine, scratch and orders are for playing ahead.
	engine  *engine
	scratch *world
	orders  []order
}

func (d *plannerConfig) newBot(start *world, me tag, seed uint64) bot {
	p := &plannerBot{
		plannerConfig: *d, field: newFieldBot(d.fieldConfig, start, me, seed), rng: rand.New(rand.NewPCG(seed, uint64(me))),
		opening: d.fieldConfig, engine: newEngine(start.size()), scratch: start.clone(),
		orders: make([]order, start.size()),
	}
	var standard fieldConfig
	setDefaults(&standard)
	for seat := range start.players {
		p.models = append(p.models, newFieldBot(standard, start, tag(seat+1), p.rng.Uint64()))
	}
	p.tactics = newTactics(d.tactics, p.field, p.rng)
	return p
}

func (p *plannerBot) move(w *world, orders []order) {
	p.field.fieldConfig = p.fieldConfig
	if !p.fought {
		if w.turn%int(p.interval) == 0 && p.rehearsals > 0 {
			p.rehearse(w)
		}
		p.field.fieldConfig = p.opening
	}
	p.field.move(w, orders)
	if p.tactics.findFighters(orders) {
		p.fought = true
		p.predict(w, p.orders)
		p.tactics.improve(p.orders, orders)
	}
}

// predict fills orders with the other players' orders, as the models predict them.
func (p *plannerBot) predict(w *world, orders []order) {
	clear(orders)
	for _, model := range p.models {
		if model.me != p.field.me {
			model.move(w, orders)
		}
	}
}

// maxRehearsalWork limits the cells times turns that rehearse simulates in one call, to
// about 0.1 s.
const maxRehearsalWork = 2_000_000

// rehearse tries random variations of p.opening from the current map, and keeps the
// best.
func (p *plannerBot) rehearse(w *world) {
	best := p.playAhead(w, p.opening)
	for range min(int(p.rehearsals), maxRehearsalWork/(w.size()*int(p.horizon))) {
		variation := p.vary(p.opening)
		if value := p.playAhead(w, variation); value > best {
			p.opening = variation
			best = value
		}
	}
}

// vary returns d with each parameter for expansion either kept or drawn again at
// random.
func (p *plannerBot) vary(d fieldConfig) fieldConfig {
	redraw := func(value *float64, lowest, highest float64) {
		if p.rng.IntN(2) == 0 {
			// Squaring favours the low end, where a change matters most.
			unit := p.rng.Float64()
			*value = lowest + float64(unit*unit*(highest-lowest))
		}
	}
	redraw(&d.alpha, 0.08, 0.6)
	redraw(&d.distanceCost, 0.02, 0.5)
	redraw(&d.captureCost, 0, 20)
	redraw(&d.hold, 5, 10)
	redraw(&d.waveHold, 0, 4)
	return d
}

// playAhead plays horizon turns with a config, and rates what the bot then owns. The
// other players stay still, because the randomness of a fight would hide the
// differences between openings.
func (p *plannerBot) playAhead(w *world, d fieldConfig) float64 {
	ahead := p.scratch
	copy(ahead.sites, w.sites)
	ahead.turn = w.turn
	p.field.fieldConfig = d
	for range int(p.horizon) {
		clear(p.orders)
		p.field.move(ahead, p.orders)
		p.engine.step(ahead, p.orders)
	}
	own := ahead.sumByPlayer()[p.field.me]
	return float64(p.payback*float64(own.production)) + float64(own.strength)
}
