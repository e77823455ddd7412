package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/spf13/cobra"
)

type renderCommand struct {
	out      *output
	settings *settings
	files    *fileReader
	part     string
}

func newRenderCommand(p parts) *cobra.Command {
	c := &renderCommand{out: p.out, settings: p.settings, files: p.files}
	command := &cobra.Command{
		Use:   "render PROBLEM ANSWER",
		Short: "Print a picture of an answer, as SVG",
		Long: `Render prints the game's picture of one answer, as SVG. It needs no farm and
writes no files. Either path may be -, for standard input.

The answer is not judged, so a game may draw an invalid one too. The exit code
is 1 if the answer cannot be drawn, and 2 if the game has no pictures.`,
		Example: `  evofarm render problems/garden.json solutions/garden.placements --game . > garden.svg`,
		Args:    needs(2, 2, "a problem file and an answer file"),
		RunE: func(command *cobra.Command, paths []string) error {
			return c.render(command.Context(), input.Source{Path: paths[0]}, input.Source{Path: paths[1]})
		},
	}
	c.settings.addFlags(command)
	p.games.addFlag(command)
	partFlag(command, &c.part)
	return command
}

func (c *renderCommand) render(ctx context.Context, problem, answer input.Source) error {
	if problem.Path == input.Stdin && answer.Path == input.Stdin {
		return errBothOnStdin
	}
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	shown, err := c.files.view(ctx, options.Config, problem, c.part)
	if err != nil {
		return err
	}
	submission, err := c.files.readAnswer(ctx, answer)
	if err != nil {
		return answer.Wrap(err)
	}
	data, err := shown.answerIn(submission.Data, c.part != "")
	if err != nil {
		return answer.Wrap(err)
	}
	picture, err := shown.part.RenderWithTimeout(ctx, data)
	if errors.Is(err, problemfile.ErrNoPicture) {
		return usagef("%s: %v", shown.loaded.Info.Name, err)
	}
	if err != nil {
		return answer.Wrap(err)
	}
	_, err = fmt.Fprintf(c.out.stdout, "%s\n", picture)
	return err
}
