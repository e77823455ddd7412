package search

import (
	"math"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/population"
)

// nrpa is nested rollout policy adaptation (Rosin, 2011). It plays games by a policy, and moves the
// policy towards the best of them. Each level repeats the level below, and learns from its results.
// The top level is shared by all slots; nrpaplanner.go has it.
var nrpa = Strategy{
	Name:       "nrpa",
	SteeredBy:  []configs.Group{configs.Replicate, configs.Moves, configs.Guide},
	NewPlanner: newPolicyPlanner,
	suits:      playable,
	candidates: func(d Draw) (population.Population, int) { return d.promising(), 1 },
	search:     searchNested,
}

var nrpaFormat = codec.Format{Name: "plan of nrpa", Version: 1}

// These were chosen on SameGame, where half or twice of any makes little difference.
const (
	// usualIterations is about how many each level has.
	usualIterations = 100
	// totalRate is how far a level moves its policy in all. The lowest level moves it by lowestTotalRate,
	// and only after every few playouts, which is steadier.
	totalRate, lowestTotalRate, playoutsPerAdapt = 45, 30, 4
	// One step of gradient ascent is right only while the policy changes little.
	largestRate = 1.5
)

// An nrpaPlan is one round's part of the top level.
type nrpaPlan struct {
	// Run counts the top level's fresh starts. With 0, the round is a whole search from its parent.
	Run int
	// Lessons stand for the policy, which the round makes again from them. The last has the best game.
	Lessons []lesson
	// Share is the round's part of one slot's time in the run.
	Share float64
	// Last means that the run ends with this round.
	Last bool
	// Rewards is the seed of the rewards.
	Rewards uint64
}

// A lesson is a game that a policy has been moved towards, and how far.
type lesson struct {
	Trace population.Trace `cbor:"1,keyasint"`
	Rate  float64          `cbor:"2,keyasint"`
}

type nrpaResults struct {
	Run   int
	Share float64
	// Best is the best game. Unless it is Scored, Fitness is its guide.
	Best    population.Trace
	Scored  bool
	Fitness float64
}

// A nestedSearch is one round of nrpa.
type nestedSearch struct {
	player
	// levels has the lowest first.
	levels   []*nestingLevel
	playouts int
}

// A nestingLevel has the policy with which its present search began, and that search's best game.
type nestingLevel struct {
	factors []float32
	best    playout
}

func searchNested(r *runner) {
	plan, err := codec.Decode[nrpaPlan](nrpaFormat, r.Plan)
	if err != nil {
		plan = nrpaPlan{Share: 1, Rewards: r.rng.Uint64()}
	}
	root := r.start()
	if parent := r.pickParent(0); parent != nil && plan.Run == 0 {
		root = r.rewind(parent, r.cutPoint(parent.Trace.Len()))
	}
	if root.state.Done() {
		root = r.start()
	}
	r.drawRewards(new(rng(plan.Rewards)))
	n := &nestedSearch{player: newPlayer(r, root)}
	n.learn(plan.Lessons)
	r.setUp = r.elapsed()
	best := n.searchTop(plan.Share)
	r.midway = plan.Run > 0 && !plan.Last
	r.results = codec.Encode(nrpaFormat, nrpaResults{
		Run: plan.Run, Share: plan.Share, Best: population.Pack(best.moves()), Scored: best.best.scored, Fitness: best.best.fitness,
	})
	if !best.best.scored && best.best.length > 0 {
		// Other strategies can go on from an unfinished game.
		root = n.root
		for _, move := range best.moves() {
			r.apply(&root, move)
		}
		r.keep(root)
	}
}

// learn makes the policy of some lessons, and leaves the last one's game as the known one.
func (n *nestedSearch) learn(lessons []lesson) {
	for _, l := range lessons {
		n.replay(l.Trace.Moves())
		n.follow()
		n.adapt(&n.known, l.Rate)
	}

	// A game may never end, and one that does may have no score before. So the limit is drawn.
	const shortest, longest = 128, 8192
	n.limit = math.MaxInt
	if n.Best != nil || n.rng.below(2) == 0 {
		n.limit = max(2*n.known.best.length, int(shortest*math.Pow(longest/shortest, float64(n.rng.fraction()))))
	}
}

// adapt takes a large rate in small steps.
func (n *nestedSearch) adapt(good *playout, rate float64) {
	steps := math.Ceil(min(rate, totalRate) / largestRate)
	for i := 0; i < int(steps) && n.more(); i++ {
		n.policy.adapt(good, float32(min(largestRate, rate/steps)))
	}
}

// nesting splits some playouts into levels with equally many iterations, and returns how many of each.
func nesting(playouts float64) (levels, iterations int) {
	playouts = max(1, min(playouts, 1e15))
	levels = max(1, int(math.Round(math.Log(playouts)/math.Log(usualIterations))))
	return levels, int(math.Round(math.Pow(playouts, 1/float64(levels))))
}

// searchTop does some share of the top level's iterations, and returns the best game. It sizes the
// lower levels by the speed that it sees.
func (n *nestedSearch) searchTop(share float64) *playout {
	const firstPlayouts, fastestGrowth = 8, 64
	top := &playout{}
	top.copyAll(&n.known)
	began := n.progress()
	playouts := float64(firstPlayouts)
	for before := began; n.more() && (n.playouts == 0 || before < 1); {
		if found := n.searchLevel(nesting(playouts)); found.best.outranks(top.best) {
			top.copyAll(found)
		}
		now := n.progress()
		if n.hasBudget() {
			n.adapt(top, totalRate*share*(now-before))
			perRound := float64(n.playouts) / max(now-began, math.SmallestNonzeroFloat32)
			_, iterations := nesting(perRound / share)
			left := max(1, math.Round(float64(iterations)*share*(1-now)))
			playouts = min(perRound*(1-now)/left, fastestGrowth*float64(n.playouts))
		} else {
			// With no end in sight, each iteration is longer than the last.
			n.adapt(top, 1)
			playouts *= 1.1
		}
		before = now
	}
	return top
}

// searchLevel returns the best game of a search that begins with the present policy, and leaves the
// policy as it was. The game is valid until the next search of that level.
func (n *nestedSearch) searchLevel(level, iterations int) *playout {
	for len(n.levels) < level {
		n.levels = append(n.levels, &nestingLevel{})
	}
	own := n.levels[level-1]
	own.factors = append(own.factors[:0], n.policy.factors...)
	defer func() { own.factors, n.policy.factors = n.policy.factors, own.factors }()
	if level == 1 {
		return n.searchLowest(iterations)
	}
	best := &own.best
	for i := 0; i == 0 || i < iterations && n.more(); i++ {
		if found := n.searchLevel(level-1, iterations); i == 0 || found.best.atLeast(best.best) {
			best.copyAll(found)
		}
		n.policy.adapt(best, min(largestRate, totalRate/float32(iterations)))
	}
	return best
}

func (n *nestedSearch) searchLowest(playouts int) *playout {
	for i := 1; i == 1 || i <= playouts && n.more(); i++ {
		n.play()
		n.playouts++
		if i == 1 || n.latest.best.atLeast(n.known.best) {
			n.follow()
		}
		if i%playoutsPerAdapt == 0 {
			n.policy.adapt(&n.known, min(largestRate, lowestTotalRate*playoutsPerAdapt/float32(playouts)))
		}
	}
	return &n.known
}
