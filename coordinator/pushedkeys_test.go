package coordinator

import (
	"errors"
	"testing"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/search"
)

// The rules need not run for this, as a game's keys are stored with its package.
func TestAPushedGamesKeysCanBeSet(t *testing.T) {
	r := newRig(t, numbers{})
	push := packageOf(t, map[string]string{"game.yaml": "name: late\ndirection: maximise\nproblems: '*.in'\nanswer_ending: .out\njudge: cat {answer}"})
	kept := records.Package{Package: push.Package, Info: push.Package.Info()}
	kept.Info.Events = []games.Weight{{Name: "coin", Default: 1}}
	check(t, r.store.WriteGame(t.Context(), "late", records.Game{Packages: []records.Package{kept}}, nil))
	expectWeight := func(want float64) {
		t.Helper()
		if got := r.registry.State().Config.Tuning("late", "any").Replicate; len(got) != 1 || got[0] != want {
			t.Errorf("the weights are %v, want %v", got, want)
		}
	}
	reconfigure := func(key, value string) error {
		schema := configs.Schema{Games: []games.Info{numbers{}.Info()}, Strategies: search.Names(), Open: true}
		config, err := configs.Load(schema, configs.Sources{Flags: []configs.Setting{{Key: key, Value: value}}})
		check(t, err)
		return r.Reconfigure(t.Context(), config)
	}

	r = r.restart(numbers{})
	r.amend("", "games.late.replicate.coin", "3")
	r = r.restart(numbers{})
	expectWeight(3)
	check(t, reconfigure("games.late.replicate.coin", "5"))
	expectWeight(5)
	if err := reconfigure("games.late.replicate.typo", "7"); !errors.Is(err, api.ErrSetting) {
		t.Errorf("a key that the game lacks gave %v", err)
	}
	expectWeight(5)
}
