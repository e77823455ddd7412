package cli

import (
	"fmt"
	"math"

	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// intervalText gives no figures if few pairs differ, since those show little of how large a lead can be.
func intervalText(lead bench.Estimate) string {
	switch {
	case lead.Differing() == 0:
		return "no interval: no pair differs"
	case lead.Differing() < bench.MinWins:
		return "no interval: too few pairs differ"
	}
	return fmt.Sprintf("95%% interval %s to %s", percent(lead.Low), percent(lead.High))
}

func (r comparisonReport) verdictLine() string {
	verdict := string(bench.Unclear)
	switch r.Verdict {
	case bench.ABetter:
		verdict = fmt.Sprintf("%s is better than %s on these problems", r.A.Config, r.B.Config)
	case bench.BBetter:
		verdict = fmt.Sprintf("%s is better than %s on these problems", r.B.Config, r.A.Config)
	}
	return "Verdict: " + verdict + "." + r.observation()
}

// observation says what was seen, where an interval would not tell it. It begins with a space, or is empty.
func (r comparisonReport) observation() string {
	lead := r.Lead
	caveat := fmt.Sprintf("That does not prove that A and B are equal: with other seeds, up to %.0f%% of pairs may differ (95%% confidence).",
		math.Ceil(100*lead.MaxDifferingShare()))
	switch {
	case lead.Differing() == 0 && lead.Ties == 1:
		return " The only pair tied. " + caveat
	case lead.Differing() == 0:
		return fmt.Sprintf(" All %d pairs tied. %s", lead.Ties, caveat)
	case lead.SameLeads && len(r.Problems) == 1:
		return fmt.Sprintf(" A's lead was %s in all %d pairs.", percent(lead.Mean), lead.Pairs())
	case lead.SameLeads:
		return " Each problem gave the same lead in all of its runs."
	case r.Verdict == bench.Unclear && lead.Ties > lead.Differing():
		return fmt.Sprintf(" %d of %s tied. %s", lead.Ties, plural.Of(lead.Pairs(), "pair"), caveat)
	}
	return ""
}

// advice says how to get a verdict. It begins with a space, or is empty.
func (r comparisonReport) advice() string {
	switch lead := r.Lead; {
	case r.Verdict != bench.Unclear:
		return ""
	case lead.Differing() == 0:
		return " Try harder problems or a shorter --time."
	case lead.Differing() < bench.MinWins:
		enough := int(math.Ceil(float64(r.Runs*bench.MinWins) / float64(lead.Differing())))
		return fmt.Sprintf(" A verdict needs at least %d pairs that differ; try --runs %d, or more problems.", bench.MinWins, min(maxRuns, max(enough, 4*r.Runs)))
	case lead.SameLeads:
		return " Adding problems will help more than adding runs."
	}
	return fmt.Sprintf(" To halve the interval, try --runs %d, or four times as many problems.", 4*r.Runs)
}

// percent never rounds a small lead to zero, and never uses an exponent.
func percent(lead float64) string {
	if lead == 0 {
		return "0%"
	}
	decimals := 2
	if size := math.Abs(lead); size < 0.005 {
		decimals = int(math.Ceil(-math.Log10(size)))
	}
	return fmt.Sprintf("%+.*f%%", decimals, lead)
}
