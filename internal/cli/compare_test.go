package cli

import (
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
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

// reportOf compares the scores of A, by problem and run, with a B that always scores 1000.
func reportOf(t *testing.T, problems ...[]json.Number) string {
	config := toyconfig.Load(t, problemfile.Catalogue{toygame.Tour{}})
	all := make([]bench.Series, len(problems))
	for i, scores := range problems {
		for _, score := range scores {
			var pair bench.Pair
			pair.Sides[0].Direction = games.Maximise
			pair.Sides[0].Score = &score
			pair.Sides[1].Score = new(json.Number("1000"))
			all[i] = append(all[i], pair)
		}
	}
	comparison := bench.Comparison{Sides: [2]farm.Options{{Config: config}, {Config: config}}, Runs: len(problems[0])}
	return strings.Join(newComparisonReport([2]string{"new", "old"}, comparison, all).lines(), "\n")
}

func TestAVerdictSaysWhatWasSeenAndWhatToTry(t *testing.T) {
	runs := func(n int, score json.Number) []json.Number { return slices.Repeat([]json.Number{score}, n) }
	contains(t, reportOf(t, runs(6, "1000")), "(no interval: no pair differs)",
		"no clear difference. All 6 pairs tied. That does not prove that A and B are equal", "up to 40% of pairs", "Try harder problems")
	contains(t, reportOf(t, runs(1, "1000")), "The only pair tied.")
	contains(t, reportOf(t, append(runs(19, "1000"), "999.992")), "-0.00004% of the larger score in each pair (no interval: too few pairs differ)",
		"19 of 20 pairs tied.", "up to 22% of pairs", "at least 6 pairs that differ; try --runs 120")
	contains(t, reportOf(t, runs(3, "990")), "no clear difference. A's lead was -1.00% in all 3 pairs. A verdict needs at least 6")
	contains(t, reportOf(t, runs(6, "990")), "old is better than new on these problems. A's lead was -1.00% in all 6 pairs.")
	contains(t, reportOf(t, runs(3, "990"), runs(3, "1011")), "the same lead in all of its runs. Adding problems will help more")
	contains(t, reportOf(t, append(runs(3, "990"), runs(3, "1011")...)), "(95% interval -", "no clear difference. To halve the interval, try --runs 24")
}

func TestSmallLeadsAndPartMeansArePrintedPlainly(t *testing.T) {
	partly := sideScores{Scores: []*json.Number{new(json.Number("2.54")), nil, new(json.Number("2.55"))}}
	partly.setMean(big.NewRat(509, 200), 2)
	contains(t, strings.Join([]string{partly.text(), percent(-0.0012), percent(4e-9), percent(0), percent(-4e-05), percent(math.Copysign(0, -1))}, " "),
		"(2 of 3 solved) 2.545 -0.001% +0.000000004% 0% -0.00004% 0%")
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
