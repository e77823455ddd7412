package tuner

import (
	"slices"
	"testing"

	"github.com/evofarm/evofarm/internal/parameter"
)

func TestPlotsPairEachTrialWithItsLoss(t *testing.T) {
	s := NewStudy("a", solverParameters, nil)
	pinned := parameter.Setting{"tabu": 7}
	runStudy(s, 120, []string{""}, pinned, func(_ string, setting parameter.Setting) float64 { return 1e6 * (1 + setting["polish"]) })
	plots, losses := s.Snapshot().Plots(pinned), s.Losses()
	if heat, tabu := plots[0], plots[1]; !(heat.Low < heat.BestValue && heat.BestValue < heat.High) || tabu.Low != 7 || tabu.High != 7 {
		t.Errorf("the ranges are %s and %v to %v", heat.Likely, tabu.Low, tabu.High)
	}
	if len(losses) != 600 || slices.Max(losses) < 0.4 {
		t.Fatalf("the losses are %v", losses)
	}
	for i, polish := range plots[3].Tried {
		if losses[i] > 0.1 && polish != 0 {
			t.Errorf("trial %d has the better value, and the loss %v", i, losses[i])
		}
	}
}
