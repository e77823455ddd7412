package halite

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestContract(t *testing.T) {
	testenv.Slow(t)
	const small = `{"game": "halite", "tune": "claims", "opponents": ["field"], "seats": [2, 6], "conditions": {"size": 14}, "matches": 4}`
	gametest.Run(t, New(), games.File{Name: "small.json", Data: []byte(small)})
}

func TestEveryBotHasAnExample(t *testing.T) {
	for _, kind := range botKinds() {
		file := games.File{Name: kind.name + ".json"}
		file.Data = must(os.ReadFile(filepath.Join("..", "..", "examples", "halite", file.Name)))
		problem, err := New().Load(t.Context(), games.Source{File: file})
		if err != nil || !New().Recognise(file) || len(problem.(games.Tunable).Parameters()) != len(kind.parameters()) {
			t.Errorf("%s is not a problem that tunes its bot: %v", file.Name, err)
		}
	}
}
