package dispatch

import (
	"fmt"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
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
		queue := game + "/" + described.Name + "/" + id
		b := s.buildsByQueue[queue]
		if b == nil {
			b = &solverBuild{queue: queue, status: api.SolverStatus{Game: game, Name: described.Name, Build: id}}
			s.buildsByQueue[queue] = b
		}
		b.solver = described
		b.packageHash = s.inForce.PackageHash(game)
		b.version = fmt.Sprint(id, " ", pushed.Rules(), " ", described.Threads)
		b.seeded = described.Uses(plugin.Seed)
		b.starts = described.Uses(plugin.Start)
		b.timed = solver.Timed(described)
		b.parted = described.Uses(plugin.Part)
		b.wholeFile = pushed.Manifest.Split == nil
		s.builds[game] = append(s.builds[game], b)
	}
}

func (b *solverBuild) made(origin population.Origin) bool {
	return b.solver.Name == origin.Strategy && b.status.Build == origin.Build
}

func (b *solverBuild) allowedOn(f *file) bool {
	return f.tuning.Strategy == "auto" || f.tuning.Strategy == b.solver.Name
}

// buildFor returns an origin's build, or nil if that may not run on a file now.
func (s *state) buildFor(f *file, origin population.Origin) *solverBuild {
	for _, b := range s.builds[f.snapshot.Key.Game] {
		if b.made(origin) && b.allowedOn(f) {
			return b
		}
	}
	return nil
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
