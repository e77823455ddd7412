package dispatch

import (
	"fmt"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/search/tuner"
	"github.com/evofarm/evofarm/population"
)

// A solverBuild is one build of an outside solver, over all problems.
type solverBuild struct {
	solver plugin.Solver
	// queue names it in the schedule.
	queue string
	// packageHash is that of the latest package that has it.
	packageHash string
	// version also covers the assets and the threads, which may change its answers too.
	version string
	// These tell which placeholders it has.
	seeded, starts, timed, parted bool
	traits                        search.SolverTraits
	// study is nil unless it has parameters, and has been in force.
	study *tuner.Study
	// trying is the solver whose batch of trials has begun, if there is one.
	trying *solverState
	// wholeFile means that it reads the file as the user gave it, and not a piece that a split command made.
	wholeFile bool

	// status has its names, and counts its runs.
	status api.SolverStatus
	// begun is set at its first job.
	begun bool
	// needsItsTime is set once it has been cut short with nothing to show.
	needsItsTime bool
}

// listBuilds follows a push or a revocation. A build that stays keeps its counts.
func (s *state) listBuilds(game string) {
	s.gamesVersion++
	delete(s.builds, game)
	pushed := s.inForce.Package(game)
	if pushed == nil {
		return
	}
	for _, described := range pushed.Manifest.Solvers {
		id := pushed.Build(described)
		if s.inForce.Records[game].BuildIsRevoked(id) {
			continue
		}
		queue := queueOf(game, described.Name, id)
		if s.buildsByQueue[queue] == nil {
			s.buildsByQueue[queue] = &solverBuild{}
		}
		b := s.buildsByQueue[queue]
		b.describe(pushed, described)
		s.giveStudy(b)
		s.builds[game] = append(s.builds[game], b)
	}
}

func queueOf(game, solver, build string) string { return game + "/" + solver + "/" + build }

func (b *solverBuild) describe(pushed *plugin.Package, described plugin.Solver) {
	b.status.Game, b.status.Name, b.status.Build = pushed.Manifest.Name, described.Name, pushed.Build(described)
	b.queue = queueOf(b.status.Game, b.status.Name, b.status.Build)
	b.solver = described
	b.packageHash = pushed.Hash()
	b.version = fmt.Sprint(b.status.Build, " ", pushed.Rules(), " ", described.Threads)
	b.seeded = described.Uses(plugin.Seed)
	b.starts = described.Uses(plugin.Start)
	b.timed = solver.Timed(described)
	b.parted = described.Uses(plugin.Part)
	b.wholeFile = pushed.Manifest.Split == nil
	b.traits = search.SolverTraits{Parent: described.Uses(plugin.Parent), Mate: described.Uses(plugin.Mate), Staged: described.Uses(plugin.From)}
	if described.Uses(plugin.Seconds) {
		b.traits.Unit = time.Second
	} else if b.timed {
		b.traits.Unit = time.Millisecond
	}
}

// need is for a build that no worker can run.
func (b *solverBuild) need() string {
	return "it needs a " + strings.TrimSpace(b.solver.Platform+" worker with --allow-commands")
}

func (b *solverBuild) made(origin population.Origin) bool {
	return b.solver.Name == origin.Strategy && b.status.Build == origin.Build
}

func (f *file) allows(solver string) bool {
	return f.tuning.Strategy == search.Auto || f.tuning.Strategy == solver
}

func (b *solverBuild) countFailure(kind api.FailureKind) {
	switch kind {
	case api.Crashed:
		b.status.Crashed++
	case api.TimedOut:
		b.status.TimedOut++
	case api.Invalid:
		b.status.Invalid++
	case api.JudgeFailed:
		b.status.JudgeFailed++
	case api.Lost:
		b.status.Lost++
	}
}
