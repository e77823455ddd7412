//go:build unix

package e2e

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
)

// withFixtures runs a test on a copy of each testdata/versionN. Released versions wrote
// those, so they never change: if a test here fails, mend the code.
func withFixtures(t *testing.T, test func(s *sandbox)) {
	t.Parallel()
	folders, _ := filepath.Glob("testdata/version*") // The pattern is sound.
	if len(folders) == 0 {
		t.Fatal("the fixtures are missing")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			s := newSandbox(t)
			check(t, os.CopyFS(s.folder, os.DirFS(folder)))
			s.unpack("farm.db.gz", ".evofarm/farm.db")
			test(s)
		})
	}
}

func (s *sandbox) unpack(packed, file string) {
	unpacker, err := gzip.NewReader(strings.NewReader(s.read(packed)))
	check(s.t, err)
	content, err := io.ReadAll(unpacker)
	check(s.t, err)
	s.write(file, string(content))
}

// leaves gives each plain value within some JSON by its path.
func leaves(t *testing.T, text string) map[string]string {
	found := map[string]string{}
	var add func(path string, value json.RawMessage)
	add = func(path string, value json.RawMessage) {
		var fields map[string]json.RawMessage
		var items []json.RawMessage
		switch jsonKind(value) {
		case "object":
			check(t, json.Unmarshal(value, &fields))
		case "array":
			check(t, json.Unmarshal(value, &items))
		default:
			found[path] = string(value)
		}
		for name, field := range fields {
			add(path+"."+name, field)
		}
		for i, item := range items {
			add(fmt.Sprintf("%s[%d]", path, i), item)
		}
	}
	add("$", json.RawMessage(text))
	return found
}

// expectWhole checks a farm against the recorded status and answers.
func (s *sandbox) expectWhole() {
	s.t.Helper()
	status := leaves(s.t, s.run("status", "--json").exits(0).stdout)
	for path, want := range leaves(s.t, s.read("status.json")) {
		// The config's revision follows the defaults, which may improve.
		if status[path] != want && path != "$.config.revision" {
			s.t.Errorf("in the status, %s is %s, want %s", path, status[path], want)
		}
	}
	s.run("pull").exits(0)
	if got, want := s.answers("solutions"), s.answers("pulled"); !maps.Equal(got, want) {
		s.t.Errorf("pulled %q, want %q", got, want)
	}
	s.run("game", "list").exits(0).lists("ladder").lists("replaced").lists("revoked")
}

// contents is all that a backup of the farm has, but for the time at which it is made.
func (s *sandbox) contents(args ...string) map[string]string {
	s.run(append([]string{"backup", "new.zip"}, args...)...).exits(0)
	files := s.unzip("new.zip")
	delete(files, "SHA256SUMS")
	files["manifest.json"] = regexp.MustCompile(`"created": *"[^"]*"`).ReplaceAllString(files["manifest.json"], "")
	return files
}

// expectSameAsBolt finds a field that is no longer read: the store and the backup name theirs apart.
func (s *sandbox) expectSameAsBolt(got map[string]string) {
	s.t.Helper()
	s.unpack("farm.db.gz", "bolt/farm.db")
	want := s.contents("--data", "bolt")
	for name := range want {
		if got[name] != want[name] {
			s.t.Errorf("%s is\n%s\nbut from the bbolt file it is\n%s", name, got[name], want[name])
		}
	}
	if len(got) != len(want) {
		s.t.Errorf("it has %d files, but from the bbolt file %d", len(got), len(want))
	}
}

func TestFixtureOfBoltOpensAndResumes(t *testing.T) {
	withFixtures(t, func(s *sandbox) {
		s.expectWhole()
		before := s.problem("quarry")
		s.extract("quarry.map")
		s.run("solve", "quarry.map", "--steps", "1").exits(0)
		// One step cannot make a population.
		if after := s.problem("quarry"); before.Members < 4 || after.Members < before.Members || after.Steps <= before.Steps {
			s.t.Errorf("%+v went on as %+v", before, after)
		}

		heard := s.twinsHeard()
		s.extract("duel.json")
		s.run("solve", "duel.json", "--steps", "8").exits(0)
		if now := s.twinsHeard(); heard <= 8 || now <= heard {
			s.t.Errorf("the tuner had heard of %v twins, and goes on with %v", heard, now)
		}
	})
}

type problemReport struct {
	Name, Revision string
	Members, Steps int
}

func (s *sandbox) problem(name string) problemReport {
	problems := decode[struct{ Problems []problemReport }](s.run("status", "--json").exits(0)).Problems
	return problems[slices.IndexFunc(problems, func(p problemReport) bool { return p.Name == name })]
}

// extract takes a problem's file from the backup, as the examples may have changed since.
func (s *sandbox) extract(file string) {
	for path, content := range s.unzip("backup.zip") {
		if strings.HasSuffix(path, "/original/"+file) {
			s.write(file, content)
		}
	}
}

// twinsHeard reads the tuner's memory, which no command shows.
func (s *sandbox) twinsHeard() float64 {
	bolt, err := store.OpenBolt(s.path(".evofarm/farm.db"))
	check(s.t, err)
	data, err := bolt.Get(s.t.Context(), "populations", "orbit/duel/")
	check(s.t, err)
	check(s.t, bolt.Close())
	anyVersion := codec.Format{Version: 255}
	record, err := codec.Decode[struct {
		Memories map[string]struct{ Data []byte }
	}](anyVersion, data)
	check(s.t, err)
	memory, err := codec.Decode[struct{ Population struct{ Heard float64 } }](anyVersion, record.Memories["tune"].Data)
	check(s.t, err)
	return memory.Population.Heard
}

func TestFixtureOfRedisOpens(t *testing.T) {
	withFixtures(t, func(s *sandbox) {
		s.unpack("dump.rdb.gz", "dump.rdb")
		// With an append-only file, Redis would pass over the dump.
		redisURL := testenv.Redis(s.t, "--dir", s.folder, "--appendonly", "no")
		s.expectSameAsBolt(s.contents("--redis", redisURL))
		s = s.with("EVOFARM_DATA=served")
		s.coordinator("--redis", redisURL)
		s.expectWhole()
	})
}

func TestFixtureOfABackupIsRestored(t *testing.T) {
	withFixtures(t, func(s *sandbox) {
		restored := s.with("EVOFARM_DATA=restored")
		restored.run("restore", "backup.zip").exits(0)
		restored.expectWhole()
		s.expectSameAsBolt(restored.contents())
	})
}

func TestFixturesOfAManifestAndAnOutboxAreHonoured(t *testing.T) {
	withFixtures(t, func(s *sandbox) {
		s.run("pull", "--changed", "--out", "pulled").exits(0).prints("")
		check(s.t, os.CopyFS(s.path(".evofarm/outbox"), os.DirFS(s.path("outbox"))))
		// A file that the manifest did not vouch for would be "replaced".
		s.run("pull", "--changed", "--out", "pulled").exits(0).prints("PROBLEM SCORE ACTION FILE hall 144 updated pulled/hall.route")
		if got := s.read("pulled/hall.route"); strings.TrimSpace(got) != bestRoute {
			s.t.Errorf("the claim gave the route %q", got)
		}
	})
}

func TestFixtureOfAModuleRuns(t *testing.T) {
	withFixtures(t, func(s *sandbox) {
		// It lands on 4, 9 and 6.
		s.write("pi.climb", "232")
		s.run("score", "ladder/pi.rungs", "pi.climb", "--game", "ladder").exits(0).prints("19")
		s.with("PATH="+os.Getenv("PATH")).run("game", "check", "ladder", "ladder/pi.rungs").exits(0)
		// A candidate starts with steps of 2 alone.
		const startingScore = 83
		for _, strategy := range []string{"beam", "anneal"} {
			solved := s.run("solve", "ladder/pi.rungs", "--game", "ladder", "--strategy", strategy, "--steps", "20000", "--data", strategy, "--out", strategy, "--json")
			if score := decode[farmReport](solved.exits(0)).scores()["pi"]; score <= startingScore {
				s.t.Errorf("%s got %d", strategy, score)
			}
		}
	})
}
