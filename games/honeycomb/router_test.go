package honeycomb

import (
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

// greedily plays the first choice to the end.
func greedily(p *playable, weights games.Weights) (answer string, events games.Events) {
	sim := p.NewSimulator(weights)
	var trace []games.Move
	for s := sim.Start(); !s.Done(); {
		trace = append(trace, s.Choices(nil)[0].Move)
		events |= s.Apply(trace[len(trace)-1])
	}
	return string(sim.Answer(trace)), events
}

func TestTheRouterSpellsAllThatAFallHasRoomFor(t *testing.T) {
	// A unit that locks by a move down makes as many as the board has rows.
	for name, c := range map[string]struct {
		file   games.File
		phrase string
		times  int
	}{
		"by turning between repeats":         {well(12, 10, 1, pair), "ei!", 9},
		"every other row, if it cannot turn": {well(12, 10, 1, dot), "ei!", 5},
		"overlapping":                        {well(30, 15, 1, dot), "ia! ia!", 4},
		"with no move down":                  {well(4, 1, 1, dot), "bb", 2},
	} {
		answer, _ := greedily(load(t, c.file, 0, c.phrase), games.Weights{})
		if got, want := powerScore(answer, []string{c.phrase}), int64(firstUseBonus+2*len(c.phrase)*c.times); got < want {
			t.Errorf("%s: %q spells %d points, want %d", name, answer, got, want)
		}
	}
}

func TestAPhraseLongerThanTheBoardSpansUnits(t *testing.T) {
	const phrase = "case nightmare green"
	answer, events := greedily(load(t, well(10, 7, 12, pair), 0, phrase), games.Weights{})
	if !strings.Contains(answer, phrase) || events != eventClear|eventPhrase {
		t.Errorf("it plays %q, with the events %b", answer, events)
	}
}

// The figures are those of the team's own program, which breaks ties in another order.
func TestRepleteScoresAsTheOriginalDoes(t *testing.T) {
	testenv.Slow(t)
	weights := game{}.Info().DefaultWeights()
	weights.Moves[weightReplete] = 1
	for number, original := range map[int]float64{0: 9083, 10: 5450, 16: 10464, 20: 7072} {
		p := load(t, contestFile(t, number), 0)
		answer, _ := greedily(p, weights)
		got := float64(officialScore(t, p, []byte(answer)))
		t.Logf("problem %d: %.0f", number, got)
		if got < 0.99*original || got > 1.01*original {
			t.Errorf("problem %d scores %.0f, against %.0f", number, got, original)
		}
	}
}

func TestASceneMarksAPhraseAsItIsSpelled(t *testing.T) {
	scene := load(t, well(9, 9, 2, dot), 0, "ia! ia!").NewScene()
	var frame games.Frame
	letters := func(ink games.Colour) (text string) {
		scene.Draw(&frame)
		for _, shape := range frame.Shapes {
			if (shape.Ink == violet) == (ink == violet) {
				text += shape.Text
			}
		}
		return text
	}
	for _, char := range "bia! ia" {
		check(t, scene.Play(games.Input(char)))
	}
	if letters(white) != "ia! ia" || letters(violet) != "" {
		t.Errorf("half way, the shapes are %+v", frame.Shapes)
	}
	check(t, scene.Play('!'))
	if score, _ := scene.Score(); letters(violet) != "ia! ia!" || score != 314 {
		t.Errorf("at %d points, the shapes are %+v", score, frame.Shapes)
	}
}

func TestTheLastFrameStaysWhereTheGameEnded(t *testing.T) {
	scene := load(t, well(5, 3, 1, dot), 0).NewScene()
	for _, char := range "lll" {
		check(t, scene.Play(games.Input(char)))
	}
	var frame games.Frame
	scene.Draw(&frame)
	if frame.Banner == "" || frame.Focus != (games.Point{X: 3, Y: 2}) {
		t.Errorf("the frame is %+v", frame)
	}
}

func BenchmarkChoices(b *testing.B) {
	sim := load(b, readFile(b, "../../examples/honeycomb/skep.json"), 2015).NewSimulator(games.Weights{})
	s := sim.Start()
	for b.Loop() {
		s.Apply(s.Choices(nil)[0].Move)
		if s.Done() {
			s = sim.Start()
		}
	}
}
