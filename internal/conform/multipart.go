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
	answers := map[string][]byte{}
	scores := map[string]int64{}
	for _, part := range parts {
		found, err := checkProblem(ctx, game, games.Source{File: file, Part: part})
		if err != nil {
			return fmt.Errorf("part %q: %w", part, err)
		}
		if found == nil {
			continue
		}
		answers[part] = found.answer
		scores[part] = found.score
		if err := checkSubmission(multipart, file, answers, scores); err != nil {
			return fmt.Errorf("with the parts %q solved: %w", slices.Sorted(maps.Keys(answers)), err)
		}
	}
	return nil
}

func checkSubmission(multipart games.Multipart, file games.File, answers map[string][]byte, scores map[string]int64) error {
	split, err := joinAndSplit(multipart, file, answers)
	if err != nil {
		return err
	}
	if !maps.EqualFunc(split, answers, bytes.Equal) {
		return fmt.Errorf("after Join, Split gives %.80q, not %.80q", split, answers)
	}
	combined := resultOf(multipart.Combine(file, scores))
	for range repeats {
		if again := resultOf(multipart.Combine(file, scores)); again != combined {
			return fmt.Errorf("two calls of Combine give %v and %v", combined, again)
		}
	}
	return nil
}

// repeats is how often a call is repeated, to find results that depend on a map's random order.
const repeats = 8

func joinAndSplit(multipart games.Multipart, file games.File, answers map[string][]byte) (map[string][]byte, error) {
	submission, err := multipart.Join(file, answers)
	if err != nil {
		return nil, fmt.Errorf("joining: %w", err)
	}
	for range repeats {
		if again, err := multipart.Join(file, answers); err != nil || !bytes.Equal(again, submission) {
			return nil, fmt.Errorf("two calls of Join give %.200q and %.200q", submission, again)
		}
	}
	split, err := multipart.Split(file, submission)
	if err != nil {
		return nil, fmt.Errorf("splitting what Join made: %w", err)
	}
	return split, nil
}
