package bench

import (
	"context"
	"encoding/json"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// A Mark is a trial's result beside the best known score.
type Mark struct {
	Result
	// Record is the known score. It and Ratio are nil if there is none.
	Record *json.Number
	Ratio  *float64
	// Matched means that the score is at least as good as Record.
	Matched bool
}

// Bench runs the trial and marks it. The search is told the known score only
// if that is the problem's target.
func (t Trial) Bench(ctx context.Context, records known.Scores) (Mark, error) {
	game, err := t.Options.AllGames().Identify(t.Problem.File, t.Problem.Game)
	if err != nil {
		return Mark{}, err
	}
	gameName := game.Info().Name
	fileName := t.Problem.File.Name
	t.Options.Known = known.Scores{}
	if records != nil && t.Options.Config.Tuning(gameName, problemfile.ProblemName(fileName)).Target == configs.TargetKnown {
		t.Options.Known = records
	}
	result, err := t.Run(ctx)
	mark := Mark{Result: result}
	if record, listed := records.Of(t.Options.AllGames(), gameName, fileName); listed {
		value, matched := ratio(result.Direction, result.Score, record)
		mark.Record = &record
		mark.Ratio = &value
		mark.Matched = matched
	}
	return mark, err
}

// StepsPerCPUSecond is the speed of the whole farm, not of its searches alone.
func (r Result) StepsPerCPUSecond() int64 {
	if r.CPU <= 0 {
		return 0
	}
	return int64(float64(r.Steps) / r.CPU.Seconds())
}

// A Summary sums up the marks of the trials that were not interrupted.
type Summary struct {
	Problems int `json:"problems"`
	Solved   int `json:"solved"`
	// Known of the problems have a record, and Matched of those equal or beat it.
	Known   int `json:"known"`
	Matched int `json:"matched"`
	// MeanRatio is over those with a record, and nil if there are none.
	MeanRatio *float64 `json:"mean_ratio"`
}

// Summarise counts an unsolved problem with a record at the ratio 0.
func Summarise(marks []Mark) (s Summary) {
	ratios := 0.0
	for _, mark := range marks {
		if mark.Interrupted {
			continue
		}
		s.Problems++
		if mark.Score != nil {
			s.Solved++
		}
		if mark.Ratio != nil {
			s.Known++
			ratios += *mark.Ratio
		}
		if mark.Matched {
			s.Matched++
		}
	}
	if s.Known > 0 {
		s.MeanRatio = new(ratios / float64(s.Known))
	}
	return s
}
