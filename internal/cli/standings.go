package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// standings are some problems of a farm, and the sums over them.
type standings []api.ProblemStatus

func (s standings) steps() (sum int64) {
	for _, problem := range s {
		sum += problem.Steps
	}
	return sum
}

func (s standings) solved() (count int) {
	for _, problem := range s {
		if problem.Score != nil {
			count++
		}
	}
	return count
}

// total sums the scores of one game exactly, as they may overflow an int64
// together. It is nil if there are none.
func (s standings) total() *json.Number {
	if s.solved() == 0 {
		return nil
	}
	sum := new(big.Rat)
	decimals := 0
	for _, problem := range s {
		text := scoreText(problem.Score)
		if score, ok := new(big.Rat).SetString(text); ok {
			decimals = max(decimals, decimalsOf(text))
			sum.Add(sum, score)
		}
	}
	return new(json.Number(sum.FloatString(decimals)))
}

// toGain is nil if no problem has a known score.
func (s standings) toGain() (sum *float64) {
	var points float64
	for _, problem := range s {
		if problem.ToGain != nil {
			points += *problem.ToGain
			sum = &points
		}
	}
	return sum
}

func (s standings) byGame() map[string]standings {
	byGame := map[string]standings{}
	for _, problem := range s {
		byGame[problem.Game] = append(byGame[problem.Game], problem)
	}
	return byGame
}

// totals are by game, since the scores of different games do not add up.
func (s standings) totals() map[string]*json.Number {
	totals := map[string]*json.Number{}
	for game, problems := range s.byGame() {
		totals[game] = problems.total()
	}
	return totals
}

// summary reads like "5 of 6 solved, total 1234".
func (s standings) summary() string {
	phrases := []string{fmt.Sprintf("%d of %d solved", s.solved(), len(s))}
	totals := s.totals()
	for _, game := range slices.Sorted(maps.Keys(totals)) {
		label := "total"
		if len(totals) > 1 {
			label = game
		}
		phrases = append(phrases, label+" "+scoreText(totals[game]))
	}
	return strings.Join(phrases, ", ")
}

// whyAllRest reads like "paused (1 problem), target reached (2 problems)". It is empty unless every problem rests.
func (s standings) whyAllRest() string {
	counts := map[api.Rest]int{}
	for _, problem := range s {
		if !problem.Resting {
			return ""
		}
		counts[problem.Rest]++
	}
	var phrases []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		phrases = append(phrases, fmt.Sprintf("%s (%s)", reason.Text(), plural.Of(counts[reason], "problem")))
	}
	return strings.Join(phrases, ", ")
}

// failure returns an error that counts the problems that are set aside, or have failed jobs and no answer at all.
func (s standings) failure() error {
	failed := slices.DeleteFunc(slices.Clone(s), func(problem api.ProblemStatus) bool {
		return problem.Rest != api.SetAside && (problem.Solved > 0 || len(problem.Failures) == 0)
	})
	if len(failed) == 0 {
		return nil
	}
	return fmt.Errorf("the search failed on %s; the warnings above say why, and game check tests a game step by step", plural.Of(len(failed), "problem"))
}

var standingsColumns = []column{{"PROBLEM", left}, {"GAME", left}, {"SCORE", right}, {"KNOWN", right}, {"TO GAIN", right}, {"OUTCOME", left}, {"STEPS", right}, {"FOUND BY", left}, {"SUBMITTED", left}, {"NOTE", left}}

func standingsRow(problem api.ProblemStatus) []string {
	var notes []string
	if problem.Parts > 1 {
		notes = append(notes, fmt.Sprintf("%d of %d parts", problem.Solved, problem.Parts))
	}
	if problem.PartsSetAside > 0 && problem.Rest != api.SetAside {
		notes = append(notes, plural.Of(problem.PartsSetAside, "part")+" "+api.SetAside.Text())
	}
	if problem.Resting {
		notes = append(notes, problem.Rest.Text())
	}
	// A solver that has nothing new to try must not hide one that is broken.
	if problem.Rest == api.Exhausted && len(problem.Failures) > 0 {
		notes = append(notes, problem.Failures[0].Origin.Strategy+" has failed")
	}
	known := ""
	if problem.Known != nil {
		known = problem.Known.String()
	}
	submitted := ""
	if problem.Submitted != nil {
		submitted = string(problem.Submitted.State)
	}
	return []string{problem.Name, problem.Game, scoreText(problem.Score), known, pointsText(problem.ToGain), problem.Outcome,
		rounded(problem.Steps), problem.Origin.Strategy, submitted, strings.Join(notes, ", ")}
}

// table has a row for each problem, and one for each game's total.
func (s standings) table() []string {
	var rows [][]string
	for _, problem := range s {
		rows = append(rows, standingsRow(problem))
	}
	byGame := s.byGame()
	for _, game := range slices.Sorted(maps.Keys(byGame)) {
		problems := byGame[game]
		rows = append(rows, []string{"total", game, scoreText(problems.total()), "", pointsText(problems.toGain()), "", rounded(problems.steps()), "", "", ""})
	}
	return tabulate(standingsColumns, rows)
}
