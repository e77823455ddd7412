package dispatch

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/text/natural"
	"github.com/evofarm/evofarm/internal/wire"
)

// maxBuildBests is how many builds a problem remembers: those that ran last.
const maxBuildBests = 32

// changeBuildBest changes what a problem remembers of a build.
func (s *state) changeBuildBest(p *problem, build string, change func(*records.BuildBest)) {
	if p.bySolvers.Builds == nil {
		p.bySolvers.Builds = map[string]records.BuildBest{}
	}
	builds := p.bySolvers.Builds
	best := builds[build]
	change(&best)
	best.Latest = time.Now()
	builds[build] = best
	if len(builds) > maxBuildBests {
		delete(builds, slices.MinFunc(slices.Collect(maps.Keys(builds)), func(a, b string) int { return builds[a].Latest.Compare(builds[b].Latest) }))
	}
	s.unsaved[p] = true
}

// countForBuild counts a run on each part that it was to answer.
func (s *state) countForBuild(j *runningJob) {
	if j.job.Problem != j.problem.ref {
		return
	}
	for _, p := range j.run.parts {
		s.changeBuildBest(p, j.job.Origin.Build, func(best *records.BuildBest) { best.Runs++ })
	}
}

// creditBuild gives a build the scores of an output. It needs no job, since the judge may speak after a run is over.
func (s *state) creditBuild(claim wire.Claim, verdicts []bests.Verdict, inherits bool) {
	for _, verdict := range verdicts {
		ref := claim.Problem
		ref.Part = verdict.Part
		p := s.find(ref)
		if p == nil || p.ref != ref || !verdict.Valid() {
			continue
		}
		s.changeBuildBest(p, claim.Origin.Build, func(best *records.BuildBest) {
			best.Inherits = best.Inherits || inherits
			if best.Hash == "" || s.inForce.IsRevoked(p.ref, best.Hash, "") || p.part.Info.Direction.Better(verdict.Score, best.Score) {
				best.Hash, best.Score = verdict.Hash, verdict.Score
			}
		})
	}
}

// A buildRow is one problem's part of a table of builds.
type buildRow struct {
	ref   wire.Ref
	info  games.Info
	bests map[string]records.BuildBest
}

// BuildTables has one for each game whose solvers have run. It leaves out what is revoked.
func (d *Dispatcher) BuildTables() []api.BuildTable {
	rows := map[string][]buildRow{}
	d.with(func(s *state) {
		for _, p := range s.problems {
			if len(p.bySolvers.Builds) > 0 && p.file.rest != api.Removed {
				rows[p.ref.Game] = append(rows[p.ref.Game], buildRow{p.ref, p.part.Info, maps.Clone(p.bySolvers.Builds)})
			}
		}
	})
	inForce := d.registry.State()
	tables := []api.BuildTable{}
	for _, game := range inForce.GameStatuses() {
		if table := buildTable(inForce, game, rows[game.Name]); len(table.Builds) > 0 {
			tables = append(tables, table)
		}
	}
	return tables
}

func buildTable(inForce *registry.State, game api.GameStatus, rows []buildRow) api.BuildTable {
	table := api.BuildTable{Game: game.Name}
	for _, b := range game.Builds {
		if !b.Revoked && slices.ContainsFunc(rows, func(row buildRow) bool { return !row.bests[b.Build].Latest.IsZero() }) {
			table.Builds = append(table.Builds, api.BuildStanding{Solver: b.Solver, Build: b.Build, Current: b.Current})
		}
	}
	slices.SortFunc(rows, func(a, b buildRow) int {
		return cmp.Or(natural.Compare(a.ref.Name, b.ref.Name), natural.Compare(a.ref.Part, b.ref.Part))
	})
	for _, row := range rows {
		scores := make([]*int64, len(table.Builds))
		for i, b := range table.Builds {
			if best := row.bests[b.Build]; best.Hash != "" && !inForce.IsRevoked(row.ref, best.Hash, "") {
				scores[i] = &best.Score
			}
		}
		table.Problems = append(table.Problems, row.addTo(table.Builds, scores))
	}
	for i := range table.Builds {
		table.Builds[i].Relative /= float64(table.Builds[i].Problems)
	}
	return table
}

// addTo adds the row to the sums of some builds, which have those scores in it.
func (row buildRow) addTo(builds []api.BuildStanding, scores []*int64) api.BuildScores {
	var top *int64
	winners := 0
	for _, score := range scores {
		switch {
		case score == nil:
		case top == nil || row.info.Direction.Better(*score, *top):
			top, winners = score, 1
		case *score == *top:
			winners++
		}
	}
	shown := api.BuildScores{Name: row.ref.Name, Part: row.ref.Part, Scores: make([]*api.BuildScore, len(builds))}
	for i, score := range scores {
		b, best := &builds[i], row.bests[builds[i].Build]
		if best.Latest.IsZero() {
			continue
		}
		cell := &api.BuildScore{Score: api.Number(row.info, score)}
		if score != nil {
			cell.Text, cell.Wins = cell.Score.String(), *score == *top
			// For two positive scores, this is the smaller divided by the larger.
			cell.Relative = max(0, 1-float64(api.Distance(*score, *top))/max(1, math.Abs(float64(*score)), math.Abs(float64(*top))))
		}
		shown.Scores[i] = cell
		b.Runs += max(1, best.Runs) // Its first run may not have ended.
		b.Problems++
		b.Relative += cell.Relative
		b.Inherits = b.Inherits || best.Inherits
		if cell.Wins {
			b.Wins++
			if winners == 1 {
				b.Unique++
			}
		}
	}
	return shown
}
