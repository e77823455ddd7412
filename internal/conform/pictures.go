package conform

import (
	"context"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/svg"
)

// checkPictures requires SVG for the solution, which may be nil, and for the empty
// answer if that is valid. An invalid answer may get any error, but no panic.
func checkPictures(ctx context.Context, problem games.Problem, found *solution) error {
	answers := [][]byte{{}}
	if found != nil {
		answers = append(answers, found.answer)
	}
	for _, answer := range answers {
		judged, err := judge(ctx, problem, answer)
		if err != nil {
			return err
		}
		picture, err := problem.(games.Renderer).Render(ctx, answer)
		if err == nil {
			_, err = svg.Check(picture)
		}
		if err != nil && judged.ok {
			return fmt.Errorf("drawing %.80q: %w", answer, err)
		}
	}
	return nil
}
