package farm

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

var abyss = toygame.Cities(`abyss "é"`, 5, 1)

func overflowOnAbyss(file string) {
	if file == abyss.Name {
		overflowOnAbyss(file)
	}
}

type overflowsInLoad struct{ toygame.Tour }

func (g overflowsInLoad) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	overflowOnAbyss(source.File.Name)
	return g.Tour.Load(ctx, source)
}

var overflowingGames = map[string]games.Game{
	"searching": toygame.Tour{BeforeMove: overflowOnAbyss},
	"loading":   overflowsInLoad{},
	"judging": toygame.Tour{BeforeJudge: func(_ context.Context, file string, _ []byte) error {
		overflowOnAbyss(file)
		return nil
	}},
}

// The test starts itself twice on one data folder. The first process dies, and the second must say why and go on.
func TestAStackOverflowIsTracedToItsProblemAndHappensOnce(t *testing.T) {
	if action := os.Getenv("OVERFLOW_IN"); action != "" {
		solveBesideAbyss(t, overflowingGames[action], os.Getenv("OVERFLOW_DATA"))
		return
	}
	t.Parallel()
	for action := range overflowingGames {
		data := t.TempDir()
		run := func() (string, error) {
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), "OVERFLOW_IN="+action, "OVERFLOW_DATA="+data)
			output, err := child.CombinedOutput()
			return string(output), err
		}
		if output, err := run(); err == nil || !strings.Contains(output, "stack overflow") || !strings.Contains(output, action+" tour/abyss") {
			t.Fatalf("%s: the first process ends with %v:\n%.3000s", action, err, output)
		}
		want := "a problem is left out.*overflowed its stack while " + action + ` tour/abyss \\"é\\"`
		if action == "searching" {
			want += ` \(strategy \w+, seed \d+\)(?s:.*)status: .*overflowed its stack`
		}
		if output, err := run(); err != nil || !regexp.MustCompile(want).MatchString(output) {
			t.Errorf("%s: the second process ends with %v:\n%.3000s", action, err, output)
		}
	}
}

// solveBesideAbyss logs what the user is told of abyss.
func solveBesideAbyss(t *testing.T, game games.Game, data string) {
	debug.SetMaxStack(8 << 20)
	options := optionsFor(t, game, "data="+data)
	options.Log = slog.New(slog.NewTextHandler(os.Stdout, nil))
	f := openFarm(t, options)
	files := []games.File{town}
	if _, err := f.Add(t.Context(), api.Upload{File: abyss}); err == nil {
		files = append(files, abyss)
	}
	solve(t, f, 120_000, files...)
	expectOptimum(t, f, town)
	for _, problem := range status(t, f).Problems {
		t.Logf("status: %+v", problem.Failures)
	}
}
