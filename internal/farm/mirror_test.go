package farm

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/internal/solutions"
	"github.com/evofarm/evofarm/internal/toygame"
)

func TestTheMirrorWritesAgainWhatIsTakenAway(t *testing.T) {
	t.Parallel()
	options := optionsFor(t, toygame.Tour{})
	f := openFarm(t, options)
	solve(t, f, 5000, town)
	folder, err := solutions.Open(options.MirrorFolder(), options.Games, "--mirror")
	check(t, err)
	m := &mirror{farm: f, folder: folder, written: map[string]mirrored{}}
	m.update(t.Context())

	answer := filepath.Join(options.MirrorFolder(), "town.tour")
	for _, taken := range []string{answer, options.MirrorFolder()} {
		check(t, os.Rename(taken, filepath.Join(t.TempDir(), "handed in")))
		m.update(t.Context())
		if got, err := os.ReadFile(answer); err != nil || string(got) != string(best(t, f, "town").Data) {
			t.Errorf("without %s, the mirror has %q, %v", taken, got, err)
		}
	}
}
