package solutions

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/coordinator"
	"github.com/evofarm/evofarm/internal/toygame"
)

func TestOwnFileFollowsTheFarm(t *testing.T) {
	f, farm := newFixture(t), &fakeFarm{id: "ours", revision: "r1"}
	f.pull(farm, Unsolved, "")
	farm.best = "50"
	f.pull(farm, Created, "50")
	f.pull(farm, Unchanged, "50")
	farm.best = "40"
	f.pull(farm, Updated, "40")
	farm.revision = "r2"
	f.pull(farm, Updated, "40")
	farm.revision, farm.best = "r3", "90"
	f.pull(farm, Updated, "90")
	check(t, os.Remove(f.pathOf(answerFile)))
	f.pull(farm, Created, "90")

	listed, err := f.readManifest()
	if want := (record{"ours", "tour/a", "r3", "90", hashOf([]byte("90"))}); err != nil || listed.Answers[answerFile] != want {
		t.Errorf("the manifest is %+v (%v), want %+v", listed, err, want)
	}
	if f.copies() != "" {
		t.Errorf("copies were kept of the farm's own files: %q", f.copies())
	}

	farm.revision, farm.best = "r4", ""
	f.pull(farm, Removed, "")
	f.logged("earlier revision")
	f.pull(farm, Unsolved, "")
	if f.copies() != "90" {
		t.Errorf("the copies of the removed file are %q", f.copies())
	}

	farm.best = "60"
	f.pull(farm, Created, "60")
	f.write(answerFile, "edited")
	farm.best = ""
	f.pull(farm, Unsolved, "edited")
}

func TestAnotherEndingLeavesOneFile(t *testing.T) {
	f, farm := newFixture(t), &fakeFarm{id: "ours", best: "50", fileName: "a.old"}
	pushed := coordinator.ProblemStatus{Name: "a", Game: "pushed"}
	for _, farm.fileName = range []string{"a.old", "a.new"} {
		_, err := f.pullAll(t.Context(), farm, pushed)
		check(t, err)
	}
	if f.read("a.old") != "" || f.read("a.new") != "50" {
		t.Errorf("the folder has %q and %q, want only the second", f.read("a.old"), f.read("a.new"))
	}
}

func TestEditedFileIsJudged(t *testing.T) {
	for _, c := range []struct {
		edit, content, copies, log string
		action                     Action
	}{
		{edit: "30", action: Kept, content: "30", log: "evofarm import"},
		{edit: "70", action: Replaced, content: "50", copies: "70", log: "it scores 70"},
		{edit: " 50", action: Replaced, content: "50", copies: " 50", log: copiesFolder},
		{edit: "a draft", action: Replaced, content: "50", copies: "a draft", log: "it is invalid"},
	} {
		t.Run(c.edit, func(t *testing.T) {
			f, farm := newFixture(t), &fakeFarm{id: "ours", best: "50"}
			f.pull(farm, Created, "50")
			f.write(answerFile, c.edit)
			f.pull(farm, c.action, c.content)
			f.logged(c.log)
			if f.copies() != c.copies {
				t.Errorf("the copies hold %q, want %q", f.copies(), c.copies)
			}
			if c.action == Kept {
				f.pull(farm, Kept, c.edit)
			}
		})
	}
}

func TestAnotherFarmsFileIsForeign(t *testing.T) {
	f := newFixture(t)
	f.pull(&fakeFarm{id: "theirs", revision: "r1", best: "40"}, Created, "40")
	f.pull(&fakeFarm{id: "ours", revision: "r1", best: "50"}, Kept, "40")
	f.pull(&fakeFarm{id: "ours", revision: "r1", best: "30"}, Replaced, "30")
	f.logged("replaced")
	f.pull(&fakeFarm{id: "third", revision: "r2", best: "20"}, Replaced, "20")
	if f.copies() != "30" {
		t.Errorf("the copies hold %q, want only the answer to another revision", f.copies())
	}
}

func TestCrashBeforeTheManifestStillReportsTheChange(t *testing.T) {
	f, farm := newFixture(t), &fakeFarm{id: "ours", best: "50"}
	f.pull(farm, Created, "50")
	before := f.read(manifestFile)
	farm.best = "40"
	f.pull(farm, Updated, "40")
	f.write(manifestFile, before)
	f.pull(farm, Updated, "40")
	f.pull(farm, Unchanged, "40")
}

func TestDamagedManifestVouchesForNothing(t *testing.T) {
	for _, damaged := range []string{"", "null", `{"format": 1, "answers": {"a.to`, `{"format": 1, "answers": 7}`, `{"answers": {}}`} {
		f := newFixture(t)
		f.pull(&fakeFarm{id: "ours", best: "40"}, Created, "40")
		f.write(manifestFile, damaged)
		f.pull(&fakeFarm{id: "ours", best: "50"}, Kept, "40")
		f.logged("damaged")
		if _, err := f.readManifest(); err != nil {
			t.Errorf("%q was not mended: %v", damaged, err)
		}
	}
}

func TestNewerManifestIsRefusedByName(t *testing.T) {
	f := newFixture(t)
	const newer = `{"answers": ["a.tour"], "format": 2}`
	f.write(manifestFile, newer)
	_, openErr := Open(f.path, nil, "--out")
	_, pullErr := f.pullAll(t.Context(), &fakeFarm{best: "50"}, problemA)
	for _, err := range []error{openErr, pullErr} {
		if !errors.Is(err, catalogue.ErrUnusable) || !strings.Contains(err.Error(), "format 2") {
			t.Errorf("got %v", err)
		}
	}
	if f.read(manifestFile) != newer || f.read(answerFile) != "" {
		t.Error("the folder was changed")
	}
}

func TestWhatCannotBeWeighedIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.write(answerFile, "70")
	f.pull(&fakeFarm{best: "50", judgeErr: errors.New("the judge is away")}, Failed, "70")

	problem := string(toygame.Cities("a", 3, 1).Data)
	f.write(answerFile, problem)
	if err := f.pull(&fakeFarm{best: "50"}, Failed, problem).Err; !strings.Contains(err.Error(), "problem file") {
		t.Errorf("got %v", err)
	}
	check(t, errors.Join(os.Remove(f.pathOf(answerFile)), os.Mkdir(f.pathOf(answerFile), folderPermissions)))
	f.pull(&fakeFarm{best: "50"}, Failed, "")
}

func TestFarmCannotChooseWhereItsAnswerGoes(t *testing.T) {
	f := newFixture(t)
	outside := filepath.Dir(f.path)
	for _, c := range []struct{ game, name, file string }{
		{"tour", "a", "../a.tour"},
		{"tour", "../a", "../a.tour"},
		{"tour", "a", filepath.Join(outside, "a.tour")},
		{"tour", `..\a`, `..\a.tour`},
		{"tour", "a", "a.cities"},
		{"tour", "a\n", "a\n.tour"},
		{"unknown", "a", "a/../../b"},
		{"unknown", ".pro", ".profile"},
		{"unknown", "", manifestFile},
	} {
		results, err := f.pullAll(t.Context(), &fakeFarm{best: "50", fileName: c.file}, coordinator.ProblemStatus{Game: c.game, Name: c.name})
		if err != nil || results[0].Action != Failed {
			t.Errorf("%q: got %+v, %v", c.file, results, err)
		}
	}
	check(t, filepath.WalkDir(outside, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Errorf("%s was written", path)
		}
		return err
	}))
}

func TestTwoProblemsNeverShareAFile(t *testing.T) {
	f := newFixture(t)
	results, err := f.pullAll(t.Context(), &fakeFarm{best: "50"}, problemA, coordinator.ProblemStatus{Name: "a", Game: "unknown"})
	if err != nil || results[0].Action != Created || results[1].Action != Failed {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestInterruptedPullRecordsWhatItWrote(t *testing.T) {
	f := newFixture(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	farm := &fakeFarm{id: "ours", best: "50", beforeRead: func(string) { interrupt() }}
	results, err := f.pullAll(ctx, farm, problemA, coordinator.ProblemStatus{Name: "b", Game: "tour"})
	if !errors.Is(err, context.Canceled) || len(results) != 1 {
		t.Errorf("got %+v, %v", results, err)
	}
	f.pull(farm, Unchanged, "50")
}

func TestOneFailedWriteSparesTheRestOfItsBatch(t *testing.T) {
	f := newFixture(t)
	problems := []coordinator.ProblemStatus{problemA}
	for i := range 2 * batchFiles {
		problems = append(problems, coordinator.ProblemStatus{Name: strconv.Itoa(i), Game: "tour"})
	}
	// The first answer is still waiting in its batch when its place is taken.
	farm := &fakeFarm{id: "ours", best: "50", beforeRead: func(name string) {
		if name == "0" {
			check(t, os.Mkdir(f.pathOf(answerFile), folderPermissions))
		}
	}}
	results, err := f.pullAll(t.Context(), farm, problems...)
	check(t, err)
	listed, err := f.readManifest()
	check(t, err)
	if _, claimed := listed.Answers[answerFile]; claimed || results[0].Action != Failed || len(listed.Answers) != 2*batchFiles {
		t.Errorf("got %+v, and %d answers in the manifest", results[0], len(listed.Answers))
	}
	for i, result := range results[1:] {
		if name := strconv.Itoa(i); result.Problem.Name != name || result.Action != Created || f.read(name+".tour") != "50" {
			t.Errorf("problem %s: got %+v", name, result)
		}
	}
}

// A touchy game panics at any file that it is shown.
type touchy struct{ toygame.Tour }

func (touchy) Recognise(games.File) bool { panic("not mine") }

func TestAGamesPanicDoesNotStopAPull(t *testing.T) {
	f := newFixture(t)
	f.games = catalogue.Catalogue{touchy{}}
	f.write(answerFile, "70")
	f.pull(&fakeFarm{best: "50"}, Replaced, "50")
}
