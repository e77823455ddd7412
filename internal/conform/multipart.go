package conform

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/games"
)

func checkParts(ctx context.Context, game games.Game, multipart games.Multipart, file games.File) error {
	parts, err := multipart.Parts(file)
	if err != nil {
		return fmt.Errorf("listing the parts: %w", err)
	}
	if len(parts) == 0 || len(slices.Compact(slices.Sorted(slices.Values(parts)))) != len(parts) {
		return fmt.Errorf("the parts are %q; there must be at least one, and no name twice", parts)
	}
	// Joining after each part covers the submissions in which some are unsolved.
	answers, scores := map[string][]byte{}, map[string]int64{}
	for _, part := range parts {
		found, err := checkProblem(ctx, game, games.Source{File: file, Part: part})
		if err != nil {
			return fmt.Errorf("part %q: %w", part, err)
		}
		if found == nil {
			continue
		}
		answers[part], scores[part] = found.answer, found.score
		if err := checkSubmission(multipart, file, answers, scores); err != nil {
			return fmt.Errorf("with the parts %q solved: %w", slices.Sorted(maps.Keys(answers)), err)
		}
	}
	return nil
}

func checkSubmission(multipart games.Multipart, file games.File, answers map[string][]byte, scores map[string]int64) error {
	submission, err := multipart.Join(file, answers)
	if err != nil {
		return fmt.Errorf("joining: %w", err)
	}
	split, err := multipart.Split(file, submission)
	if err != nil {
		return fmt.Errorf("splitting what Join made: %w", err)
	}
	if !maps.EqualFunc(split, answers, bytes.Equal) {
		return fmt.Errorf("after Join, Split gives %.80q, not %.80q", split, answers)
	}
	// The order of a map changes from range to range, and must not show.
	combined := resultOf(multipart.Combine(file, scores))
	for range 8 {
		if again, err := multipart.Join(file, answers); err != nil || !bytes.Equal(again, submission) {
			return fmt.Errorf("two calls of Join give %.200q and %.200q", submission, again)
		}
		if again := resultOf(multipart.Combine(file, scores)); again != combined {
			return fmt.Errorf("two calls of Combine give %v and %v", combined, again)
		}
	}
	return nil
}
