package export

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestOwnFileFollowsTheFarm(t *testing.T) {
	f := newFixture(t)
	farm := &fakeFarm{id: "ours", revision: "r1"}
	f.pull(farm, Unsolved, "")
	farm.best = "50"
	f.pull(farm, Created, "50")
	f.pull(farm, Unchanged, "50")
	farm.best = "40"
	f.pull(farm, Updated, "40")
	check(t, os.Remove(f.pathOf(answerFileName)))
	f.pull(farm, Created, "40")

	listed, err := f.readManifest()
	want := record{Farm: "ours", Problem: "tour/a", Revision: "r1", Score: "40", SHA256: digest.Of([]byte("40"))}
	if err != nil || !listed.Answers[answerFileName].sameAnswer(want) {
		t.Errorf("the manifest is %+v (%v), want %+v", listed, err, want)
	}
	if f.copies() != "" || farm.judged > 0 {
		t.Errorf("the farm's lesser answers have the copies %q, and were judged %d times", f.copies(), farm.judged)
	}

	f.write(answerFileName, "edited")
	farm.best = ""
	f.pull(farm, Unsolved, "edited")
}

func TestAFarmThatWentBackTakesTheFile(t *testing.T) {
	for _, farm := range []*fakeFarm{
		{id: "ours", revision: "r1", best: "50"}, {id: "ours", revision: "r1"},
		{id: "ours", revision: "r0", best: "50"}, {id: "new", revision: "r1", best: "50"}, {id: "new", revision: "r1"},
	} {
		f := newFixture(t)
		f.pull(&fakeFarm{id: "ours", revision: "r1", best: "40"}, Created, "40")
		f.pull(farm, Kept, "40")
		f.logged("gave")
		if farm.best != "40" {
			t.Errorf("the farm is %+v", farm)
		}
		f.pull(farm, Unchanged, "40")
	}
}

func TestAFileOutlastsAFarmThatCannotTakeIt(t *testing.T) {
	for _, best := range []string{"50", ""} {
		f := newFixture(t)
		farm := &fakeFarm{id: "ours", best: "40"}
		f.pull(farm, Created, "40")
		farm.best = best
		farm.judgeErr = errors.New("the judge is away")
		f.pull(farm, Failed, "40")
		farm.judgeErr = nil
		farm.importErr = errors.New("the disk is full")
		if err := f.pull(farm, Kept, "40").OfferErr; !errors.Is(err, farm.importErr) {
			t.Errorf("got %v", err)
		}
	}
}

func TestWhatReallyLowersAFileKeepsItAside(t *testing.T) {
	for name, c := range map[string]struct {
		farm   fakeFarm
		action Action
	}{
		"revoked":                {fakeFarm{revision: "r1", best: "50", revoked: "40"}, Updated},
		"revoked, with no other": {fakeFarm{revision: "r1", revoked: "40"}, Removed},
		"its build revoked":      {fakeFarm{revision: "r1", best: "50", revokedBuild: "b1"}, Updated},
		"another revision":       {fakeFarm{revision: "r2", best: "30"}, Updated},
		"invalid now":            {fakeFarm{revision: "r2", revoked: "40"}, Removed},
		"crashes the new judge":  {fakeFarm{revision: "r2", best: "50", judgeErr: errors.New("crash")}, Updated},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.pull(&fakeFarm{revision: "r1", best: "40", build: "b1"}, Created, "40")
			best := c.farm.best
			f.pull(&c.farm, c.action, best)
			f.logged("a copy is in")
			if f.copies() != "40" || c.farm.best != best {
				t.Errorf("the copies hold %q, and the farm has %q", f.copies(), c.farm.best)
			}
		})
	}
}

func TestABestOfTwoRevisionsIsKeptAsideOnceBeaten(t *testing.T) {
	f := newFixture(t)
	f.pull(&fakeFarm{revision: "r1", best: "40"}, Created, "40")
	f.pull(&fakeFarm{revision: "r2", best: "40"}, Updated, "40")
	f.pull(&fakeFarm{revision: "r2", best: "40"}, Unchanged, "40")
	f.pull(&fakeFarm{revision: "r2", best: "30"}, Updated, "30")
	f.pull(&fakeFarm{revision: "r2", best: "20"}, Updated, "20")
	if f.copies() != "40" {
		t.Errorf("the copies hold %q", f.copies())
	}
}

func TestAFileStaysIfItsCopyCannotBeWritten(t *testing.T) {
	f := newFixture(t)
	f.pull(&fakeFarm{revision: "r1", best: "40"}, Created, "40")
	f.write(copiesFolder, "not a folder")
	f.pull(&fakeFarm{revision: "r2", best: "30"}, Failed, "40")
	f.pull(&fakeFarm{revision: "r2", revoked: "40"}, Failed, "40")
}

func TestAnEditDuringAPullIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	farm := &fakeFarm{best: "50", beforeRead: func(name string) {
		if name == "b" {
			f.write(answerFileName, "10")
		}
	}}
	results, err := f.pullAll(t.Context(), farm, problemA, api.ProblemStatus{Name: "b", Game: "tour"})
	if err != nil || results[0].Action != Failed || results[1].Action != Created || f.read(answerFileName) != "10" {
		t.Errorf("got %+v, %v", results, err)
	}
}

// A signal is a log that tells when it is written to.
type signal chan struct{}

func (s signal) Write(line []byte) (int, error) {
	select {
	case s <- struct{}{}:
	default:
	}
	return len(line), nil
}

func TestASecondPullWaitsForTheFirst(t *testing.T) {
	f := newFixture(t)
	waiting := make(signal, 1)
	var second sync.WaitGroup
	slow := &fakeFarm{best: "50", beforeRead: func(string) {
		second.Go(func() {
			if _, err := f.Pull(t.Context(), &fakeFarm{best: "40"}, []api.ProblemStatus{problemA}, slog.New(slog.NewTextHandler(waiting, nil))); err != nil {
				t.Error(err)
			}
		})
		<-waiting
	}}
	_, err := f.pullAll(t.Context(), slow, problemA)
	check(t, err)
	second.Wait()
	f.pull(&fakeFarm{best: "40"}, Unchanged, "40")
}

func TestAnotherEndingLeavesOneFile(t *testing.T) {
	f := newFixture(t)
	farm := &fakeFarm{id: "ours", best: "50", fileName: "a.old"}
	pushed := api.ProblemStatus{Name: "a", Game: "pushed"}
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
		{edit: "30", action: Kept, content: "30", log: "gave"},
		{edit: "70", action: Replaced, content: "50", copies: "70", log: "the file scores 70"},
		{edit: " 50", action: Replaced, content: "50", copies: " 50", log: copiesFolder},
		{edit: "a draft", action: Replaced, content: "50", copies: "a draft", log: "the file is invalid"},
	} {
		t.Run(c.edit, func(t *testing.T) {
			f := newFixture(t)
			farm := &fakeFarm{id: "ours", best: "50"}
			f.pull(farm, Created, "50")
			f.write(answerFileName, c.edit)
			f.pull(farm, c.action, c.content)
			f.logged(c.log)
			if f.copies() != c.copies {
				t.Errorf("the copies hold %q, want %q", f.copies(), c.copies)
			}
			if c.action == Kept {
				f.pull(farm, Unchanged, c.edit)
			}
		})
	}
}

func TestAnotherFarmsFileIsForeign(t *testing.T) {
	f := newFixture(t)
	f.pull(&fakeFarm{id: "theirs", revision: "r1", best: "40"}, Created, "40")
	f.pull(&fakeFarm{id: "ours", revision: "r1", best: "50"}, Kept, "40")
	f.pull(&fakeFarm{id: "theirs", revision: "r1", best: "30"}, Replaced, "30")
	f.logged("replaced")
	f.pull(&fakeFarm{id: "third", revision: "r2", best: "20"}, Replaced, "20")
	if f.copies() != "30" {
		t.Errorf("the copies hold %q, want only the answer to another revision", f.copies())
	}
}

func TestCrashBeforeTheManifestStillReportsTheChange(t *testing.T) {
	f := newFixture(t)
	farm := &fakeFarm{id: "ours", best: "50"}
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
		if !errors.Is(err, problemfile.ErrUnusable) || !strings.Contains(err.Error(), "format 2") {
			t.Errorf("got %v", err)
		}
	}
	if f.read(manifestFile) != newer || f.read(answerFileName) != "" {
		t.Error("the folder was changed")
	}
}

func TestWhatCannotBeWeighedIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.write(answerFileName, "70")
	f.pull(&fakeFarm{best: "50", judgeErr: errors.New("the judge is away")}, Failed, "70")

	problem := string(toygame.Cities("a", 3, 1).Data)
	f.write(answerFileName, problem)
	if err := f.pull(&fakeFarm{best: "50"}, Failed, problem).Err; !strings.Contains(err.Error(), "problem file") {
		t.Errorf("got %v", err)
	}
	check(t, errors.Join(os.Remove(f.pathOf(answerFileName)), os.Mkdir(f.pathOf(answerFileName), folderPermissions)))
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
		results, err := f.pullAll(t.Context(), &fakeFarm{best: "50", fileName: c.file}, api.ProblemStatus{Game: c.game, Name: c.name})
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

func TestTwoGamesNeverShareAFile(t *testing.T) {
	twinA := api.ProblemStatus{Name: "a", Game: "twin"}
	both := []api.ProblemStatus{problemA, twinA}
	type step struct {
		inFarm []api.ProblemStatus
		pulled api.ProblemStatus
		file   string
	}
	for name, steps := range map[string][]step{
		"both from the start": {{both, twinA, "twin/a.tour"}, {both, problemA, "tour/a.tour"}, {both[1:], twinA, "twin/a.tour"}},
		"one comes later":     {{both[:1], problemA, "a.tour"}, {both, twinA, "twin/a.tour"}, {both, problemA, "a.tour"}},
		"a farm for each":     {{both[:1], problemA, "a.tour"}, {both[1:], twinA, "twin/a.tour"}, {both[:1], problemA, "a.tour"}},
	} {
		f := newFixture(t)
		for i, s := range steps {
			best := strconv.Itoa(50 - i)
			results, err := f.pullAll(t.Context(), &fakeFarm{best: best, problems: s.inFarm}, s.pulled)
			if err != nil || results[0].Path != f.pathOf(s.file) || f.read(s.file) != best || f.copies() != "" {
				t.Errorf("%s, step %d: got %+v, %v", name, i, results, err)
			}
			if game, _ := (Listing{}).Game(f.pathOf(s.file)); game != s.pulled.Game {
				t.Errorf("%s: %s is listed for %q", name, s.file, game)
			}
		}
	}
}

func TestInterruptedPullRecordsWhatItWrote(t *testing.T) {
	f := newFixture(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	farm := &fakeFarm{id: "ours", best: "50", beforeRead: func(string) { interrupt() }}
	results, err := f.pullAll(ctx, farm, problemA, api.ProblemStatus{Name: "b", Game: "tour"})
	if !errors.Is(err, context.Canceled) || len(results) != 1 {
		t.Errorf("got %+v, %v", results, err)
	}
	f.pull(farm, Unchanged, "50")
}

func TestOneFailedWriteSparesTheRestOfItsBatch(t *testing.T) {
	f := newFixture(t)
	problems := []api.ProblemStatus{problemA}
	for i := range 2 * batchFiles {
		problems = append(problems, api.ProblemStatus{Name: strconv.Itoa(i), Game: "tour"})
	}
	// The first answer is still waiting in its batch when its place is taken.
	farm := &fakeFarm{id: "ours", best: "50", beforeRead: func(name string) {
		if name == "0" {
			check(t, os.Mkdir(f.pathOf(answerFileName), folderPermissions))
		}
	}}
	results, err := f.pullAll(t.Context(), farm, problems...)
	check(t, err)
	listed, err := f.readManifest()
	check(t, err)
	if _, claimed := listed.Answers[answerFileName]; claimed || results[0].Action != Failed || len(listed.Answers) != 2*batchFiles {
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
	f.games = problemfile.Catalogue{touchy{}}
	f.write(answerFileName, "70")
	f.pull(&fakeFarm{best: "50"}, Replaced, "50")
}
