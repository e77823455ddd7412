package conform

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/pattern"
)

const valueSetsPerProblem = 16

func checkParameters(parameters []games.Parameter) error {
	for i, p := range parameters {
		var fault string
		switch {
		case !pattern.Word().MatchString(p.Name):
			fault = "must be lower-case letters, digits and underscores"
		case slices.ContainsFunc(parameters[:i], func(other games.Parameter) bool { return other.Name == p.Name }):
			fault = "comes twice"
		case !(p.Min <= p.Default && p.Default <= p.Max) || math.IsInf(p.Max-p.Min, 0):
			fault = fmt.Sprintf("has the default %v and the range %v to %v; the range must be finite, and hold the default", p.Default, p.Min, p.Max)
		case p.Whole && (p.Min != math.Round(p.Min) || p.Default != math.Round(p.Default) || p.Max != math.Round(p.Max)):
			fault = "is Whole, but its Min, Default or Max is not"
		case p.Ratio && p.Min <= 0:
			fault = "is a Ratio, so its Min must be above 0"
		case strings.Contains(p.Help, "\n"):
			fault = "has a Help of more than one line"
		default:
			continue
		}
		return fmt.Errorf("the parameter %q %s", p.Name, fault)
	}
	return nil
}

// valuesAt picks each value by how far along its range it lies, from 0 to 1.
func valuesAt(parameters []games.Parameter, share func() float64) []float64 {
	values := make([]float64, len(parameters))
	for i, p := range parameters {
		values[i] = p.Nearest(p.Min + share()*(p.Max-p.Min))
	}
	return values
}

// checkTuning judges only once and runs only four trials, since each may play whole matches.
func checkTuning(ctx context.Context, loads [2]games.Problem) (*solution, error) {
	first := loads[0].(games.Tunable)
	second := loads[1].(games.Tunable)
	parameters := first.Parameters()
	if err := checkParameters(parameters); err != nil {
		return nil, err
	}
	if len(parameters) == 0 || !slices.Equal(parameters, second.Parameters()) {
		return nil, errors.New("there must be at least one, and the same on a second load of the problem")
	}
	random := rand.New(rand.NewPCG(0, 0))
	defaults := games.Defaults(parameters)
	sets := [][]float64{defaults, valuesAt(parameters, func() float64 { return 0 }), valuesAt(parameters, func() float64 { return 1 })}
	for len(sets) < valueSetsPerProblem {
		sets = append(sets, valuesAt(parameters, random.Float64))
	}
	for _, values := range sets {
		answer := first.Answer(slices.Clone(values))
		if read, err := second.Values(answer); err != nil {
			return nil, fmt.Errorf("a call of Values refuses %.200q: %w", answer, err)
		} else if !slices.Equal(read, values) {
			return nil, fmt.Errorf("after Answer, Values gives %v, not %v", read, values)
		}
	}
	values := sets[len(sets)-1]
	for _, champion := range [][]float64{nil, defaults} {
		if err := checkTrial(ctx, first, games.Trial{Values: values, Seed: random.Uint64(), Champion: champion}); err != nil {
			return nil, fmt.Errorf("trying %v against the champion %v: %w", values, champion, err)
		}
	}
	answer := first.Answer(defaults)
	judged, err := judge(ctx, loads[0], answer)
	if err == nil && !judged.ok {
		err = fmt.Errorf("the judge refuses the defaults, %.200q", answer)
	}
	return &solution{answer, judged.score}, err
}

// checkTrial runs a trial twice concurrently, so that the race detector can find shared state.
func checkTrial(ctx context.Context, problem games.Tunable, trial games.Trial) error {
	values := slices.Clone(trial.Values)
	champion := slices.Clone(trial.Champion)
	var fitness [2]float64
	err := twiceAtOnce(func(i int) (err error) {
		fitness[i], err = problem.Try(ctx, trial)
		return err
	})
	switch {
	case err != nil:
		return err
	case math.IsNaN(fitness[0]) || math.IsInf(fitness[0], 0):
		return fmt.Errorf("the fitness is %v", fitness[0])
	case fitness[0] != fitness[1]:
		return fmt.Errorf("one trial gives the fitness %v, then %v", fitness[0], fitness[1])
	case !slices.Equal(values, trial.Values) || !slices.Equal(champion, trial.Champion):
		return errors.New("a call of Try changes the trial's values")
	}
	return nil
}

func twiceAtOnce(do func(i int) error) error {
	var both errgroup.Group
	for i := range 2 {
		both.Go(func() error { return catchPanic(func() error { return do(i) }) })
	}
	return both.Wait()
}
