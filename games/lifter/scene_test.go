package lifter

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

// A shownFrame is a frame as a person would read it.
type shownFrame struct {
	games.Frame
	picture string
	// wetRows counts the rows under water, which must be the lowest, and whole.
	wetRows int
	facts   map[string]string
}

func show(t *testing.T, p *problem, scene games.Scene) shownFrame {
	t.Helper()
	s := shownFrame{facts: map[string]string{}}
	legend := p.Legend()
	scene.Draw(&s.Frame)
	var rows []string
	for cells := range slices.Chunk(s.Cells, legend.Width) {
		var row []rune
		wet := 0
		for _, look := range cells {
			row = append(row, legend.Looks[look].Glyph)
			wet += int(bit(strings.HasSuffix(legend.Looks[look].Name, "under water")))
		}
		if wet == legend.Width {
			s.wetRows++
		} else if wet+s.wetRows > 0 {
			t.Fatalf("row %d has %d cells under water, below %d rows of it", len(rows), wet, s.wetRows)
		}
		rows = append(rows, string(row))
	}
	s.picture = strings.Join(rows, "\n")
	for _, fact := range s.Facts {
		s.facts[fact.Label] = fact.Value
	}
	return s
}

func play(t *testing.T, scene games.Scene, route string) games.Scene {
	t.Helper()
	for _, command := range []byte(route) {
		if err := scene.Play(games.Input(moveOf(command))); err != nil {
			t.Fatal(err)
		}
	}
	return scene
}

func TestFramesAreTheOraclesBoard(t *testing.T) {
	testenv.Slow(t)
	rng := rand.New(rand.NewPCG(5, 0))
	for round := range 300 {
		width := 4 + rng.IntN(8)
		height := 3 + rng.IntN(8)
		if round%50 == 0 {
			width = 90
			height = 60 // Large enough for its grid to be copied by pages.
		}
		text := randomMap(rng, width, height)
		p := load(t, text)
		scene := p.NewScene()
		o := newOracle(p.mine)
		for o.turn < 80 {
			s := show(t, p, scene)
			score, _ := scene.Score()
			focus := games.Point{X: float64(o.x - 1), Y: float64(p.mine.height - o.y)}
			ended := o.ending != ""
			if s.picture != o.picture() || s.Focus != focus || score != o.score() || ended != (s.Banner != "") || ended != (len(scene.Controls()) == 0) {
				t.Fatalf("after %q in\n%s\nthe scene has score %d, focus %v, banner %q and\n%s\nthe oracle %d, %v, %q and\n%s",
					scene.Answer(), text, score, s.Focus, s.Banner, s.picture, o.score(), focus, o.ending, o.picture())
			}
			if robotIsWet := o.y <= s.wetRows; o.turn > 0 && o.ending != "won" && robotIsWet != (o.wet > 0) {
				t.Fatalf("after %q in\n%s\n%d rows are drawn wet, but the robot in row %d has been wet for %d turns", scene.Answer(), text, s.wetRows, o.y, o.wet)
			}
			if ended {
				break
			}
			command := moveLetters[rng.IntN(len(moveLetters))]
			o.play(command)
			scene = play(t, scene.Clone(), string(command))
		}
	}
}

func TestCountdownsEndWhenTheWaterRisesAndTheBeardsGrow(t *testing.T) {
	for period := 1; period <= 4; period++ {
		every := strconv.Itoa(period)
		p := load(t, "R#W"+strings.Repeat(" ", 20)+"\n"+strings.Repeat("#\n", 15)+"\nWater 1\nFlooding "+every+"\nGrowth "+every+"\n")
		for label, measure := range map[string]func(shownFrame) int{
			"water rises in": func(s shownFrame) int { return s.wetRows },
			"beards grow in": func(s shownFrame) int { return strings.Count(s.picture, "W") },
		} {
			for scene, turn := p.NewScene(), 0; turn < 10; scene, turn = play(t, scene, "W"), turn+1 {
				now := show(t, p, scene)
				turns := 0
				for later := scene.Clone(); measure(show(t, p, later)) == measure(now); play(t, later, "W") {
					turns++
				}
				if now.facts[label] != strconv.Itoa(turns) {
					t.Errorf("with a period of %d, turn %d shows %q %s, but it takes %d", period, turn, label, now.facts[label], turns)
				}
			}
		}
	}
}

func TestTheStatusLine(t *testing.T) {
	p := load(t, "   * W\n     #\nR\\!..L\n\nWater 1\nWaterproof 5\nGrowth 9\n")
	for route, want := range map[string]string{
		"":   "turn 0, lambdas 0/1, rocks falling 1, wet 0/5, razors 0, beards grow in 9",
		"RR": "turn 2, lambdas 1/1, rocks falling 0, wet 2/5, razors 1, beards grow in 7",
	} {
		var facts []string
		for _, fact := range show(t, p, play(t, p.NewScene(), route)).Facts {
			facts = append(facts, fact.Label+" "+fact.Value)
		}
		if got := strings.Join(facts, ", "); got != want {
			t.Errorf("after %q: %s, want %s", route, got, want)
		}
	}
}

func TestShavingIsOfferedOnlyWithARazor(t *testing.T) {
	p := load(t, "R!.W\n####\n")
	for route, want := range map[string]bool{"": false, "R": true, "RS": false} {
		controls := play(t, p.NewScene(), route).Controls()
		if got := slices.ContainsFunc(controls, func(c games.Control) bool { return c.Help == "shave" }); got != want {
			t.Errorf("after %q the controls are %v", route, controls)
		}
	}
}
