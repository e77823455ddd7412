package suite

import (
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/problemfile"
)

func TestEachGameClaimsItsFileAndKeepsTheContract(t *testing.T) {
	samples := map[string]games.File{
		"twoopt":      {Name: "a.tsp", Data: []byte("DIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 9 1\n3 4 7\n4 20 3\n5 6 30\n")},
		"mygame":      {Name: "a.board", Data: []byte("12213\n11233\n32112\n")},
		"blindlifter": {Name: "a.map", Data: []byte("#######\n#.*.\\\\.#\n#.R. *#\n#\\\\.. .#\n###L###\n")},
		"bazaar":      {Name: "a.bazaar", Data: []byte("1 60\n")},
		"almanac":     {Name: "a.almanac", Data: []byte("\uFEFF1 30\r\n")},
	}
	catalogue, err := problemfile.New(Games()...)
	if err != nil {
		t.Fatal(err)
	}
	for _, game := range catalogue {
		name := game.Info().Name
		t.Run(name, func(t *testing.T) {
			if claimant, err := catalogue.Identify(samples[name], ""); err != nil || claimant.Info().Name != name {
				t.Fatalf("the file goes to %v, with the error %v", claimant, err)
			}
			gametest.Run(t, game, samples[name])
		})
	}
}
