package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/evofarm/evofarm/internal/view/screen"
)

// replayRecording checks a recorded match, or else shows it.
func (a *app) replayRecording(ctx context.Context, in input, check bool) (err error) {
	defer problemfile.Contain(&err)
	options, err := a.loadOptions()
	if err != nil {
		return err
	}
	file, err := a.read(ctx, in)
	if err != nil {
		return in.blame(err)
	}
	recording, err := options.Games.Recording(ctx, file, a.gameName)
	if errors.Is(err, problemfile.ErrNoRecording) {
		err = fmt.Errorf("%w; to watch an answer, give its problem and then the answer", err)
	}
	switch {
	case err != nil:
		return in.blame(err)
	case check:
		return a.checkRecording(ctx, in, recording)
	case a.hasFlag("listen"):
		return a.exhibit(ctx, options, file)
	}
	film := screen.Playback{Subject: screen.Subject{Title: recording.Name, Info: recording.Info, Problem: recording, Unscored: true}, Verdict: recording.Outcome()}
	if film.Inputs, err = recording.Inputs(nil); err != nil {
		return err
	}
	if err := a.showFilm(ctx, film); err != nil {
		return err
	}
	_, err = fmt.Fprintln(a.Stdout, printable(film.Verdict))
	return err
}

func (a *app) checkRecording(ctx context.Context, in input, recording *problemfile.Recording) error {
	notes, err := recording.Check(ctx)
	for _, note := range notes {
		a.console.printf("%s: %s", in.label(), note)
	}
	if err != nil {
		return in.blame(err)
	}
	_, err = fmt.Fprintf(a.Stdout, "reproduced %s; %s\n", plural.Of(recording.Frames(), "frame"), printable(recording.Outcome()))
	return err
}

func (a *app) exhibit(ctx context.Context, options farm.Options, file games.File) error {
	return farm.Exhibit(ctx, options, file, a.gameName, func(url string) {
		fmt.Fprintln(a.Stdout, url)
		a.console.print("open that address in a browser; Ctrl-C ends it")
	})
}
