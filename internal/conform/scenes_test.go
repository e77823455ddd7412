package conform_test

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
)

func TestEachFlawOfASceneIsNamed(t *testing.T) {
	for flaw, want := range map[string]string{
		"no size":              `the legend: it is 12 by 0 cells`,
		"wide glyph":           `Glyph '岩' of "full" is not one column`,
		"line for a cell":      `Figure 5 of "full"`,
		"legend of a process":  `legend differs on a second load`,
		"too few cells":        `after 0 inputs: the frame has 11 cells`,
		"unknown look":         `cell 0 has look 2`,
		"lost focus":           `Focus {NaN 0} is off the board`,
		"endless shape":        `shape 0 cannot be drawn`,
		"facts pile up":        `Draw does not replace`,
		"rows pile up":         `Draw does not replace`,
		"reserved key":         `"q" is one of games.ReservedKeys`,
		"doubled key":          `"1" is used twice`,
		"unknown key":          `"tab" is neither`,
		"scene overclaims":     `the scene has score \d+, but the judge gives score \d+`,
		"inputs lose one":      `after 1 input: the Inputs of the scene's Answer lead to another scene`,
		"inputs need an end":   `after 0 inputs: a call of Inputs refuses`,
		"trace needs an end":   `after 0 inputs: a call of Trace refuses the scene's Answer`,
		"clone is the scene":   `playing in a clone changed the original`,
		"clone forgets":        `after 1 input: a clone differs: its Answer is ""`,
		"plain refusal":        `input 4 is refused with an error not made by games.Invalid`,
		"refusal leaves marks": `input 4 is refused, but changes the scene`,
	} {
		err := gametest.Check(t.Context(), newToy(flaw), toyFile)
		if err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want a match for %s", flaw, err, want)
		}
	}
}

// The toy is drawn as a bar that fills up.
func (p *toyProblem) Legend() games.Legend {
	legend := games.Legend{Width: goal, Height: 1, Looks: []games.Look{{Name: "empty", Glyph: ' '}, {Name: "full", Glyph: '#'}}}
	switch p.flaw {
	case "no size":
		legend.Height = 0
	case "wide glyph":
		legend.Looks[1].Glyph = '岩'
	case "line for a cell":
		legend.Looks[1].Figure = games.Line
	case "legend of a process":
		legend.Looks[1].Ink = games.Colour(p.load)
	}
	return legend
}

func (p *toyProblem) NewScene() games.Scene { return &toyScene{flaw: p.flaw} }

func (p *toyProblem) Inputs(answer []byte) (inputs []games.Input, err error) {
	if p.flaw == "inputs need an end" && len(answer) == 0 {
		return nil, games.Invalid("unfinished")
	}
	for _, char := range answer {
		inputs = append(inputs, games.Input(char-'0'))
	}
	if p.flaw == "inputs lose one" && len(inputs) > 0 {
		inputs = inputs[1:]
	}
	return inputs, nil
}

type toyScene struct {
	flaw      string
	digits    []byte
	sum, cost int
}

func (s *toyScene) Draw(frame *games.Frame) {
	facts, panel := frame.Facts, frame.Panel
	if s.flaw != "facts pile up" {
		facts = nil
	}
	*frame = games.Frame{Cells: make([]uint8, goal), Facts: append(facts, games.Fact{Label: "sum", Value: strconv.Itoa(s.sum)})}
	for i := range min(s.sum, goal) {
		frame.Cells[i] = 1
	}
	switch s.flaw {
	case "rows pile up":
		frame.Panel = slices.Concat(panel, [][]string{{"sum"}})
	case "too few cells":
		frame.Cells = frame.Cells[1:]
	case "unknown look":
		frame.Cells[0] = 2
	case "lost focus":
		frame.Focus.X = math.NaN()
	case "endless shape":
		frame.Shapes = []games.Shape{{Figure: games.Disc, Size: math.Inf(1)}}
	}
}

// Controls offers a 4 too, which Play refuses.
func (s *toyScene) Controls() (controls []games.Control) {
	for digit := 1; digit <= 4 && s.sum < goal; digit++ {
		keys := []string{strconv.Itoa(digit)}
		if extra, ok := map[string]string{"reserved key": "q", "doubled key": "1", "unknown key": "tab"}[s.flaw]; ok {
			keys = append(keys, extra)
		}
		controls = append(controls, games.Control{Keys: keys, Help: "add", Input: games.Input(digit)})
	}
	return controls
}

func (s *toyScene) Play(input games.Input) error {
	if input <= 3 {
		s.digits = append(s.digits, '0'+byte(input))
		s.sum += int(input)
		s.cost += int(input * input)
		return nil
	}
	switch s.flaw {
	case "plain refusal":
		return errors.New("too large")
	case "refusal leaves marks":
		s.sum++
	}
	return games.Invalid("too large")
}

func (s *toyScene) Answer() []byte { return s.digits }

func (s *toyScene) Score() (int64, bool) {
	if s.flaw == "scene overclaims" {
		return int64(s.cost - 1), s.sum >= goal
	}
	return int64(s.cost), s.sum >= goal
}

func (s *toyScene) Clone() games.Scene {
	clone := *s
	clone.digits = slices.Clone(s.digits)
	switch s.flaw {
	case "clone is the scene":
		return s
	case "clone forgets":
		clone.digits = nil
	}
	return &clone
}
