package tuner

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/parameter"
)

var solverParameters = []parameter.Parameter{
	{Name: "heat", Kind: parameter.Real, Default: 100, Min: 0.01, Max: 10000, Log: true},
	{Name: "tabu", Kind: parameter.Whole, Default: 5, Max: 50},
	{Name: "start", Kind: parameter.Choice, Max: 2, Choices: []string{"random", "sorted", "greedy"}},
	{Name: "polish", Kind: parameter.Switch, Max: 1},
	{Name: "unused", Kind: parameter.Real, Default: 0.5, Max: 1},
}

// solverMerit is best at some heat, with tabu=20, start=greedy and polish=1.
func solverMerit(s parameter.Setting, bestHeat float64) float64 {
	heat, tabu := math.Log(s["heat"]/bestHeat), (s["tabu"]-20)/10
	merit := 1000 + s["polish"] - heat*heat - tabu*tabu
	if s["start"] == 2 {
		merit++
	}
	return merit
}

func runStudy(s *Study, batches int, problems []string, pinned parameter.Setting, merit func(string, parameter.Setting) float64) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range batches {
		problem := problems[i%len(problems)]
		b := s.Ask(problem, pinned, random)
		for j, setting := range b.Settings {
			b.Merits[j] = merit(problem, setting) + 0.3*random.NormFloat64()
		}
		s.Tell(b)
	}
}

func isNear(value, wanted float64) bool { return value > wanted/2 && value < 2*wanted }

func TestAStudyTunesEveryKindAndTellsWhatMatters(t *testing.T) {
	s := NewStudy("a", solverParameters, nil)
	if first := s.Best(""); first["heat"] != 100 || first["tabu"] != 5 || first["start"] != 0 || first["unused"] != 0.5 {
		t.Errorf("it starts from %v", first)
	}
	runStudy(s, 60, []string{""}, nil, func(_ string, setting parameter.Setting) float64 {
		if setting["heat"] < 0.05 {
			return math.Inf(-1)
		}
		return solverMerit(setting, 1)
	})
	if best := s.Best(""); !isNear(best["heat"], 1) || math.Abs(best["tabu"]-20) > 5 || best["start"] != 2 || best["polish"] != 1 || s.Trials() != 360 {
		t.Errorf("after %d trials the best is %v", s.Trials(), best)
	}
	found := s.Findings(nil)
	if heat, unused := found[0], found[4]; heat.Importance < 0.5 || unused.Importance > 0.02 || found[2].Likely != "greedy" {
		t.Errorf("the findings are %+v", found)
	}
}

func TestEachProblemGetsItsOwnValueOnceThatIsClear(t *testing.T) {
	s := NewStudy("a", solverParameters, nil)
	heats := map[string]float64{"small": 0.3, "large": 30}
	runStudy(s, 160, []string{"small", "large"}, nil, func(problem string, setting parameter.Setting) float64 {
		return solverMerit(setting, heats[problem])
	})
	for problem, heat := range heats {
		if best := s.Best(problem); !isNear(best["heat"], heat) {
			t.Errorf("the best for %s is %v", problem, best)
		}
	}
	if general := s.Best("new")["heat"]; general < 0.3 || general > 30 {
		t.Errorf("a new problem gets the heat %v", general)
	}
}

func TestAPinnedParameterIsNeitherTriedNorLearnt(t *testing.T) {
	s := NewStudy("a", solverParameters, nil)
	runStudy(s, 20, []string{""}, parameter.Setting{"tabu": 7}, func(_ string, setting parameter.Setting) float64 {
		if setting["tabu"] != 7 {
			t.Fatalf("a trial has %v", setting)
		}
		return solverMerit(setting, 1)
	})
	if best := s.Best(""); best["tabu"] != 5 || s.CanTune(best) {
		t.Errorf("without the pin, the best is %v", best)
	}
}

func TestAStudyIsStoredAndPassedOnToTheNextBuild(t *testing.T) {
	s := NewStudy("a", solverParameters, nil)
	runStudy(s, 30, []string{"one", "two"}, nil, func(_ string, setting parameter.Setting) float64 { return solverMerit(setting, 1) })
	format := codec.Format{Name: "study", Version: 1}
	stored, err := codec.Decode[Study](format, codec.Encode(format, s))
	if err != nil || !stored.IsSound() || !slices.Equal(stored.Findings(nil), s.Findings(nil)) {
		t.Fatalf("it came back as %+v, %v", stored, err)
	}
	changed := slices.Clone(solverParameters[:2])
	changed[1].Default = 9
	if next := NewStudy("b", changed, &stored); next.Best("")["heat"] != s.Best("")["heat"] || next.Best("")["tabu"] != 9 || next.Trials() != 0 {
		t.Errorf("after %v, the next build starts from %v", s.Best(""), next.Best(""))
	}
	if stored.Parameters = changed; stored.IsSound() {
		t.Error("a study passes with other parameters than its own")
	}
}
