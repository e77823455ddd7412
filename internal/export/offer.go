package export

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
)

// Offer gives the farm each file that beats its answer in any part, and writes
// nothing. A file that cannot be offered is only logged.
func (f *Folder) Offer(ctx context.Context, farm Farm, problems []api.ProblemStatus, log *slog.Logger) error {
	listed, err := f.readManifest()
	if err != nil && !errors.Is(err, errDamaged) {
		return err
	}
	p := &pull{Folder: f, farm: farm, log: log}
	if err := p.prepare(ctx, listed, problems); err != nil {
		return err
	}
	for _, problem := range problems {
		err := p.offerIfBetter(ctx, problem)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			log.Warn("the search starts without the saved answer to "+problem.Name, "error", err)
		}
	}
	return nil
}

func (p *pull) offerIfBetter(ctx context.Context, problem api.ProblemStatus) error {
	name := p.names.choose(problem, problem.Name+p.farmGames[problem.Game].AnswerEnding)
	if _, err := os.Stat(p.pathOf(name)); os.IsNotExist(err) {
		return nil
	}
	file, err := p.locate(ctx, problem)
	if err != nil {
		return err
	}
	if err := file.read(); err != nil || !file.exists || file.matchesFarm() || file.isSuperseded() {
		return err
	}
	if err := p.checkNotProblem(ctx, file); err != nil {
		return err
	}
	found, err := p.judge(ctx, file)
	if err != nil {
		return err
	}
	return p.offer(ctx, file, found)
}

// offer imports a file if it may have a better part.
func (p *pull) offer(ctx context.Context, file *answerFile, found verdict) error {
	if !found.better && !found.partlyValid {
		return nil
	}
	judgement, err := p.farm.Import(ctx, file.problem.FullName(), file.data)
	// Import stores the valid parts before it reports the invalid ones.
	if err != nil && (!found.partlyValid || !errors.Is(err, games.ErrInvalid)) {
		return fmt.Errorf("%s stays as it is, but the farm could not take it: %w", file.path, err)
	}
	if judgement.Better {
		p.log.Warn(fmt.Sprintf("gave %s to the farm: %s", file.path, file.advantage(found)))
	}
	return nil
}
