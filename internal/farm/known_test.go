package farm

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestTheKnownFileIsFollowed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	path := filepath.Join(t.TempDir(), "known.tsv")
	check(t, os.WriteFile(path, []byte("town.cities\t9999\n"), 0o644))
	options := optionsFor(t, toygame.Tour{}, "known="+path, "target=known")
	log := watchLog(&options)
	f := openFarm(t, options)
	expect := func(known string, rest api.Rest) {
		t.Helper()
		if got := status(t, f).Problems[0]; got.Known == nil || got.Known.String() != known || got.Rest != rest {
			t.Fatalf("got %+v, want it known at %s and resting for %q", got, known, rest)
		}
	}
	solve(t, f, 1<<60, town)
	expect("9999", api.OnTarget)

	check(t, os.WriteFile(path, []byte("town\t1x\n"), 0o644))
	log.await("the known scores cannot be read, so the earlier ones stay in use", "")
	expect("9999", api.OnTarget)

	check(t, os.WriteFile(path, []byte("town\t1\n"), 0o644))
	log.await("read the known scores again", "")
	expect("1", "")
}

func TestKnownColumnFollowsTheConfigFile(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	path := filepath.Join(t.TempDir(), "known.tsv")
	check(t, os.WriteFile(path, []byte("problem\tours\ttheirs\nisle\t61\t146\n"), 0o644))
	config := "known: " + path + "\nknown_column: "
	options, save := onFile(t, "", config+"ours\n")
	log := watchLog(&options)
	f := openFarm(t, options)
	add(t, f, toygame.Atlas("isle", 4, "north"))
	save(config + "theirs\n")
	log.await("read the config again", "")
	if known := status(t, f).Problems[0].Known; known == nil || *known != "146" {
		t.Errorf("the known score is %v", known)
	}
}

func TestBadKnownScoresStopASearchButNotAVisit(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]error{
		"known=" + filepath.Join(t.TempDir(), "none"): problemfile.ErrUnusable,
		"target=known": ErrSettings,
	} {
		options := optionsFor(t, toygame.Tour{}, setting)
		if _, err := Open(t.Context(), options); !errors.Is(err, want) {
			t.Errorf("%s: got %v", setting, err)
		}
		if left, _ := os.ReadDir(options.Config.Data); len(left) > 0 {
			t.Errorf("%s: a refused farm left %v", setting, left)
		}
		visit, err := Reach(t.Context(), options, Intent{DataChosen: true, Create: true})
		check(t, err)
		check(t, visit.Close())
	}
}
