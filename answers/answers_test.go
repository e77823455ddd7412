package answers_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/answers"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

var file = games.File{Name: "p.TXT", Data: []byte("any")}

func gameOf[T answers.Number](direction games.Direction, problem answers.Problem[T]) games.Game {
	return answers.Game[T]{
		About:         games.Info{Name: "toy", Rules: 1, Direction: direction, AnswerEnding: ".out"},
		ProblemEnding: ".txt",
		Parse:         func(string) (answers.Problem[T], error) { return problem, nil },
	}
}

func load(t *testing.T, game games.Game) games.Problem {
	t.Helper()
	problem, err := game.Load(t.Context(), games.Source{File: file})
	if err != nil {
		t.Fatal(err)
	}
	return problem
}

// sorting counts the items that are out of place.
func sorting(length int) games.Game {
	return gameOf(games.Minimise, answers.Problem[int]{Shape: answers.Order(length), Score: func(order []int) (sum int64) {
		for i, item := range order {
			sum += int64(max(i-item, item-i))
		}
		return sum
	}})
}

// In knapsack, item i weighs i+1 and is worth (i+1)². There is room for 30, and so at best for 12, 11 and 7.
func knapsack(length int) games.Game {
	sum := func(taken []int, power float64) (total float64) {
		for i, count := range taken {
			total += float64(count) * math.Pow(float64(i+1), power)
		}
		return total
	}
	return gameOf(games.Maximise, answers.Problem[int]{
		Shape:     answers.Assignment(length, 2),
		Score:     func(taken []int) int64 { return int64(sum(taken, 2)) },
		Violation: func(taken []int) float64 { return sum(taken, 1) - 30 },
	})
}

// bowl is lowest where number i is i/3.
func bowl(length int) games.Game {
	return gameOf(games.Minimise, answers.Problem[float64]{Shape: answers.Vector(length, -5, 5), Score: func(point []float64) int64 {
		sum := 0.0
		for i, x := range point {
			sum += math.Pow(x-float64(i)/3, 2)
		}
		return int64(1e6 * sum)
	}})
}

func TestEachShapeKeepsTheContractAtAnyLength(t *testing.T) {
	for _, length := range []int{1, 2, 3, 12} {
		for _, game := range []games.Game{sorting(length), knapsack(length), bowl(length)} {
			gametest.Run(t, game, file)
		}
	}
	gametest.Run(t, gameOf(games.Maximise, answers.Problem[int]{Shape: answers.Assignment(3, 1), Score: func([]int) int64 { return 1 }}), file)
}

// solve returns the judge's score of a short search's best answer.
func solve(t *testing.T, game games.Game) int64 {
	t.Helper()
	var best search.Find
	task := search.Task{
		Game: game.Info(), Problem: load(t, game), Steps: 200_000,
		Origin: population.Origin{Strategy: "anneal", Seed: 1}, Improved: func(find search.Find) { best = find },
	}
	if _, err := search.Run(t.Context(), task); err != nil {
		t.Fatal(err)
	}
	verdict, err := task.Problem.Judge(t.Context(), best.Answer)
	if err != nil {
		t.Fatal(err)
	}
	return verdict.Score
}

func TestTheSearchFindsTheBestOfEachShape(t *testing.T) {
	if got := [...]int64{solve(t, sorting(30)), solve(t, bowl(6)), solve(t, knapsack(12))}; got != [...]int64{0, 0, 144 + 121 + 49} {
		t.Errorf("the scores are %v", got)
	}
}

func TestTheJudgeNamesTheFault(t *testing.T) {
	for _, c := range []struct {
		game         games.Game
		answer, want string
	}{
		{sorting(3), "0 1", "it has 2 numbers, and must have 3"},
		{sorting(3), "1 2 3", "number 3 is 3, and must be from 0 to 2"},
		{sorting(3), "1 0 1", "it has 1 twice"},
		{sorting(3), "0\n1.0 2", `line 2: "1.0" is not a whole number`},
		{knapsack(8), "1 1 1 1 1 1 1 1", "a violation of 6"},
		{bowl(2), "0 NaN", `"NaN" is not a number`},
		{bowl(2), "0 5.5", "must be from -5 to 5"},
	} {
		if _, err := load(t, c.game).Judge(t.Context(), []byte(c.answer)); !errors.Is(err, games.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gets %v, not %s", c.answer, err, c.want)
		}
	}
	if verdict, err := load(t, sorting(3)).Judge(t.Context(), []byte("\uFEFF 02\t1\r\n0 \r\n\r\n")); err != nil || verdict.Score != 4 {
		t.Errorf("an answer as Windows saves it scores %d: %v", verdict.Score, err)
	}
}

func TestAProblemWithNoAnswersIsRefused(t *testing.T) {
	score := func([]float64) int64 { return 0 }
	for want, game := range map[string]games.Game{
		"length is 0":        sorting(0),
		"length is -1":       knapsack(-1),
		"from 1 to 0":        gameOf(games.Maximise, answers.Problem[float64]{Shape: answers.Vector(1, 1, 0), Score: score}),
		"set Shape and Scor": gameOf(games.Maximise, answers.Problem[float64]{Score: score}),
	} {
		if _, err := game.Load(t.Context(), games.Source{File: file}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, not %s", err, want)
		}
	}
}

func TestAGameMayHaveItsOwnFormOfAnswer(t *testing.T) {
	game := gameOf(games.Maximise, answers.Problem[int]{
		Shape: answers.Assignment(4, 3),
		Score: func(letters []int) int64 { return int64(letters[0]) },
		Read: func(text string) (letters []int, _ error) {
			for _, letter := range strings.TrimSpace(text) {
				letters = append(letters, int(letter-'a'))
			}
			return letters, nil
		},
		Write: func(letters []int) (text string) {
			for _, letter := range letters {
				text += string(rune('a' + letter))
			}
			return text
		},
	})
	gametest.Run(t, game, file)
	child, err := load(t, game).(games.Crossable).Cross([]byte("aaaa"), []byte("cccc"), rand.New(rand.NewPCG(1, 1)))
	if err != nil || len(child) != 4 || !strings.Contains(string(child), "cc") {
		t.Errorf("the child is %q: %v", child, err)
	}
}

func TestAVectorIsScoredAsItIsWritten(t *testing.T) {
	gametest.Run(t, gameOf(games.Maximise, answers.Problem[float64]{
		Shape:     answers.Vector(2, 0, 1),
		Score:     func(point []float64) int64 { return int64(1e6 * point[0]) },
		Violation: func(point []float64) float64 { return point[0] + point[1] - 1.04 },
		Read:      answers.Numbers[float64],
		Write:     func(point []float64) string { return fmt.Sprintf("%.1f %.1f", point[0], point[1]) },
	}), file)
}

func TestTheUnitOfTheScoreDoesNotMatter(t *testing.T) {
	// A random start takes about half of the items, so it is far from the limit of 80.
	for _, unit := range []int64{1, 1e7} {
		game := gameOf(games.Maximise, answers.Problem[int]{
			Shape: answers.Assignment(100, 2),
			Score: func(taken []int) (sum int64) {
				for i, count := range taken {
					sum += unit * int64(count*(i+1))
				}
				return sum
			},
			Violation: func(taken []int) (excess float64) {
				for _, count := range taken {
					excess += float64(count)
				}
				return excess - 80
			},
		})
		if got, want := solve(t, game), unit*(5050-210); got != want {
			t.Errorf("it scores %d, not %d", got, want)
		}
	}
}
