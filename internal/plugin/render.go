package plugin

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/internal/text/svg"
)

// A commandRenderer draws the answers to one problem with the manifest's render command.
type commandRenderer struct {
	game   *game
	source games.Source
}

// Render fails if the command may not or cannot run here. The rules need no pictures, so they open all the same.
func (r commandRenderer) Render(ctx context.Context, answer []byte) ([]byte, error) {
	command := *r.game.installed.Manifest.Render
	if r.game.commands == nil {
		return nil, fmt.Errorf("the game's renderer: %w", ErrCommandsRefused)
	}
	if !command.RunsHere() {
		return nil, fmt.Errorf("the render command is for %s, but this is %s; build it for that", command.Platform, Platform)
	}
	run := r.game.commands.prepare(command)
	defer run.cleanUp()
	run.values[Part] = r.source.Part
	run.addFile(Problem, r.source.File.Name, r.source.File.Data)
	run.addFileOrStdin(Answer, r.game.answerName(r.source.File), answer)
	picture, err := run.execute(ctx, svg.MaxBytes)
	switch {
	case errors.Is(err, process.ErrFlooded):
		return nil, svg.ErrTooLarge
	case err != nil:
		return nil, fmt.Errorf("the render command failed: %w", err)
	}
	return picture, nil
}

// Abilities implements ability.Declarer.
func (p *judgedProblem) Abilities() ability.Set {
	return ability.Set{Renderer: p.game.installed.Manifest.Render != nil}
}

func (p *judgedProblem) Render(ctx context.Context, answer []byte) ([]byte, error) {
	return commandRenderer{p.game, p.source}.Render(ctx, answer)
}

// WithoutRenderCommand returns a module's game with its render command refused. It is
// for a package that may run no commands, on a Host that allows those of another.
func WithoutRenderCommand(rules games.Game) games.Game {
	g, ok := rules.(*game)
	if !ok || g.installed.Manifest.RulesRunCommands() {
		return rules
	}
	refused := *g
	refused.commands = nil
	return &refused
}
