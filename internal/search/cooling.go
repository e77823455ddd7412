package search

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/population"
)

// A coolingPlanner leads all of a problem's annealers through one cooling after another. Its exported
// fields are stored.
type coolingPlanner struct {
	// Spent is the time of one slot.
	Spent        time.Duration `cbor:"1,keyasint"`
	Measurements measurements  `cbor:"2,keyasint"`
	// Profiles are those of the latest few coolings.
	Profiles []profile     `cbor:"3,keyasint"`
	Cost     candidateCost `cbor:"4,keyasint"`
	Series   series        `cbor:"5,keyasint"`
	Groups   groups        `cbor:"6,keyasint"`
	// Record is the best score of any annealer, and Earlier is that from before the latest cooling.
	Record  *int64 `cbor:"7,keyasint"`
	Earlier *int64 `cbor:"8,keyasint"`
	// Heat multiplies the first temperature of the latest cooling.
	Heat float64 `cbor:"9,keyasint"`
	// Joined is the ID of the member that last joined that cooling on its way.
	Joined uint64 `cbor:"10,keyasint"`
	// Polished is the ID of the member that was last polished, and Polishing the part of Spent that went on polishes.
	Polished  uint64        `cbor:"11,keyasint"`
	Polishing time.Duration `cbor:"12,keyasint"`
	// Penalty is that with which a group begins, or 0.
	Penalty  float64    `cbor:"13,keyasint,omitempty"`
	Ceiling  ceiling    `cbor:"14,keyasint"`
	Probes   probes     `cbor:"15,keyasint"`
	Children childCount `cbor:"16,keyasint"`

	direction games.Direction
	crossable bool
}

func newCoolingPlanner(game games.Info, problem games.Problem, stored []byte) Planner {
	p, err := codec.Decode[coolingPlanner](annealFormat, stored)
	if err != nil {
		p = coolingPlanner{}
	}
	p.Groups.repair()
	p.direction = game.Direction
	p.crossable = abilitiesOf(problem).Crossable
	return &p
}

func (p *coolingPlanner) State() []byte {
	stored := *p
	stored.Groups = p.Groups.stored()
	return codec.Encode(annealFormat, stored)
}

func (p *coolingPlanner) Plan(d Draw, budget Budget) Round {
	plan, parents := p.polish(d, budget)
	switch {
	case len(parents) > 0:
	case p.Probes.Due > 0 && len(d.Suggested) == 0:
		plan = p.Probes.plan(p.Groups.Front, p.Measurements.Pooled)
	default:
		plan, parents = p.choose(d, budget)
	}
	plan.Record = p.Record
	if isBetter(p.direction, p.Record, d.Best) {
		// The judge has not confirmed it, and may never do so.
		plan.Record = d.Best
	}
	p.Spent += plan.Length / time.Duration(budget.Slots)
	return Round{Parents: parents, Plan: codec.Encode(annealFormat, plan), Length: plan.Length}
}

// cool is the progress from which a member keeps most of what it has.
const cool = 0.6

// polish takes a new best from outside through the cold end of a short cooling. The main cooling may
// take hours to get that far. It returns no parent if no polish is due.
func (p *coolingPlanner) polish(d Draw, budget Budget) (plan annealPlan, parents []population.Parent) {
	// Polishes get at most one part in so many of the time, apart from the first.
	const parts, timePerBuild = 4, 8
	leaders := d.Members.Leaders(p.direction, 1)
	front := p.Groups.Front
	length := max(budget.Round, timePerBuild*p.Cost.Time)
	switch {
	case front.Cooling == 0 || len(leaders) == 0 || leaders[0].Origin.Strategy == annealName || !p.isFromOutside(leaders[0]):
	case leaders[0].ID() == p.Polished || p.Polishing > p.Spent/parts || length > budget.Longest:
	default:
		p.Polished = leaders[0].ID()
		p.Polishing += length / time.Duration(budget.Slots)
		g := group{Width: 1, Progress: cool, Temperatures: front.Temperatures, Penalty: newPenalty(p.Penalty)}
		return annealPlan{Length: length, Group: g, To: 1, Stride: stages}, []population.Parent{{Member: leaders[0], Copies: 1}}
	}
	return plan, nil
}

// isFromOutside reports whether a member is better than all that the annealers have had. The judge
// may score an annealer's own answer a little higher than it did.
func (p *coolingPlanner) isFromOutside(m population.Member) bool {
	return isBetter(p.direction, m.Score, p.Record) && (p.Record == nil || m.Origin.Strategy != annealName || !games.WithinDrift(*p.Record, *m.Score))
}

// choose goes on with a group that waits. Failing that it adds a group to the cooling or, if that is
// over, begins the next. A measurement may come first.
func (p *coolingPlanner) choose(d Draw, budget Budget) (plan annealPlan, parents []population.Parent) {
	g, resumed := p.Groups.resume(d.Worker, p.crossable, d.Random)
	front := p.Groups.Front
	switch {
	case resumed:
	case front.Cooling > 0 && front.Progress < 1:
		g, parents = p.addGroup(d, budget)
	default:
		isNew := p.Series.Coolings <= 0
		if isNew {
			p.Series = newSeries(nextHorizon(p.Spent, budget), medianProfile(p.Profiles), p.Cost, p.crossable)
		}
		if plan, due := p.Measurements.plan(p.Spent, p.Series, p.Cost, budget); due {
			return p.beginMeasurement(plan, d), d.Suggested
		}
		if isNew {
			p.Probes.schedule(p.Series, p.Cost, budget)
			// Old evidence fades, so that crossover gets another chance.
			p.Children = childCount{p.Children.Made / 2, p.Children.Better / 2}
		}
		g = p.beginCooling(d, budget)
		parents = p.fill(&g, d, budget)
	}
	g.Width = p.widthOf(g.Width)
	// Other slots' measurements may still be coming in.
	const early = 0.125
	if t := p.temperatures(g); g.Progress < early && t != g.Temperatures {
		g.Temperatures, g.Baseline = t, nil
	}
	plan.Group = g
	plan.pace(budget, p.Cost)
	p.Groups.start(g)
	return plan, slices.Concat(parents, p.joiners(g, d, budget))
}

// widthOf cuts a width that allowed for crossover, if that does not pay.
func (p *coolingPlanner) widthOf(planned int) int {
	if p.Children.pays() {
		return planned
	}
	return min(planned, cmp.Or(p.Series.PlainWidth, planned))
}

// beginMeasurement gives a plan a fresh start, since no short trial can match the result of a long cooling.
func (p *coolingPlanner) beginMeasurement(plan annealPlan, d Draw) annealPlan {
	p.Series = series{}
	plan.Group = group{Width: 1, Penalty: newPenalty(p.Penalty)}
	if len(p.Profiles) == 0 {
		plan.Group.Replicas = p.Groups.takeIdle(d.Worker)
	}
	return plan
}

func (p *coolingPlanner) beginCooling(d Draw, budget Budget) group {
	front := p.Groups.Front
	g := group{ID: d.Random.Uint64(), Cooling: front.Cooling + 1, Horizon: p.Series.next(budget), Width: p.widthOf(p.Series.Width), Penalty: newPenalty(p.Penalty)}
	p.Series.Coolings--
	p.Earlier = p.Record
	p.Joined = 0
	p.Heat = 1
	if p.Series.Coolings > 0 {
		// No one temperature suits every start, and with many coolings each can try its own.
		p.Heat = math.Exp2(2*d.Random.Float64() - 1)
	}
	return g
}

// addGroup copies the front. It uses other annealers if the cooling is still hot enough for them to catch up, or if copies are slow to make.
func (p *coolingPlanner) addGroup(d Draw, budget Budget) (group, []population.Parent) {
	const hot = 0.25
	g := p.Groups.fork(d.Random.Uint64())
	if g.Progress > 0 && (len(p.Groups.Idle) == 0 || g.Progress > hot && p.canBuild(g, budget)) {
		return g, nil
	}
	parents := p.fill(&g, d, budget)
	return g, parents
}

// canBuild reports whether one more candidate is worth its time to a group.
func (p *coolingPlanner) canBuild(g group, budget Budget) bool {
	const timePerBuild = 20
	return g.Horizon.left(g.Progress, budget) >= timePerBuild*p.Cost.Time
}

// fill gives a new group an idle annealer, and returns the members that are to join it. Fresh starts make up the rest.
func (p *coolingPlanner) fill(g *group, d Draw, budget Budget) (parents []population.Parent) {
	// A cooled member seldom leaves its local optimum, so most starts are fresh.
	const fresh = 0.7
	parents = slices.Clone(d.Suggested)
	for _, leader := range d.Members.Leaders(p.direction, 1) {
		// A group of one has room for only one start, so about one slot takes the leader.
		wanted := p.isFromOutside(leader) && (g.Width > 1 || d.Random.IntN(budget.Slots) == 0)
		// A cooling that the ceiling has capped keeps most of its start.
		capped := p.temperatures(*g).Hot == p.Ceiling.at(g.Horizon.Length)
		if len(parents) == 0 && (wanted || capped) {
			parents = append(parents, population.Parent{Member: leader, Copies: 1})
		}
	}
	g.Replicas, g.Baseline = nil, nil
	if len(parents) < g.Width {
		g.Replicas = p.Groups.takeIdle(d.Worker)
	}
	for range g.Width - len(g.Replicas) - len(parents) {
		for _, parent := range d.draw(d.promising(), 1) {
			if d.Random.Float64() > freshChance(fresh, &parent.Member) {
				parents = append(parents, parent)
			}
		}
	}
	return parents
}

func (p *coolingPlanner) temperatures(g group) temperatures {
	known := medianProfile(p.Profiles)
	if len(p.Profiles) == 0 && !g.Horizon.Last {
		// The first cooling is short, and is to show the problem at all temperatures that may matter.
		known.HeatCapacity = 0
	}
	t := temperaturesOf(p.Measurements.Pooled, known)
	if p.Probes.Paid.Hot > t.Hot {
		t = p.Probes.Paid
	}
	t.Hot *= p.Heat
	if most := p.Ceiling.at(g.Horizon.Length); t.Hot > most {
		t = temperatures{Hot: most, Cold: t.Cold * most / t.Hot}
	}
	return t
}

// joiners are the members from outside a cooling that join it on its way, such as an imported answer.
func (p *coolingPlanner) joiners(g group, d Draw, budget Budget) []population.Parent {
	switch {
	case g.Progress > 0 && len(d.Suggested) > 0:
		return d.Suggested
	case g.Progress < cool || len(g.Replicas) > g.Width || !p.canBuild(g, budget):
		return nil
	}
	for _, leader := range d.Members.Leaders(p.direction, 1) {
		fromThisCooling := leader.Origin.Strategy == annealName && isBetter(p.direction, leader.Score, p.Earlier)
		if !fromThisCooling && leader.ID() != p.Joined {
			p.Joined = leader.ID()
			return []population.Parent{{Member: leader, Copies: 1}}
		}
	}
	return nil
}
