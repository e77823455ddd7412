package farm

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// mirrorOf returns a mirror that is up to date.
func mirrorOf(t *testing.T, f *Farm) *mirror {
	t.Helper()
	m, err := f.openMirror()
	check(t, err)
	t.Cleanup(m.unsubscribe)
	m.update(t.Context())
	return m
}

func TestTheMirrorWritesAgainWhatIsTakenAway(t *testing.T) {
	t.Parallel()
	options := optionsFor(t, toygame.Tour{})
	f := openFarm(t, options)
	solve(t, f, 5000, town)
	m := mirrorOf(t, f)

	answer := filepath.Join(options.MirrorFolder(), "town.tour")
	for _, taken := range []string{answer, options.MirrorFolder()} {
		check(t, os.Rename(taken, filepath.Join(t.TempDir(), "handed in")))
		m.markMissing()
		m.update(t.Context())
		if got, err := os.ReadFile(answer); err != nil || string(got) != string(best(t, f, "town").Data) {
			t.Errorf("without %s, the mirror has %q, %v", taken, got, err)
		}
	}
}

func TestTheMirrorGivesANewFarmItsAnswersBack(t *testing.T) {
	t.Parallel()
	setting := "mirror=" + t.TempDir()
	lost := openFarm(t, optionsFor(t, toygame.Tour{}, setting))
	solve(t, lost, 5000, town)
	mirrorOf(t, lost)

	for _, addedFirst := range []bool{true, false} {
		f := openFarm(t, optionsFor(t, toygame.Tour{}, setting))
		if addedFirst {
			add(t, f, town)
		}
		m := mirrorOf(t, f)
		if !addedFirst {
			add(t, f, town)
			m.update(t.Context())
		}
		if got, want := best(t, f, "town").Data, best(t, lost, "town").Data; !bytes.Equal(got, want) {
			t.Errorf("the new farm has %q, want %q", got, want)
		}
	}
}

func TestTheMirrorFollowsARestoreThatImprovesAnEarlierPart(t *testing.T) {
	t.Parallel()
	const row = "0 0\n1 0\n2 0\n3 0\n"
	isle := games.File{Name: "isle.atlas", Data: []byte("region north\n" + row + "region south\n" + row)}
	farmWith := func(submission string) *Farm {
		f := openFarm(t, optionsFor(t, toygame.Regions{}))
		add(t, f, isle)
		_, err := f.Import(t.Context(), "isle", []byte(submission))
		check(t, err)
		return f
	}
	var zipped bytes.Buffer
	check(t, farmWith("north: 1 2 3 0\n").Backup(t.Context(), &zipped))
	// The latest best is the south's, before the restore and after it.
	f := farmWith("north: 2 1 3 0\nsouth: 2 1 3 0\n")
	m := mirrorOf(t, f)

	archive, err := backup.Open("farm.zip", bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))
	check(t, err)
	problem, err := archive.Problem(archive.Problems[0])
	check(t, err)
	_, err = f.Restore(t.Context(), problem)
	check(t, err)
	m.update(t.Context())

	got, err := os.ReadFile(filepath.Join(f.options.MirrorFolder(), best(t, f, "isle").FileName))
	if want := "north: 1 2 3 0\nsouth: 2 1 3 0\n"; err != nil || string(got) != want {
		t.Errorf("the mirror has %q, %v; want %q", got, err, want)
	}
}

func TestTheMirrorRetriesOnlyWhatItCouldNotWrite(t *testing.T) {
	t.Parallel()
	options := optionsFor(t, toygame.Tour{})
	f := openFarm(t, options)
	m := mirrorOf(t, f)
	blocked := filepath.Join(options.MirrorFolder(), "town.tour")
	check(t, os.Mkdir(blocked, 0o755))
	solve(t, f, 10_000, town, toygame.Cities("village", 5, 2))

	m.update(t.Context())
	if len(m.stale) != 1 || !m.stale["tour/town"] {
		t.Errorf("%v are stale, want only tour/town", m.stale)
	}
	check(t, os.Remove(blocked))
	m.update(t.Context())
	got, err := os.ReadFile(blocked)
	if err != nil || !bytes.Equal(got, best(t, f, "town").Data) || len(m.stale) > 0 {
		t.Errorf("the mirror has %q, %v, and %v are stale", got, err, m.stale)
	}
}
