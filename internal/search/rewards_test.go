package search

import (
	"testing"

	"github.com/evofarm/evofarm/games"
)

// opens reports whether a strategy finds a long code, of which only the events tell.
func opens(t *testing.T, strategy string, problem games.Problem, rightWeight, leverWeight float64) bool {
	task := vaultTask(strategy, vault{}, rightWeight, leverWeight)
	task.Problem = problem
	f := newTestFarm(t, task, 1, 1_000_000)
	f.round = 50_000
	return f.run(nil).Answer != nil
}

func TestReplicationWeightsSteerEveryStrategyThatMakesMoves(t *testing.T) {
	plain := noisyVault{vault: vault{length: 60}}
	withLever := noisyVault{vault: vault{length: 60, lever: true}}
	for _, strategy := range []string{"beam", "nrpa", "archive"} {
		t.Run(strategy, func(t *testing.T) {
			t.Parallel()
			if opens(t, strategy, &plain, 0, 0) {
				t.Error("the vault opens with no weights")
			}
			if !opens(t, strategy, &plain, 1, 0) {
				t.Error("the vault stays shut although each right digit has a weight")
			}
			if !opens(t, strategy, &withLever, 1, 5) {
				t.Error("a lever that can be pulled for nothing keeps the vault shut")
			}
			if !opens(t, strategy, &guidedVault{plain}, 1000, 0) {
				t.Error("a large weight does not outweigh a guide that means nothing")
			}
		})
	}
}
