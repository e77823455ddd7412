package dispatch

import (
	"context"
	"maps"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/parameter"
	"github.com/evofarm/evofarm/internal/search/tuner"
)

func (b *solverBuild) studyKey() string { return b.status.Game + "/" + b.solver.Name }

// giveStudy gives a build that is in force its solver's study. A new build starts from the best setting of the last.
func (s *state) giveStudy(b *solverBuild) {
	if len(b.solver.Parameters) == 0 {
		return
	}
	if earlier := s.studies[b.studyKey()]; earlier == nil || earlier.Build != b.status.Build {
		s.studies[b.studyKey()] = tuner.NewStudy(b.status.Build, b.solver.Parameters, earlier)
	}
	b.study = s.studies[b.studyKey()]
}

// Load reads the studies and the log of runs. Call it before Bests.Load.
func (d *Dispatcher) Load(ctx context.Context) error {
	studies, err := d.store.Studies(ctx)
	if err != nil {
		return err
	}
	pages, err := d.store.RunLog(ctx)
	d.with(func(s *state) {
		s.studies, s.runLog = studies, newRunLog(pages)
		for game := range s.inForce.Records {
			s.listBuilds(game)
		}
	})
	return err
}

// saveSolvers stores the studies and the pages of the log that have changed.
func (d *Dispatcher) saveSolvers(ctx context.Context) error {
	var changes []records.Change
	var pages []records.RunPage
	var studies map[string]bool
	d.with(func(s *state) {
		pages = s.runLog.takeUnsaved()
		studies, s.unsavedStudies = s.unsavedStudies, map[string]bool{}
		for key := range studies {
			changes = append(changes, records.PutStudy(key, s.studies[key]))
		}
	})
	for _, page := range pages {
		changes = append(changes, records.PutRunPage(page))
	}
	err := d.store.Write(ctx, changes...)
	if err != nil {
		d.with(func(s *state) {
			s.runLog.unsaved += len(pages)
			maps.Copy(s.unsavedStudies, studies)
		})
	}
	return err
}

// Parameters has an entry for each solver in use that has any.
func (d *Dispatcher) Parameters() []api.SolverParameters {
	all := []api.SolverParameters{}
	for _, c := range d.copyStudies() {
		c.found.Parameters = c.study.Findings(c.pinned)
		all = append(all, c.found)
	}
	return all
}

// TunedSolvers is Parameters with the trials.
func (d *Dispatcher) TunedSolvers() []api.Tuned {
	all := []api.Tuned{}
	for _, c := range d.copyStudies() {
		all = append(all, api.Tuned{
			Game: c.found.Game, Name: c.found.Solver, Trials: c.found.Trials, Problems: c.found.Problems,
			Parameters: c.study.Plots(c.pinned), Losses: c.study.Losses(),
		})
	}
	return all
}

// A studyCopy is read with the state unlocked, since with many parameters its findings take a while.
type studyCopy struct {
	found  api.SolverParameters
	study  *tuner.Study
	pinned parameter.Setting
}

func (d *Dispatcher) copyStudies() (copies []studyCopy) {
	d.with(func(s *state) {
		for _, b := range s.buildsInUse() {
			if b.study != nil {
				found, pinned := s.parametersOf(b)
				copies = append(copies, studyCopy{found, b.study.Snapshot(), pinned})
			}
		}
	})
	return copies
}

// parametersOf leaves out the findings.
func (s *state) parametersOf(b *solverBuild) (api.SolverParameters, parameter.Setting) {
	parameters := b.solver.Parameters
	pinned := parameter.Parse(parameters, s.inForce.Config.GeneralSolver(b.status.Game, b.solver.Name).Pinned)
	found := api.SolverParameters{
		Game: b.status.Game, Solver: b.solver.Name, Build: b.status.Build, Trials: b.study.Trials(),
		Problems: map[string]map[string]string{},
	}
	general := b.study.Best("").With(pinned).Texts(parameters)
	for _, p := range s.problems {
		if p.ref.Game != b.status.Game {
			continue
		}
		own := b.study.Best(p.ref.String()).With(b.pinnedOn(p)).Texts(parameters)
		maps.DeleteFunc(own, func(name, text string) bool { return general[name] == text })
		if len(own) > 0 {
			found.Problems[p.ref.String()] = own
		}
	}
	return found, pinned
}
