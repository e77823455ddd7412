package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/evofarm/evofarm/internal/text/printable"
	"github.com/evofarm/evofarm/internal/view/screen"
)

// replayRecording checks a recorded match, or else shows it.
func (c *replayCommand) replayRecording(ctx context.Context, in input.Source, check bool) (err error) {
	defer problemfile.Contain(&err)
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	file, err := c.files.read(ctx, in)
	if err != nil {
		return in.Wrap(err)
	}
	recording, err := options.Games.Recording(ctx, file, c.games.Chosen)
	if errors.Is(err, problemfile.ErrNoRecording) {
		err = fmt.Errorf("%w; to watch an answer, give its problem and then the answer", err)
	}
	switch {
	case err != nil:
		return in.Wrap(err)
	case check:
		return c.checkRecording(ctx, in, recording)
	case c.settings.hasFlag("listen"):
		return c.serveRecording(ctx, options, file)
	}
	playback := screen.Playback{Subject: screen.Subject{Title: recording.Name, Info: recording.Info, Problem: recording, Unscored: true}, Verdict: recording.Outcome()}
	if playback.Inputs, err = recording.Inputs(nil); err != nil {
		return err
	}
	if err := c.showPlayback(ctx, playback); err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.process.Stdout, printable.Text(playback.Verdict))
	return err
}

func (c *replayCommand) checkRecording(ctx context.Context, in input.Source, recording *problemfile.Recording) error {
	notes, err := recording.Check(ctx)
	for _, note := range notes {
		c.out.console.printf("%s: %s", in.Label(), note)
	}
	if err != nil {
		return in.Wrap(err)
	}
	_, err = fmt.Fprintf(c.process.Stdout, "reproduced %s; %s\n", plural.Of(recording.Frames(), "frame"), printable.Text(recording.Outcome()))
	return err
}

func (c *replayCommand) serveRecording(ctx context.Context, options farm.Options, file games.File) error {
	return farm.ServeRecording(ctx, options, file, c.games.Chosen, func(url string) {
		fmt.Fprintln(c.process.Stdout, url)
		c.out.console.print("open that address in a browser; Ctrl-C ends it")
	})
}
