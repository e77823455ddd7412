package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// A wordyGame has outcomes that are too long for the free pages of the store.
type wordyGame struct{ toygame.Tour }

type wordyProblem struct {
	games.Problem
	games.Playable
}

func (g wordyGame) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	problem, err := g.Tour.Load(ctx, source)
	playable, _ := problem.(games.Playable)
	return wordyProblem{problem, playable}, err
}

func (p wordyProblem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	verdict, err := p.Problem.Judge(ctx, answer)
	verdict.Outcome = strings.Repeat("o", 64<<10)
	return verdict, err
}

// fillsTheDisk mounts a small disk at "disk", and returns a game whose first move fills it.
func fillsTheDisk(t *testing.T) games.Game {
	t.Helper()
	inFolder(t, map[string]string{"town.cities": string(toygame.Cities("town", 7, 1).Data)})
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	disk, err := filepath.Abs("disk")
	if err == nil {
		err = os.Mkdir(disk, 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	const size = 2 << 20
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=2m"); err != nil {
		t.Skipf("only root can mount a small disk: %v", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) })
	// The write fails once it has taken all the room.
	fill := sync.OnceFunc(func() { _ = os.WriteFile("disk/fill", make([]byte, size), 0o644) })
	return wordyGame{toygame.Tour{BeforeMove: func(string) { fill() }}}
}

func TestSolveOnAFullDiskWritesItsAnswersToOut(t *testing.T) {
	testenv.Slow(t)
	table, said := expect(t, 1, "solve town.cities --strategy walk --steps 10000 --data disk/data", fillsTheDisk(t))
	contains(t, said, "no space left", "1 answer in solutions")
	expectAnswer(t, "solutions", table)

	if err := os.Remove("disk/fill"); err != nil {
		t.Fatal(err)
	}
	expect(t, 0, "pull --data disk/data --out later")
	expectAnswer(t, "later", table)
}

func TestSolveOnAFullDiskFindsAnotherFolder(t *testing.T) {
	testenv.Slow(t)
	table, said := expect(t, 1, "solve town.cities --strategy walk --steps 10000 --data disk/data --out disk/out", fillsTheDisk(t))
	folders, _ := filepath.Glob(filepath.Join(os.Getenv("XDG_CACHE_HOME"), "evofarm", "evofarm-answers-*"))
	if len(folders) != 1 {
		t.Fatalf("the other folders are %q:\n%s", folders, said)
	}
	contains(t, said, "0 answers in disk/out", "they are all in "+folders[0])
	expectAnswer(t, folders[0], table)
}

// expectAnswer checks that a folder has an answer with the score in a table.
func expectAnswer(t *testing.T, folder, table string) {
	t.Helper()
	score, _ := expect(t, 0, "score town.cities "+filepath.Join(folder, "town"+toygame.Tour{}.Info().AnswerEnding))
	contains(t, table, "town tour "+strings.TrimSpace(score)+" ")
}
