package cli

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/bench"
)

// With this, a run ends at its first answer, however slow the machine.
const untilSolved = " --time 1h --set target=99 --set job.time=1ms"

func TestCompareNamesTheBetterSide(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "idle.yaml": "paused: true\ntime: 5s"})
	stdout, stderr := expect(t, 0, "compare idle.yaml beam pair.cities --seed 3"+untilSolved)
	contains(t, stdout, "LOST pair - 14.0 -100.00% 0 0 6", "A won 0, tied 0 and lost 6 of 6 pairs", "Verdict: beam is better than idle.yaml")
	contains(t, stderr, "6 runs of 1h0m0s of CPU", "seed 3", "6/6 pair: A - (paused), B 14")
	expectOnlyFiles(t, "idle.yaml pair.cities")

	stdout, stderr = expect(t, 0, "compare default auto pair.cities --runs 2 --json"+untilSolved)
	contains(t, stdout, `"b": { "mean": 14.0, "solved": 2, "scores": [ 14, 14 ] }`, `"ties": 2`, `"verdict": "no clear difference"`)
	contains(t, stderr, "the same settings")
}

func TestCompareRefusesWhatCannotBeCompared(t *testing.T) {
	inFolder(t, map[string]string{"world.atlas": atlas, "tolls.yaml": "games.regions.options.tolls: [0-1]", "known.yaml": "target: known"})
	for args, want := range map[string]string{
		"default world.atlas":                    "two configs",
		"default nosuch world.atlas":             "side B: nosuch: no such config file",
		"default tolls.yaml world.atlas":         "score world differently",
		"default known.yaml world.atlas":         "no file of known scores",
		"default beam world.atlas --runs 0":      "--runs: 0 is out of range",
		"default beam world.atlas --set steps=5": "give --time",
	} {
		_, stderr := expect(t, 2, "compare "+args)
		contains(t, stderr, want)
	}
}

func TestAnUnclearVerdictSaysWhatToTry(t *testing.T) {
	for want, lead := range map[string]bench.Estimate{
		"Every pair tied; try harder problems":        {Ties: 9},
		"at least 6 pairs that differ; try --runs 12": {Wins: 5, Ties: 4},
		"To halve the interval, try --runs 12":        {Wins: 5, Losses: 4},
	} {
		contains(t, comparisonReport{Lead: lead, Verdict: bench.Unclear, Runs: 3}.verdictText(), "no clear difference.", want)
	}
	partly := sideScores{Scores: []*json.Number{new(json.Number("2.54")), nil, new(json.Number("2.55"))}}
	partly.setMean(big.NewRat(509, 200), 2)
	contains(t, strings.Join([]string{partly.text(), percent(-0.0012), percent(0)}, " "), "(2 of 3 solved) 2.545 -0.001% 0%")
}

func TestAMeanKeepsEveryDigit(t *testing.T) {
	var series bench.Series
	for _, score := range []json.Number{"-9223372036854775808", "-9223372036854775807"} {
		var pair bench.Pair
		pair.Sides[0].Score = &score
		series = append(series, pair)
	}
	var scores sideScores
	scores.setMean(series.MeanScore(0))
	contains(t, scores.text(), "-9223372036854775807.5")
}
