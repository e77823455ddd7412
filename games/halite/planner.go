package halite

import (
	"cmp"
	"math/rand/v2"
)

// A plannerDesign is a field's, and the numbers of two searches.
type plannerDesign struct {
	fieldDesign
	rehearsals, interval, horizon, payback float64
	tactics                                tacticsDesign
}

func (d *plannerDesign) knobs() []knob {
	knobs := d.fieldDesign.knobs()
	// It tends to win even fights, so it starts one as soon as it leads in a duel.
	own := map[*float64]float64{&d.siege: 1, &d.restraint: 0.4, &d.finalTurns: 10, &d.caution: 5, &d.alpha: 0.2, &d.distanceCost: 0.15, &d.hold: 6}
	for i, k := range knobs {
		knobs[i].Default = cmp.Or(own[k.value], k.Default)
	}
	return append(knobs,
		whole(&d.rehearsals, "rehearsals", 12, 0, 64, "variations of the field that are tried at a time, until the first fight"),
		whole(&d.interval, "interval", 5, 1, 50, "turns between those trials"),
		whole(&d.horizon, "horizon", 30, 5, 100, "turns for which a variation is played"),
		ratio(&d.payback, "payback", 20, 2, 100, "turns of production that count beside strength at the end of a trial"),
		whole(&d.tactics.passes, "passes", 3, 0, 8, "times that each piece in a fight reconsiders its order"),
		plain(&d.tactics.trust, "trust", 0.6, 0, 1, "chance that an enemy piece is expected to move as field would"),
		plain(&d.tactics.cellWorth, "cell_worth", 2, 0, 10, "turns of production that a cell is worth in a fight"),
		plain(&d.tactics.push, "push", 0.1, 0, 0.6, "worth of a step down the field, as a share of the piece's strength"),
	)
}

// A planner is a field that fits its numbers to the map by playing ahead, and
// whose pieces in a fight answer a sample of the enemy's possible orders.
type planner struct {
	plannerDesign
	field *field
	// models are by seat. They stand in for the other players, and are fields at their defaults.
	models  []*field
	tactics *tactics
	random  *rand.Rand

	// opening is the best variation so far, and fought says that its time is over.
	opening fieldDesign
	fought  bool
	// engine, scratch and orders are for playing ahead.
	engine  *engine
	scratch *world
	orders  []order
}

func (d *plannerDesign) newBot(start *world, me tag, seed uint64) bot {
	p := &planner{
		plannerDesign: *d, field: newField(d.fieldDesign, start, me, seed), random: rand.New(rand.NewPCG(seed, uint64(me))),
		opening: d.fieldDesign, engine: newEngine(start.size()), scratch: start.clone(),
		orders: make([]order, start.size()),
	}
	var standard fieldDesign
	setDefaults(&standard)
	for seat := range start.players {
		p.models = append(p.models, newField(standard, start, tag(seat+1), p.random.Uint64()))
	}
	p.tactics = newTactics(d.tactics, p.field, p.random)
	return p
}

func (p *planner) move(w *world, orders []order) {
	p.field.fieldDesign = p.fieldDesign
	if !p.fought {
		if w.turn%int(p.interval) == 0 && p.rehearsals > 0 {
			p.rehearse(w)
		}
		p.field.fieldDesign = p.opening
	}
	p.field.move(w, orders)
	if p.tactics.findFighters(orders) {
		p.fought = true
		p.predict(w, p.orders)
		p.tactics.improve(p.orders, orders)
	}
}

// predict replaces the orders with those that the models give.
func (p *planner) predict(w *world, orders []order) {
	clear(orders)
	for _, model := range p.models {
		if model.me != p.field.me {
			model.move(w, orders)
		}
	}
}

// mostRehearsed bounds the cells times turns of one turn's rehearsals, to about a tenth of a second.
const mostRehearsed = 2_000_000

// rehearse replaces the opening with any variation that does better from here.
func (p *planner) rehearse(w *world) {
	best := p.playAhead(w, p.opening)
	for range min(int(p.rehearsals), mostRehearsed/(w.size()*int(p.horizon))) {
		variation := p.vary(p.opening)
		if worth := p.playAhead(w, variation); worth > best {
			p.opening = variation
			best = worth
		}
	}
}

// vary changes the numbers that steer expansion. Each is drawn afresh, or kept.
func (p *planner) vary(d fieldDesign) fieldDesign {
	redraw := func(value *float64, least, most float64) {
		if p.random.IntN(2) == 0 {
			// Squaring favours the low end, where a change matters most.
			unit := p.random.Float64()
			*value = least + float64(unit*unit*(most-least))
		}
	}
	redraw(&d.alpha, 0.08, 0.6)
	redraw(&d.distanceCost, 0.02, 0.5)
	redraw(&d.captureCost, 0, 20)
	redraw(&d.hold, 5, 10)
	redraw(&d.waveHold, 0, 4)
	return d
}

// playAhead rates a design by what it owns at the horizon. The other players stand
// still, as the luck of a fight would drown the differences between openings.
func (p *planner) playAhead(w *world, d fieldDesign) float64 {
	ahead := p.scratch
	copy(ahead.sites, w.sites)
	ahead.turn = w.turn
	p.field.fieldDesign = d
	for range int(p.horizon) {
		clear(p.orders)
		p.field.move(ahead, p.orders)
		p.engine.step(ahead, p.orders)
	}
	own := ahead.holdings()[p.field.me]
	return float64(p.payback*float64(own.production)) + float64(own.strength)
}
