package conform

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// CheckJudge judges garbage, a valid answer and damaged copies of that answer, each twice, and requires equal
// verdicts. Solvers that crash leave such output, and a judge that fails on it blocks its problem.
func CheckJudge(ctx context.Context, problem games.Problem, valid []byte) error {
	answers := [][]byte{[]byte("\xff\x00\x80 garbage\n"), []byte("no answer\n"), []byte("-1 -1\n"), []byte("99999999999999999999 0\n")}
	if len(valid) > 0 {
		answers = append(answers, valid, valid[:len(valid)/2], valid[1:], slices.Concat(valid, valid))
	}
	return catchPanic(func() error {
		for _, answer := range answers {
			if err := judgeTwice(ctx, problem, problem, answer); err != nil {
				return fmt.Errorf("judging %.80q: %w", answer, err)
			}
		}
		return nil
	})
}

func judgeTwice(ctx context.Context, one, other games.Problem, answer []byte) error {
	first, err := judge(ctx, one, bytes.Clone(answer))
	if err != nil {
		return err
	}
	second, err := judge(ctx, other, bytes.Clone(answer))
	if err == nil && first != second {
		err = withCure(fmt.Errorf("the judge gives %v, then %v", first, second), "a verdict must depend on nothing but the problem and the answer")
	}
	return err
}

// CheckJoin joins valid answers to some parts of a file, and splits them again.
// They may come back spelled otherwise, but must keep their scores.
func CheckJoin(ctx context.Context, game games.Game, file games.File, answers map[string][]byte) error {
	multipart, ok := game.(games.Multipart)
	if !ok {
		return nil
	}
	return catchPanic(func() error {
		split, err := joinAndSplit(multipart, file, answers)
		if err != nil {
			return err
		}
		parts := slices.Sorted(maps.Keys(answers))
		if got := slices.Sorted(maps.Keys(split)); !slices.Equal(got, parts) {
			return fmt.Errorf("answers to the parts %q were joined, but splitting that gives %.200s", parts, fmt.Sprintf("%q", got))
		}
		for _, part := range parts {
			if err := sameScore(ctx, game, games.Source{File: file, Part: part}, answers[part], split[part]); err != nil {
				return fmt.Errorf("part %q: %w", part, err)
			}
		}
		return nil
	})
}

func sameScore(ctx context.Context, game games.Game, source games.Source, before, after []byte) error {
	problem, err := game.Load(ctx, withDefaultOptions(game, source))
	if err != nil {
		return err
	}
	was, err := judge(ctx, problem, before)
	if err != nil {
		return err
	}
	is, err := judge(ctx, problem, after)
	if err == nil && was != is {
		err = fmt.Errorf("joining and splitting turn %.80q, with %v, into %.80q, with %v", before, was, after, is)
	}
	return err
}
