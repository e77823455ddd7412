package search

import (
	"math/rand/v2"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/population"
)

// anneal is population annealing. All of a problem's annealers cool together, and between two stages
// copies of the better ones replace the worse. This file has a job's part, and cooling.go the planner's.
var anneal = Strategy{
	Name:       annealName,
	SteeredBy:  []configs.Group{configs.Moves, configs.Guide},
	NewPlanner: newCoolingPlanner,
	suits:      func(abilities ability.Set) bool { return abilities.Malleable },
	candidates: func(d Draw) (population.Population, int) { return d.promising(), 1 },
	search: func(r *runner) {
		job := &annealJob{runner: r, random: rand.New(&r.rng)}
		defer job.releaseAll()
		r.failure = job.search()
	},
}

const annealName = "anneal"

var annealFormat = codec.Format{Name: "plan of anneal", Version: 1}

// An annealPlan is one round's work: a part of a cooling, or a measurement of temperatures.
type annealPlan struct {
	Length time.Duration
	// The round's parents join the group's replicas.
	Group group
	// Trials is above 0 if the round is to measure.
	Trials int
	// To is the progress that the round is to reach. It selects once in Stride stages.
	To     float64
	Stride int
	// Record is the best score that anneal has had. No worse answer is taken before a cooling's end.
	Record *int64
}

type annealResults struct {
	Length time.Duration
	// Group is as the round left it.
	Group group
	// Measurement is nil unless the round was to measure.
	Measurement *measurement
	Record      *int64
	Cost        candidateCost
	Children    childCount
}

// An annealJob is one round of anneal.
type annealJob struct {
	*runner
	random    *rand.Rand
	annealers []*annealer
	record    *int64
	// answerBytes counts those that have been taken from candidates.
	answerBytes int64
	// builds counts the candidates that were made, and buildShare is their part of the round. So too for crossings.
	builds, crossings      int
	buildShare, crossShare float64
	copyCount              copyCount
	children               childCount
	// tolerance is a difference in merit that does not matter.
	tolerance float64
	// mix and penalty are for all the annealers.
	mix     mix
	penalty float64
}

func (j *annealJob) search() error {
	plan, err := codec.Decode[annealPlan](annealFormat, j.Plan)
	if err != nil {
		// With no planner, the round is a whole search.
		plan = annealPlan{Group: group{Width: 1}, To: 1, Stride: stages}
	}
	j.record = plan.Record
	j.copyCount = plan.Group.Copies
	j.tolerance = plan.Group.Temperatures.Cold
	j.mix = plan.Group.Mix
	j.mix.restart()
	j.penalty = plan.Group.Penalty.Now
	replicas := plan.Group.Replicas
	for _, parent := range j.Parents {
		replicas = append(replicas, replica{Answer: j.answerOf(&parent.Member), Origin: j.childOf(&parent.Member)})
	}
	for len(replicas) < plan.Group.Width {
		replicas = append(replicas, replica{})
	}
	if err := j.revive(replicas, nil); err != nil {
		return err
	}

	results := annealResults{Length: plan.Length, Group: plan.Group}
	g := &results.Group
	if a := j.annealers[0]; a.penalised != nil && j.penalty == 0 {
		g.Penalty = newPenalty(a.guessPenalty())
		j.setPenalty(g.Penalty.Now)
	}
	if plan.Trials > 0 {
		results.Measurement = new(measurement)
		*results.Measurement, err = j.measure(1, plan.Trials)
	} else {
		err = j.cool(plan, g)
		g.Selects = g.Progress > plan.Group.Progress && isMultiple(g.Progress, plan.Stride)
	}
	if err != nil {
		return err
	}
	j.midway = g.Progress < 1 || g.Cooling == 0 && len(j.Plan) > 0
	j.keepAnswers(g.Progress == 1)
	g.Copies = j.copyCount
	g.Mix = j.mix
	g.Worker = j.Origin.Worker
	results.Record = j.record
	results.Children = j.children
	g.Replicas = j.replicas()
	results.Cost = j.cost(plan.Length, g.Replicas)
	j.park(g.Replicas)
	j.results = codec.Encode(annealFormat, results)
	return nil
}

// measure uses the round up to some progress. The last trials do harm, so the annealer then goes back
// to its best answer, unless that would take long.
func (j *annealJob) measure(until float64, trials int) (measurement, error) {
	const affordable = 0.25
	a := j.annealers[0]
	// The record that the plan gave may be out of a trial's reach.
	record := j.record
	j.record = nil
	if j.best.found {
		j.record = new(j.best.score)
	}
	a.takePeak()
	found := a.measure(until, trials)
	if record != nil && !isBetter(j.Game.Direction, j.record, record) {
		j.record = record
	}
	score, valid := a.candidate.Score()
	harmed := j.best.found && (!valid || score != j.best.score)
	if !harmed || j.builds == 0 || j.buildShare > affordable {
		return found, nil
	}
	return found, j.revive([]replica{{Answer: j.best.answer, Origin: a.origin, Family: a.family}}, nil)
}

// cool takes a group through the round's stages.
func (j *annealJob) cool(plan annealPlan, g *group) error {
	if g.Temperatures.Hot == 0 {
		const share, trials = 0.2, 30
		m, err := j.measure(share, trials)
		if err != nil {
			return err
		}
		g.Temperatures = temperaturesOf(m, firstProfile)
	}
	g.Stages = append(g.Stages, make([]stageStats, stages)...)[:stages]
	for g.Progress < plan.To && j.more() && j.progress() < 1 {
		j.markBaseline(g)
		j.runStage(plan, g, min(plan.To, nextStage(g.Progress, 1)))
		if g.Progress < plan.To && isMultiple(g.Progress, plan.Stride) && j.more() {
			own := j.replicas()
			g.Copies = j.copyCount
			s := g.selection(ability.Of(j.Problem).Crossable, j.random)
			if err := j.revive(s.next(own, nil), own); err != nil {
				return err
			}
		}
	}
	return nil
}

// runStage gives each annealer an equal part of the time that is due up to some progress.
func (j *annealJob) runStage(plan annealPlan, g *group, to float64) {
	from := g.Progress
	began := j.progress()
	length := (1 - began) * (to - from) / (plan.To - from)
	temperature := func(done float64) float64 { return g.Temperatures.at(from + done*(to-from)) }
	stats := &g.Stages[int(from*stages)]
	valid := 0.0
	for i, a := range j.annealers {
		run := a.run(j.span(began+length*float64(i+1)/float64(len(j.annealers))), temperature, 0)
		stats.Losses += run.losses
		valid += run.valid / float64(len(j.annealers))
		// A profile compares stages, so they all need one penalty.
		if merit := a.meanMerit + (j.penalty-g.Penalty.First)*a.meanViolation; i == 0 || merit > stats.Merit {
			stats.Merit = merit
		}
	}
	stats.Time += scaled(plan.Length, length)
	g.Progress = to
	g.Penalty.follow(valid, from, to)
	j.setPenalty(g.Penalty.Now)
}

func (j *annealJob) isRecord(score int64) bool {
	return j.record == nil || j.Game.Direction.Better(score, *j.record)
}

// canTakeAnswer keeps the time spent on answers small beside that of the steps.
func (j *annealJob) canTakeAnswer() bool {
	const free = 16
	return j.answerBytes <= free*int64(len(j.best.answer))+j.steps/2
}

// keepAnswers makes survivors of the round's best answer and, at a cooling's end, of all the annealers.
func (j *annealJob) keepAnswers(cooled bool) {
	if j.best.found {
		j.keepAnswer(j.best)
	}
	for _, a := range j.annealers {
		if score, valid := a.candidate.Score(); valid && cooled {
			j.keepAnswer(best{found: true, score: score, answer: a.answer(), origin: a.origin})
		}
	}
}

// isBetter takes nil for no score.
func isBetter(direction games.Direction, a, b *int64) bool {
	return a != nil && (b == nil || direction.Better(*a, *b))
}
