package cli

import (
	"fmt"
	"strconv"

	"github.com/evofarm/evofarm/internal/api"
)

func scoreMoved(p api.Rescored) bool { return scoreText(p.Before) != scoreText(p.Score) }

func rescoredSummary(all []api.Rescored) string {
	var moved, answers, rejected int
	for _, p := range all {
		answers += p.Answers
		rejected += p.Rejected
		if scoreMoved(p) {
			moved++
		}
	}
	return fmt.Sprintf("scores that change: %d of %d; kept answers that become invalid: %d of %d", moved, len(all), rejected, answers)
}

// rescoredTable leaves out the problems to which nothing happens.
func rescoredTable(all []api.Rescored) []string {
	var rows [][]string
	for _, p := range all {
		var note string
		switch {
		case p.Error != "":
			note = "the rules fail on it"
		case p.Replaced == 1 && p.Score == nil:
			note = "no valid answer is left"
		case p.Replaced == 1:
			note = "another answer is the best"
		case p.Replaced > 1:
			note = strconv.Itoa(p.Replaced) + " parts have other bests"
		case !scoreMoved(p) && p.Rejected == 0:
			continue
		}
		rows = append(rows, []string{p.Name, scoreText(p.Before), scoreText(p.Score), fmt.Sprintf("%d of %d", p.Rejected, p.Answers), note})
	}
	return tabulate([]column{{"PROBLEM", left}, {"BEFORE", right}, {"AFTER", right}, {"NOW INVALID", right}, {"NOTE", left}}, rows)
}
