package conform

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
)

func checkRecording(ctx context.Context, game games.Recorded, file games.File) error {
	// Not every format can tell that it was cut short, but none may panic.
	_, _ = game.ReadRecording(ctx, games.File{Name: file.Name, Data: slices.Clone(file.Data[:len(file.Data)/2])})
	if _, err := game.ReadRecording(ctx, games.File{Name: file.Name}); err == nil {
		return errors.New("an empty recording is not refused")
	}
	recording, err := game.ReadRecording(ctx, file)
	if err != nil {
		return fmt.Errorf("reading: %w", err)
	}
	legend := recording.Legend()
	if err := checkLegend(legend); err != nil {
		return fmt.Errorf("the legend: %w", err)
	}
	if outcome := recording.Outcome(); recording.Frames() < 1 || outcome == "" || strings.Contains(outcome, "\n") {
		return fmt.Errorf("it has %d frames and the Outcome %q; it needs a frame, and one line", recording.Frames(), outcome)
	}
	// Viewers go backwards too, and reuse their frame.
	var reused games.Frame
	for index := recording.Frames() - 1; index >= 0; index -= max(1, index/sparseStride) {
		var fresh games.Frame
		recording.Draw(index, &fresh)
		if err := checkFrame(legend, &fresh); err != nil {
			return fmt.Errorf("frame %d: %w", index, err)
		}
		recording.Draw(index, &reused)
		if !sameFrame(&fresh, &reused) {
			return fmt.Errorf("frame %d: a call of Draw does not replace all that the frame held", index)
		}
	}
	if _, err := recording.Check(ctx); err != nil {
		return fmt.Errorf("its own Check fails: %w", err)
	}
	return nil
}
