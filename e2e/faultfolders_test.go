//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
)

// A judgedFile is an answer file as it was last seen.
type judgedFile struct {
	content string
	score   int64
}

// checkFolders pulls, and checks that no file there or in a mirror has gone or fallen.
func (f *trialFarm) checkFolders() {
	f.t.Helper()
	f.awaitLeader()
	shown := highest{}
	shown.raise(f.bests.shown)
	f.run("pull", "--out", "pulled", "--farm", f.leader.api).exits(0)
	checkNoneFell(f.t, shown, f.judgeFolder("pulled"))
	for _, coordinator := range f.coordinators {
		f.judgeFolder(coordinator.name + "/bests")
	}
	f.watchUntil("the mirror to have every best", func() bool {
		if f.leader == nil {
			return false
		}
		mirrored := bests{shown: f.judgeFolder(f.leader.name + "/bests")}
		return mirrored.countUnknown(shown) == 0
	})
}

// judgeFolder fails the test if any score is lower than at the last look.
func (f *trialFarm) judgeFolder(folder string) highest {
	f.t.Helper()
	before := highest{}
	now := highest{}
	for path, file := range f.judged {
		if filepath.Dir(path) == f.path(folder) {
			before[strings.TrimSuffix(filepath.Base(path), ".route")] = file.score
		}
	}
	paths, err := filepath.Glob(f.path(folder + "/*.route"))
	check(f.t, err)
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".route")
		content, err := os.ReadFile(path)
		check(f.t, err)
		if f.judged[path].content != string(content) {
			f.judged[path] = judgedFile{string(content), f.judge(name, content)}
		}
		now[name] = f.judged[path].score
	}
	checkNoneFell(f.t, before, now)
	return now
}

func (f *trialFarm) judge(mine string, route []byte) int64 {
	f.t.Helper()
	file := games.File{Name: mine + ".map", Data: []byte(f.read("mines/" + mine + ".map"))}
	problem, err := lifter.New().Load(f.t.Context(), games.Source{File: file})
	check(f.t, err)
	verdict, err := problem.Judge(f.t.Context(), route)
	check(f.t, err)
	return verdict.Score
}
