package lifter

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

// describeChoices writes each choice as its letter, weight and any bonus.
func describeChoices(s games.State) string {
	var words []string
	for _, choice := range s.Choices(nil) {
		word := fmt.Sprintf("%c%v", moveLetters[choice.Move], choice.Weight)
		if choice.Bonus != 0 {
			word += fmt.Sprintf("%+g", choice.Bonus)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestDefaultMoveWeights(t *testing.T) {
	for _, test := range []struct{ name, text, route, want string }{
		{"first steps are equal", "...\\\n.R..\n....", "", "L10 R10 U10 D10"},
		{"repeat and reverse", "...\\\nR...\n....", "R", "L1 R35 U10 D10"},
		{"vertically too", ".\\\n.#\nR#", "U", "U35 D1"},
		{"turning back after a lambda", "R\\.\\", "R", "L10 R35"},
		{"but not after a razor", "R!.\\", "R", "L1 R35"},
		{"pickups", "#!#\nR.\\", "R", "L1 R35+280 U10+80"},
		{"walls, targets and a shut lift", "#1#\nLR#\n##\\", "", ""},
		{"an open lift", "R\\L", "R", "L10 R35"},
		{"a trampoline", "RA1\\\n\nTrampoline A targets 1", "", "R10"},
		{"pushes need room and go sideways", "## ##\n##*##\n @R*\\", "", "L10 W5"},
		{"a fatal step is listed", "*#\nR#\n.\\", "", "D10 W5"},
		{"waiting while a rock falls", "*#\\\n ##\n #R", "WW", "W5"},
		{"but not once all rest", "*#\\\n ##\n #R", "WWW", ""},
		{"a push is not a fall", "R* \\", "R", "L1"},
		{"shaving", "W#\\\n#R#\n\nRazors 1\nGrowth 5", "", "W0 S85"},
		{"needs a razor", "W#\\\n#R#\n\nGrowth 5", "", "W0"},
		{"and a beard in reach", "W#R\\\n\nRazors 1\nGrowth 0", "", "R10+80"},
		{"no waiting once the beards are gone", "WR#\\\n\nRazors 1\nGrowth 2", "S", "L10"},
		{"waiting for a lift that needs no lambdas", "RL", "", "W0"},
	} {
		if got := describeChoices(after(t, defaultSimulator(load(t, test.text)), test.route)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestConfiguredMoveWeights(t *testing.T) {
	p := load(t, "*..W\n !..\n R.\\\n ...\n\nRazors 1")
	for _, test := range []struct {
		values map[string]float64
		want   string
	}{
		{map[string]float64{"reverse": 2, "wait": 3, "shave": 4, "repeat": 5, "step": 6, "pickup": 7}, "L6+36 R6 U5 D2 W3 S4"},
		{map[string]float64{"step": 6}, "L6-6 R6 U0 D0 W0 S0"},
	} {
		var weights games.Weights
		for _, weight := range New().Info().Moves {
			weights.Moves = append(weights.Moves, test.values[weight.Name])
		}
		if got := describeChoices(after(t, p.NewSimulator(weights).(*simulator), "RU")); got != test.want {
			t.Errorf("%v: got %q, want %q", test.values, got, test.want)
		}
	}
}

func TestEvents(t *testing.T) {
	for _, test := range []struct{ text, route, want string }{
		{"R.\\", "R", ""},
		{"R\\\\", "R", "lambda=1"},
		{"R!\\", "R", "razor=1"},
		{"R@ ", "R", "horock=2"},
		{"R@#", "R", ""},
		{"R* \\", "R", "rock=0"},
		{"RA1\\\n\nTrampoline A targets 1", "R", "jump=5"},
		{"RW\\\n\nRazors 1", "S", "shave=3"},
		{"RW\\", "S", ""},
		{"R\\.", "R", "lambda=1 complete=1"},
		{"R\\.", "RW", "complete=1"},
	} {
		last := len(test.route) - 1
		events := after(t, defaultSimulator(load(t, test.text)), test.route[:last]).Apply(moveOf(test.route[last]))
		var names []string
		for i, event := range New().Info().Events {
			if events&(1<<i) != 0 {
				names = append(names, fmt.Sprintf("%s=%v", event.Name, event.Default))
			}
		}
		if got := strings.Join(names, " "); got != test.want {
			t.Errorf("%s on %q: got %q, want %q", test.route, test.text, got, test.want)
		}
	}
}
