//go:build unix

package e2e

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

// restoreReport is spelt out so that a renamed field fails.
type restoreReport struct {
	Farm     string `json:"farm"`
	From     string `json:"from"`
	Settings int    `json:"settings"`
	Problems []struct {
		Name    string `json:"name"`
		Change  string `json:"change"`
		Before  *int64 `json:"before"`
		Score   *int64 `json:"score"`
		Answers int    `json:"answers"`
	} `json:"problems"`
}

// unzip returns the files of a zip, by path.
func (s *sandbox) unzip(name string) map[string]string {
	s.t.Helper()
	archive, err := zip.OpenReader(s.path(name))
	check(s.t, err)
	defer func() { _ = archive.Close() }()
	files := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		check(s.t, err)
		files[file.Name] = string(content)
	}
	return files
}

func TestAFarmMovesToRedisAndBack(t *testing.T) {
	s := newSandbox(t)
	folder, count := examples(t)
	redisURL := testenv.Redis(t)
	s.run("solve", folder, "--steps", "30000").exits(0)
	s.run("remove", "quarry").exits(0)
	before := s.run("status", "--json").exits(0)

	s.run("backup", "none.zip", "--redis", redisURL).exits(1).says("no farm in that Redis")
	summary := decode[map[string]json.RawMessage](s.run("backup", "first.zip", "--json").exits(0))
	if first := s.unzip("first.zip"); first["best/lifter/quarry.route"] != s.read("solutions/quarry.route") || len(summary) != 5 {
		t.Errorf("the backup %s has %q", summary, slices.Sorted(maps.Keys(first)))
	}
	restored := decode[restoreReport](s.run("restore", "first.zip", "--redis", redisURL, "--json").exits(0).says("stopped, in Redis"))
	if restored.Farm != restored.From || len(restored.Problems) != count {
		t.Errorf("restoring gave %+v", restored)
	}

	// The variable is enough, as it is for a coordinator.
	piped := s.with("EVOFARM_REDIS="+redisURL).run("backup", "-").exits(0).says("stopped, in Redis")
	s.pipe(piped.stdout, "restore", "-", "--data", "moved").exits(0)
	if after := s.run("status", "--json", "--data", "moved").exits(0); after.stdout != before.stdout {
		t.Errorf("the farm was\n%s\nand is\n%s", before.stdout, after.stdout)
	}
	if left, _ := os.ReadDir(s.temporary); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
}

func TestARunningFarmIsBackedUpAndMergedInto(t *testing.T) {
	const token = "a-token-that-must-stay-out"
	s := newSandbox(t).with("EVOFARM_TOKEN=" + token)
	s.write("maps/hall.map", hall)
	s.write("more/rich.map", richerHall)
	s.write("hall.route", shortRoute)
	old := s.coordinator("maps", "more", "--data", "old")
	s.start("worker", "--nats", old.nats, "--data", "worker")
	eventually(t, "the best route", func() bool { return s.status("--farm", old.api).scores()["hall"] == bestScore })
	s.run("config", "set", "priority=3", "--farm", old.api).exits(0)
	s.run("backup", "farm.zip", "--farm", old.api).exits(0).says("running at")
	old.stop(os.Interrupt).exits(0)
	for name, content := range s.unzip("farm.zip") {
		if strings.Contains(content, token) {
			t.Errorf("%s has the token", name)
		}
	}

	redisURL := testenv.Redis(t)
	s = s.with("EVOFARM_DATA=new", "EVOFARM_REDIS="+redisURL)
	s.coordinator("maps")
	s.run("import", "hall.route").exits(0)

	first := decode[restoreReport](s.pipe(s.read("farm.zip"), "restore", "-", "--redis", redisURL, "--json").exits(0).says("running at"))
	if hall, rich := first.Problems[0], first.Problems[1]; first.Farm == first.From || first.Settings != 1 ||
		hall.Change != "merged" || *hall.Before != 48 || *hall.Score != bestScore || rich.Change != "new" {
		t.Errorf("restoring gave %+v", first)
	}
	before := s.run("status", "--json").exits(0)
	if again := s.run("restore", "farm.zip").exits(0); strings.Count(again.stdout, "unchanged") != 2 || s.run("status", "--json").stdout != before.stdout {
		t.Errorf("restoring again gave\n%s", again.stdout)
	}
}

func TestABackupWithBestsThatTheNewOneLacksIsKept(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	s.write("hall.route", shortRoute)
	expectKept := func(want int) []string {
		t.Helper()
		kept, err := fs.Glob(os.DirFS(s.folder), "farm.kept-*.zip")
		if err != nil || len(kept) != want {
			t.Fatalf("the kept backups are %q, %v; want %d", kept, err, want)
		}
		return kept
	}
	s.run("add", "hall.map").exits(0)
	s.run("backup", "farm.zip").exits(0)
	s.run("restore", "farm.zip", "--data", "rolled-back").exits(0)
	s.run("import", "hall.route").exits(0)
	s.run("backup", "farm.zip").exits(0)
	s.run("solve", "hall.map", "--steps", "30000").exits(0)
	s.run("backup", "farm.zip").exits(0)
	expectKept(0)

	good := s.read("farm.zip")
	s.run("backup", "farm.zip", "--data", "rolled-back").exits(0).says("is kept as farm.kept-")
	s.run("backup", "farm.zip", "--data", "rolled-back").exits(0)
	if s.read(expectKept(1)[0]) != good {
		t.Error("the kept backup is not the one with the best")
	}
}

func TestBadBackupsChangeNothing(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	s.run("backup", "farm.zip").exits(1).says("there is no farm")
	s.run("add", "hall.map").exits(0)
	s.run("backup", "hall.map").exits(2).says("is not a backup")
	s.run("backup", ".").exits(2).says("not a plain file")
	s.run("backup", "nowhere/farm.zip").exits(2).says("no such folder")
	s.run("backup", "-", "--json").exits(2).says("leave out --json")
	s.run("backup", "farm.zip", "--farm", "127.0.0.1:0", "--redis", "127.0.0.1:0").exits(2).says("either")
	s.run("backup", "farm.zip").exits(0)
	s.run("backup", "farm.zip").exits(0)
	whole := s.read("farm.zip")

	fresh := s.with("EVOFARM_DATA=fresh")
	fresh.pipe(whole[:len(whole)-1], "restore", "-").exits(2).says("standard input: cut short")
	fresh.pipe("", "restore", "-").exits(2).says("not an evofarm backup")
	fresh.run("restore", "hall.map").exits(2).says("hall.map: not an evofarm backup")
	fresh.run("restore", "absent.zip").exits(2).says("absent.zip: no such file")
	fresh.run("restore", ".").exits(2).says("a folder")
	s.lacks("fresh")

	// What stands between may end a broken reply as if it were whole.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := `{"farm": "abcdefgh"}`
		if strings.HasSuffix(r.URL.Path, "/backup") {
			w.Header().Set("Content-Type", "application/zip")
			reply = whole[:len(whole)/2]
		}
		_, _ = w.Write([]byte(reply))
	}))
	defer proxy.Close()
	s.run("backup", "farm.zip", "--farm", proxy.URL).exits(1).says("cut short")
	if drafts, _ := fs.Glob(os.DirFS(s.folder), ".draft*"); s.read("farm.zip") != whole || s.read("hall.map") != hall || len(drafts) > 0 {
		t.Errorf("a failed backup has changed the folder, which has the drafts %q", drafts)
	}
}
