package bench

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// alpha is how often an interval may miss the true mean.
const alpha = 0.05

// MinWins is how many pairs must differ for any verdict. Five in a row fall to one of two
// equal sides once in 16 times, which is more than alpha.
const MinWins = 6

// An Estimate is A's mean lead over B in per cent, with its 95% confidence
// interval. Each problem counts equally.
type Estimate struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// These count the pairs of runs, from A's side.
	Wins   int `json:"wins"`
	Ties   int `json:"ties"`
	Losses int `json:"losses"`
	// SameLeads means that each problem had several runs, and the same lead in all of them.
	SameLeads bool `json:"same_leads"`
}

// A Verdict is what an Estimate shows.
type Verdict string

// The verdicts.
const (
	ABetter Verdict = "A is better"
	BBetter Verdict = "B is better"
	Unclear Verdict = "no clear difference"
)

// Verdict names a side only if the interval leaves out zero.
func (e Estimate) Verdict() Verdict {
	switch {
	case e.Low > 0:
		return ABetter
	case e.High < 0:
		return BBetter
	}
	return Unclear
}

// Pairs is how many pairs of runs the estimate rests on.
func (e Estimate) Pairs() int { return e.Wins + e.Ties + e.Losses }

// Differing is how many pairs did not tie.
func (e Estimate) Differing() int { return e.Wins + e.Losses }

// MaxDifferingShare is the Clopper-Pearson upper bound on the share of pairs that would
// differ with endless seeds. It says how little a few ties prove.
func (e Estimate) MaxDifferingShare() float64 {
	if e.Ties == 0 {
		return 1
	}
	return distuv.Beta{Alpha: float64(e.Differing() + 1), Beta: float64(e.Ties)}.Quantile(1 - alpha)
}

// estimate takes each problem's leads, of which there is at least one. The
// problems are fixed and only the seeds are random, so the interval says what
// more runs would show, and nothing of other problems.
//
// Leads are often mostly zeros with a few large jumps. A t interval alone is
// then too narrow, and has no width at all if each problem's runs happen to
// agree. So the margin is never below that of a sign-flip test, which is exact
// for equal sides however their scores are spread.
func estimate(leads [][]float64) (e Estimate) {
	// The mean is the sum of the terms.
	var terms []float64
	for _, problem := range leads {
		for _, lead := range problem {
			switch {
			case lead > 0:
				e.Wins++
			case lead < 0:
				e.Losses++
			default:
				e.Ties++
				continue
			}
			term := lead / float64(len(problem)*len(leads))
			terms = append(terms, term)
			e.Mean += term
		}
	}
	e.SameLeads = len(leads) > 0 && !slices.ContainsFunc(leads, mayVary)
	if len(terms) == 0 {
		// All pairs tied, so nothing is known of how large a lead can be.
		e.High = maxLead * e.MaxDifferingShare()
		e.Low = -e.High
		return e
	}
	// Leads that cancel out may leave an error of rounding.
	if math.Abs(e.Mean) < 1e-12*slices.Max(terms) {
		e.Mean = 0
	}
	margin := max(welchMargin(leads), signFlipMargin(terms))
	// A sample tends to have too few of the rare jumps, so each end allows for
	// one more as large as the largest towards it, at two standard errors.
	e.Low = max(-maxLead, e.Mean-math.Hypot(margin, 2*min(0, slices.Min(terms))))
	e.High = min(maxLead, e.Mean+math.Hypot(margin, 2*max(0, slices.Max(terms))))
	return e
}

func mayVary(leads []float64) bool { return len(leads) == 1 || slices.Min(leads) != slices.Max(leads) }

// welchMargin is half of the t interval for a mean of problems' means, each with
// its own variance. The degrees of freedom are Satterthwaite's.
func welchMargin(leads [][]float64) float64 {
	var variance, freedomDivisor float64
	for _, problem := range leads {
		runs := float64(len(problem))
		// One run gives no variance, so its whole lead counts as noise.
		own := problem[0] * problem[0]
		if runs > 1 {
			own = stat.Variance(problem, nil) / runs
		}
		variance += own
		freedomDivisor += own * own / max(1, runs-1)
	}
	if freedomDivisor == 0 {
		return 0
	}
	t := distuv.StudentsT{Sigma: 1, Nu: variance * variance / freedomDivisor}
	return t.Quantile(1-alpha/2) * math.Sqrt(variance) / float64(len(leads))
}

// signFlipMargin is the size that the terms' sum passes no more often than alpha if each is as
// likely to have had the other sign. It tries every choice of signs if there are few, and
// otherwise the same random ones each time.
func signFlipMargin(terms []float64) float64 {
	const maxExactTerms = 12
	random := rand.New(rand.NewPCG(1, 1))
	sums := make([]float64, 1<<min(len(terms), maxExactTerms))
	for choice := range sums {
		signs := uint64(choice)
		sum := 0.0
		for i, term := range terms {
			if len(terms) > maxExactTerms && i%64 == 0 {
				signs = random.Uint64()
			}
			sum += term * float64(1-2*int(signs&1))
			signs >>= 1
		}
		sums[choice] = math.Abs(sum)
	}
	slices.Sort(sums)
	const rounding = 1 + 1e-9 // A sum that equals the margin must not pass it.
	return rounding * sums[len(sums)-1-int(alpha*float64(len(sums)))]
}
