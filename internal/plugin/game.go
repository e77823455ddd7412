package plugin

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm"
)

// A game is a package's rules: a module, commands, or both.
type game struct {
	installed *Installed
	info      games.Info
	// commands is nil unless the game has a judge, split or render command that may run.
	commands *runner
	// module is nil unless the package has one.
	module *wasm.Game
}

func (i *Installed) openGame(ctx context.Context) (games.Game, error) {
	m := i.Manifest
	g := &game{installed: i, info: i.Info()}
	if !m.HasRules() {
		return nil, errors.New("its package has solvers, but no judge or module")
	}
	if m.RulesRunCommands() || m.Render != nil && i.host.AllowCommands {
		var err error
		if g.commands, err = i.newRunner(); err != nil {
			return nil, err
		}
	}
	if m.Module != nil {
		if err := g.openModule(ctx); err != nil {
			return nil, err
		}
	}
	if m.Split != nil {
		return &multipartGame{game: g, splits: newSplitCache()}, nil
	}
	return g, nil
}

func (g *game) Info() games.Info { return g.info }

func (g *game) Recognise(file games.File) bool { return g.installed.Manifest.Recognises(file.Name) }

func (g *game) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	switch {
	case g.module == nil:
		return g.loadJudged(ctx, source)
	case g.installed.Manifest.Render != nil:
		return g.module.LoadWithRenderer(ctx, source, commandRenderer{g, source})
	}
	return g.module.Load(ctx, source)
}

// Check makes the game a conform.Remote.
func (g *game) Check(ctx context.Context, source games.Source) error {
	if g.module == nil {
		return nil
	}
	return g.module.Check(ctx, source)
}

func (g *game) loadJudged(_ context.Context, source games.Source) (games.Problem, error) {
	return &judgedProblem{g, source}, nil
}

// A judgedProblem is a problem that a command judges.
type judgedProblem struct {
	game   *game
	source games.Source
}

func (p *judgedProblem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	verdict, err := p.judge(ctx, answer)
	switch {
	case err == nil || errors.Is(err, games.ErrInvalid):
		return verdict, err
	case ctx.Err() != nil:
		return games.Verdict{}, ctx.Err()
	}
	return games.Verdict{}, fmt.Errorf("the judge command failed: %w", err)
}

func (p *judgedProblem) judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	m := p.game.installed.Manifest
	run := p.game.commands.prepare(*m.Judge)
	defer run.cleanUp()
	run.values[Part] = p.source.Part
	run.addFile(Problem, p.source.File.Name, p.source.File.Data)
	run.addFileOrStdin(Answer, p.game.answerName(p.source.File), answer)
	output, err := run.execute(ctx, maxVerdictBytes)
	verdict, fault := m.readVerdict(output, run.wholeStderrLines())
	switch {
	case errors.Is(fault, games.ErrInvalid) && (err == nil || run.endedByItself()):
		return games.Verdict{}, fault // Many judges also exit with 1 for an invalid answer.
	case err != nil:
		return games.Verdict{}, err
	case fault != nil && run.exit.StderrMidLine:
		return games.Verdict{}, run.explain(fmt.Errorf("%w (a long line on standard error was cut, and is not read)", fault))
	case fault != nil:
		return games.Verdict{}, run.explain(fault)
	}
	return verdict, nil
}

func (g *game) answerName(problem games.File) string {
	return strings.TrimSuffix(problem.Name, path.Ext(problem.Name)) + g.info.AnswerEnding
}
