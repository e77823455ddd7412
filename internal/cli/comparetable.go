package cli

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"

	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/text/plural"
)

type comparisonReport struct {
	A           comparedSide      `json:"a"`
	B           comparedSide      `json:"b"`
	Problems    []comparedProblem `json:"problems"`
	Lead        bench.Estimate    `json:"lead"`
	Verdict     bench.Verdict     `json:"verdict"`
	Runs        int               `json:"runs"`
	RunSeconds  float64           `json:"run_cpu_seconds"`
	Threads     int               `json:"threads"`
	Seed        uint64            `json:"seed,string"`
	Interrupted bool              `json:"interrupted"`
}

type comparedSide struct {
	Config     string  `json:"config"`
	Revision   string  `json:"revision"`
	CPUSeconds float64 `json:"cpu_seconds"`
}

type comparedProblem struct {
	Name string         `json:"name"`
	Game string         `json:"game"`
	A    sideScores     `json:"a"`
	B    sideScores     `json:"b"`
	Lead bench.Estimate `json:"lead"`
}

type sideScores struct {
	// Mean is over the runs that Solved counts.
	Mean   *json.Number   `json:"mean"`
	Solved int            `json:"solved"`
	Scores []*json.Number `json:"scores"`
}

func newComparisonReport(names [2]string, c bench.Comparison, all []bench.Series) comparisonReport {
	var sides [2]comparedSide
	for side, name := range names {
		sides[side] = comparedSide{Config: name, Revision: c.Sides[side].Config.Revision()}
	}
	return reportOfPairs(sides, c.Runs, c.Budget, all)
}

func reportOfPairs(sides [2]comparedSide, runs int, budget farm.Budget, all []bench.Series) comparisonReport {
	r := comparisonReport{Lead: bench.EstimateOf(all...), Runs: runs, RunSeconds: budget.CPU.Seconds(), Threads: budget.Threads, Seed: budget.Seed}
	r.Verdict = r.Lead.Verdict()
	for _, series := range all {
		if len(series) == 0 {
			continue
		}
		var scores [2]sideScores
		for side := range scores {
			for _, pair := range series {
				scores[side].Scores = append(scores[side].Scores, pair.Sides[side].Score)
				sides[side].CPUSeconds += pair.Sides[side].CPU.Seconds()
			}
			scores[side].setMean(series.MeanScore(side))
		}
		problem := series[0].Sides[0]
		r.Problems = append(r.Problems, comparedProblem{problem.Name, problem.Game, scores[0], scores[1], bench.EstimateOf(series)})
	}
	r.A = sides[0]
	r.B = sides[1]
	return r
}

// unequalCPU reports a gap that is large enough to matter.
func (r comparisonReport) unequalCPU() bool {
	return min(r.A.CPUSeconds, r.B.CPUSeconds) < 0.9*max(r.A.CPUSeconds, r.B.CPUSeconds)
}

var comparisonColumns = []column{{"PROBLEM", left}, {"A", right}, {"B", right}, {"A'S LEAD", right}, {"WON", right}, {"TIED", right}, {"LOST", right}}

func (r comparisonReport) lines() []string {
	var rows [][]string
	for _, p := range r.Problems {
		rows = append(rows, []string{p.Name, p.A.text(), p.B.text(), percent(p.Lead.Mean),
			strconv.Itoa(p.Lead.Wins), strconv.Itoa(p.Lead.Ties), strconv.Itoa(p.Lead.Losses)})
	}
	lead := r.Lead
	return append(tabulate(comparisonColumns, rows), "",
		fmt.Sprintf("A is %s, and used %.1fs of CPU; B is %s, and used %.1fs", r.A.Config, r.A.CPUSeconds, r.B.Config, r.B.CPUSeconds),
		fmt.Sprintf("A's mean lead: %s of the larger score in each pair (%s)", percent(lead.Mean), intervalText(lead)),
		fmt.Sprintf("A won %d, tied %d and lost %d of %s", lead.Wins, lead.Ties, lead.Losses, plural.Of(lead.Pairs(), "pair")),
		r.verdictLine()+r.advice())
}

// setMean gives the mean one more decimal than the scores.
func (s *sideScores) setMean(mean *big.Rat, solved int) {
	decimals := 0
	for _, score := range s.Scores {
		decimals = max(decimals, decimalsOf(scoreText(score)))
	}
	s.Solved = solved
	if mean != nil {
		s.Mean = new(json.Number(mean.FloatString(decimals + 1)))
	}
}

func (s sideScores) text() string {
	if s.Mean == nil {
		return "-"
	}
	text := s.Mean.String()
	if s.Solved < len(s.Scores) {
		text = fmt.Sprintf("(%d of %d solved) %s", s.Solved, len(s.Scores), text)
	}
	return text
}
