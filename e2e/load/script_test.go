//go:build unix

package load

import (
	"math/rand/v2"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A script is what real searches found on a mine, for simulated workers to send again.
type script struct {
	populationSize int
	// outcomes are by strategy.
	outcomes map[string][]search.Outcome
	// ladder has valid answers with rising scores.
	ladder []search.Find
}

func rehearse(tb testing.TB, mine []byte) *script {
	const jobsPerStrategy, steps = 12, 100_000
	game := lifter.New()
	task := search.Task{
		Game:    game.Info(),
		Problem: must(game.Load(tb.Context(), games.Source{File: games.File{Name: "mine.map", Data: mine}}))(tb),
		Tuning:  toyconfig.Load(tb, problemfile.Catalogue{game}).Tuning("lifter", "mine"),
		Steps:   steps,
	}
	s := &script{populationSize: task.Tuning.Population.Size, outcomes: map[string][]search.Outcome{}}
	var best search.Find
	task.Improved = func(find search.Find) { best, task.Best = find, &find.Score }
	for _, strategy := range search.For(task.Problem, "auto") {
		for seed := range uint64(jobsPerStrategy) {
			task.Origin = population.Origin{Strategy: strategy.Name, Seed: seed, Worker: "worker-0000", Config: "00000000"}
			s.outcomes[strategy.Name] = append(s.outcomes[strategy.Name], must(search.Run(tb.Context(), task))(tb))
		}
	}
	for length := range len(best.Answer) {
		answer := best.Answer[:length]
		if score := must(task.Problem.Judge(tb.Context(), answer))(tb).Score; len(s.ladder) == 0 || score > s.ladder[len(s.ladder)-1].Score {
			s.ladder = append(s.ladder, search.Find{Answer: answer, Score: score})
		}
	}
	return s
}

func (s *script) report(job wire.Job) wire.Report {
	outcomes := s.outcomes[job.Origin.Strategy]
	outcome := outcomes[rand.IntN(len(outcomes))]
	return wire.Report{Job: job.JobHeader, Members: outcome.Survivors, Steps: outcome.Steps, Copies: outcome.Copies, CPU: job.Time}
}

// jobsPerBest is far fewer than a real farm needs after its first minutes.
const jobsPerBest = 10

// claim returns a new best for an unsolved problem, and now and then for another.
func (s *script) claim(job wire.Job) (_ wire.Claim, ok bool) {
	for _, rung := range s.ladder {
		if job.Best == nil || rung.Score > *job.Best {
			claim := wire.Claim{Problem: job.Problem, Answer: rung.Answer, Score: rung.Score, Origin: job.Origin}
			return claim, job.Best == nil || rand.IntN(jobsPerBest) == 0
		}
	}
	return wire.Claim{}, false
}
