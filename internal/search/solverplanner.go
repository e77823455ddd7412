package search

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/parameter"
	"github.com/evofarm/evofarm/internal/search/tuner"
	"github.com/evofarm/evofarm/population"
)

// A SolverPlanner chooses the parents, stages, lengths and parameters of one outside solver's runs
// on one problem. It knows answers only as bytes with a merit, so it needs no game. Its exported
// fields are stored.
type SolverPlanner struct {
	Build string `cbor:"1,keyasint"`
	// Spent has the slots' time that was given to each purpose.
	Spent map[Purpose]time.Duration `cbor:"2,keyasint"`
	// SetUp is what a run needs before it can search, and Judging what its answer needs afterwards.
	SetUp   time.Duration `cbor:"3,keyasint"`
	Judging time.Duration `cbor:"4,keyasint"`
	// Least is the shortest run that may give a valid answer, as far as is known.
	Least time.Duration `cbor:"9,keyasint"`
	// Firsts counts the first runs that have ended.
	Firsts   int           `cbor:"5,keyasint"`
	Families families      `cbor:"6,keyasint"`
	Cooling  solverCooling `cbor:"7,keyasint"`
	// Polished is the merit of the farm's best when a run last polished it.
	Polished *float64 `cbor:"8,keyasint"`

	// beginning is set while a first run goes on.
	beginning bool
	// untried has the trials that wait for a slot.
	untried []SolverRun
}

// A Purpose says why a run was made.
type Purpose string

// The purposes.
const (
	// A First run has the best setting so far. If the farm chooses the solver's time, there are
	// two short ones. The second has a parent, as most runs will, and shows their set-up.
	First Purpose = "first"
	// Trial runs try a setting.
	Trial Purpose = "trial"
	// A Stage is a part of a cooling.
	Stage Purpose = "stage"
	// Polish runs start from an answer that the solver did not find.
	Polish Purpose = "polish"
	// A Whole run is any other.
	Whole Purpose = "whole"
	// Asked runs are those that a user has asked for. No planner makes them.
	Asked Purpose = "asked"
)

// SolverTraits say which placeholders a solver has.
type SolverTraits struct {
	Parent, Mate, Staged bool
	// Unit is that in which it is told its time, or 0 if it is not told.
	Unit time.Duration
}

// Flexible reports whether the planner chooses how long runs are.
func (t SolverTraits) Flexible() bool { return t.Parent && t.Unit > 0 }

// A SolverDraw is what the choice of a run depends on.
type SolverDraw struct {
	SolverTraits
	// Budget has no Round. A run is never longer than Longest.
	Budget Budget
	// Fixed means that the user has set the length of each run. Shortest is then Longest.
	Fixed bool
	// FarmLeft is the time until the search ends, or 0 if no end is known.
	FarmLeft time.Duration
	// Judges is how many answers may wait for the judge at once, in time that counts.
	Judges int
	// Best is the merit of the farm's best, or nil. BestIsOwn means that this build found it.
	Best      *float64
	BestIsOwn bool
	// Exchange is as in the config.
	Exchange bool
	// Study is nil for a solver without parameters. Problem is the problem's name in it.
	Study   *tuner.Study
	Problem string
	Pinned  parameter.Setting
	Random  *rand.Rand
}

func (d SolverDraw) tunes() bool { return d.Study != nil && d.Study.CanTune(d.Pinned) }

// A SolverParent is the zero value for a fresh start.
type SolverParent struct {
	// Answer is as the solver wrote it.
	Answer []byte
	Origin population.Origin
	// OnBest means the farm's bests, with the answers in Parts in place of some of them.
	OnBest bool
	Parts  map[string][]byte
}

// ID is that which its own answers would have as one member, or 0 if it has none.
func (p SolverParent) ID() uint64 {
	answer := p.Answer
	for _, part := range slices.Sorted(maps.Keys(p.Parts)) {
		answer = slices.Concat(answer, p.Parts[part])
	}
	if answer == nil {
		return 0
	}
	return replica{Answer: answer}.memberID()
}

// A SolverRun is the plan of one run.
type SolverRun struct {
	Purpose      Purpose
	Length       time.Duration
	From, To     float64
	Parent, Mate SolverParent
	Setting      parameter.Setting

	family uint64
	// start is the replica with which a stage begins.
	start replica
	// stage numbers the stage of a cooling, and trial is the run's place in its batch.
	stage, trial int
	batch        *trialBatch
}

// A SolverResult is what became of a run.
type SolverResult struct {
	// Lost means that the run says nothing of the solver, as when its worker went silent.
	Lost, Failed bool
	// State is the run's last output, or nil. Merit is its merit, and Peak the highest of all its outputs.
	// Each is minus infinity without a valid answer.
	State       []byte
	Merit, Peak float64
	Origin      population.Origin
	// CPU is that of one thread.
	CPU, Judging time.Duration
}

// For returns the planner if it is that of a build. Another build keeps only the answers.
func (p *SolverPlanner) For(build string) *SolverPlanner {
	if p != nil && p.Build == build && p.Spent != nil {
		return p
	}
	next := &SolverPlanner{Build: build, Spent: map[Purpose]time.Duration{}}
	if p != nil {
		next.Families = p.Families
	}
	return next
}

// Stored returns a copy from which a restart can go on.
func (p *SolverPlanner) Stored() *SolverPlanner {
	return &SolverPlanner{
		Build: p.Build, Spent: maps.Clone(p.Spent), SetUp: p.SetUp, Judging: p.Judging, Least: p.Least, Firsts: p.Firsts,
		Families: p.Families, Cooling: p.Cooling.stored(), Polished: p.Polished,
	}
}

// DropAnswers forgets all that may descend from a revoked answer.
func (p *SolverPlanner) DropAnswers() {
	p.Families, p.untried, p.Polished = nil, nil, nil
	p.Cooling = solverCooling{Stage: p.Cooling.Stage + 2}
}

// Waits reports whether the next run should wait for some that are running.
func (p *SolverPlanner) Waits(traits SolverTraits) bool {
	return p.beginning && traits.Flexible() || len(p.untried) == 0 && p.Cooling.waits()
}

// HasUntried reports whether a batch of trials has begun, and needs more slots.
func (p *SolverPlanner) HasUntried() bool { return len(p.untried) > 0 }

// Overhead is the time that a run costs beyond its length.
func (p *SolverPlanner) Overhead(judges int) time.Duration {
	const startingAProcess = 5 * time.Millisecond
	return startingAProcess + p.SetUp + p.Judging*time.Duration(max(1, judges))
}

// Plan makes the next run. offered is nil, or an answer that is owed a run, and has had some attempts.
func (p *SolverPlanner) Plan(d SolverDraw, offered *SolverParent, attempts int) (run SolverRun) {
	d.Budget = p.fitted(d)
	switch {
	case !p.beginning && p.firstIsDue(d):
		run = p.firstRun(d)
		p.beginning = true
	case offered != nil:
		run = p.polish(d, *offered, attempts)
	case len(p.untried) > 0 || p.beginTrials(d):
		run, p.untried = p.untried[0], p.untried[1:]
	case !d.Staged:
		run = p.wholeRun(d)
	case p.polishIsDue(d):
		p.Polished = d.Best
		run = p.polish(d, SolverParent{OnBest: true}, 0)
	default:
		run = p.nextStageRun(d)
	}
	if run.Setting == nil && d.Study != nil {
		run.Setting = d.Study.Best(d.Problem)
	}
	run.Setting = run.Setting.With(d.Pinned)
	if d.Fixed || run.Length > d.Budget.Longest {
		run.Length = d.Budget.Longest
	}
	if d.Flexible() {
		run.Length = max(d.Unit, run.Length.Truncate(d.Unit))
	}
	if run.Purpose != Trial {
		p.Spent[run.Purpose] += run.Length
	}
	return run
}

// fitted has the shortest run that is worth its overhead. A solver whose time is not the planner's to choose
// has one length, and no end that it could aim for.
func (p *SolverPlanner) fitted(d SolverDraw) Budget {
	const timePerOverhead = 5
	b := d.Budget
	b.Shortest = min(b.Longest, max(b.Shortest, d.Unit, p.Least, timePerOverhead*p.Overhead(d.Judges)))
	if !d.Flexible() {
		b.Shortest, b.Left = b.Longest, 0
	}
	b.Round = 4 * b.Shortest
	return b
}

func (p *SolverPlanner) firstIsDue(d SolverDraw) bool {
	if p.Firsts == 0 {
		return d.Flexible() || !d.Staged
	}
	return p.Firsts == 1 && d.Unit == time.Millisecond && !d.Fixed && len(p.Families) > 0
}

func (p *SolverPlanner) firstRun(d SolverDraw) SolverRun {
	const brief = 10 * time.Millisecond
	run := SolverRun{Purpose: First, To: 1, Length: d.Budget.Longest, family: d.Random.Uint64()}
	if d.Flexible() {
		run.Length = brief
	}
	if p.Firsts > 0 {
		run.Parent, run.family = p.Families[0].asParent(), p.Families[0].Family
	}
	return run
}

// wholeRun is for a solver without stages. Its runs grow with the time that it has had.
func (p *SolverPlanner) wholeRun(d SolverDraw) SolverRun {
	const timePerRun = 8
	spent := (p.Spent[Whole] + p.Spent[Trial]) / time.Duration(d.Budget.Slots)
	run := SolverRun{Purpose: Whole, To: 1, Length: max(d.Budget.Shortest, spent/timePerRun), family: d.Random.Uint64()}
	// Fresh starts fill the population, and then bring in new material.
	const leastFamilies, fresh = 4, 0.15
	if d.Parent && d.Exchange && (p.Families.isBehind(d.Best) && !d.BestIsOwn || len(p.Families) >= leastFamilies && d.Random.Float64() > fresh) {
		run.Parent, run.family = p.Families.draw(d)
		if d.Mate {
			run.Mate = p.Families.mate(run.family, d.Random)
		}
	}
	return run
}

func (p *SolverPlanner) polishIsDue(d SolverDraw) bool {
	const timePerPolish = 8
	isNew := d.Best != nil && !d.BestIsOwn && (p.Polished == nil || *d.Best > *p.Polished)
	return isNew && p.Families.isBehind(d.Best) && p.Spent[Polish] <= (p.Spent[Stage]+p.Spent[Trial])/timePerPolish
}

// PolishAttempts is how many runs an imported answer gets.
const PolishAttempts = 3

// polish takes an answer through the end of a cooling. Each attempt heats it more.
func (p *SolverPlanner) polish(d SolverDraw, parent SolverParent, attempts int) SolverRun {
	const timePerPolish = 16
	spent := (p.Spent[Whole] + p.Spent[Stage] + p.Spent[Trial]) / time.Duration(d.Budget.Slots)
	run := SolverRun{Purpose: Polish, To: 1, Parent: parent, Length: max(d.Budget.Round, spent/timePerPolish)}
	run.family = parent.ID()
	if d.Staged {
		run.From = [PolishAttempts]float64{0.75, 0.5, 0.25}[attempts]
	} else if i := p.Families.index(run.family); i >= 0 && attempts > 0 {
		run.Parent = p.Families[i].asParent()
	}
	if d.Mate && !d.Staged {
		run.Mate = p.Families.mate(run.family, d.Random)
	}
	return run
}

// Learn takes the result of a run that Plan made. It must be called once for each.
func (p *SolverPlanner) Learn(run SolverRun, result SolverResult, traits SolverTraits) {
	if result.Judging > 0 {
		// A busy machine makes the judge seem far slower than it is.
		p.Judging = min(result.Judging, cmp.Or(p.Judging+p.Judging/16, result.Judging))
	}
	state := replica{Answer: result.State, Merit: result.Merit, Origin: result.Origin, Family: run.family}
	switch run.Purpose {
	case First:
		if p.beginning = false; !result.Lost {
			p.Firsts++
		}
		if traits.Flexible() {
			p.SetUp = max(0, result.CPU-run.Length)
		}
	case Trial:
		p.learnFromTrial(run, result)
	case Stage:
		if result.State == nil && !result.Lost && !result.Failed {
			// It may write nothing, to say that it has found nothing better.
			state = run.start
		}
		p.Cooling.learn(run.stage, state, result.Lost)
	}
	switch {
	case !traits.Parent || run.To < 1:
	case !math.IsInf(result.Merit, -1):
		p.Families = p.Families.with(state)
	case len(p.Families) == 0 && !result.Lost:
		p.Least = max(p.Least, 2*run.Length)
	}
}

func (r replica) asParent() SolverParent { return SolverParent{Answer: r.Answer, Origin: r.Origin} }

func bestFirst(replicas []replica) []replica {
	return slices.SortedStableFunc(slices.Values(replicas), penalty{}.bestFirst)
}
