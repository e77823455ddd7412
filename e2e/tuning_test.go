//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
)

const lambdaKey = "games.lifter.replicate.lambda"

func (r result) shows(phrases ...string) {
	r.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(r.stdout, phrase) {
			r.t.Errorf("%s does not print %q, but:\n%s", r.args, phrase, r.stdout)
		}
	}
}

func TestAFarmIsTunedWhileItRuns(t *testing.T) {
	s := newSandbox(t)
	s.write("maps/hall.map", hall)
	// With jobs this long, only a recall lets a new weight act.
	settings := "strategy: evolve\njob.time: 1h\n" + lambdaKey + ": "
	s.write("farm.yaml", settings+"0\n")
	farm := s.coordinator("maps", "--config", "farm.yaml")
	s.start("worker", "--nats", farm.nats)
	s.awaitSolved()

	s.write("farm.yaml", settings+"-1\n")
	farm.await("config is refused.*" + lambdaKey)
	s.run("status").exits(0).shows("refused", "farm.yaml:3: "+lambdaKey)
	s.run("config").exits(0).says("refused").shows("lambda: 0  # from farm.yaml:3")

	s.write("farm.yaml", settings+"2\n")
	farm.await("read the config again")
	eventually(t, "the first job to end", func() bool { return s.status().Steps > 0 })
	if copies := s.status().Problems[0].Copies["lambda"]; copies != 0 {
		t.Errorf("a weight of 0 made %d copies", copies)
	}

	teammate := s.with("EVOFARM_DATA=elsewhere", "EVOFARM_FARM="+farm.api)
	teammate.run("config", "set", lambdaKey+"=5", "job.time=5").exits(2).says("job.time", "nothing was changed")
	teammate.run("config", "set", lambdaKey+"=5", "job.time=10ms").exits(0).shows(lambdaKey)
	eventually(t, "copies by the new weights", func() bool { return s.status().Problems[0].Copies["lambda"] > 0 })
	teammate.run("config").exits(0).shows("lambda: 5  # from config set by ")
	teammate.run("config", "--config", "default").exits(0).shows("lambda: 1\n")
	teammate.run("config", "unset", lambdaKey).exits(0)
	teammate.run("config", "--json").exits(0).shows(`"lambda": 2`, `"job.time": "config set`)

	farm.stop(os.Interrupt).exits(0)
	s.run("config", "set", "paused=true").exits(1).says("no farm is running")
	s.run("status", "--config", "farm.yaml").exits(0).shows("job.time")
}

func TestACoordinatorWatchesItsFolderAndMirrorsItsBests(t *testing.T) {
	s := newSandbox(t)
	check(t, os.Mkdir(s.path("maps"), 0o755))
	farm := s.coordinator("maps", "--mirror", "solutions")
	s.write("maps/broken.map", "#R#R#L\n")
	s.write("maps/hall.map", hall)
	farm.await("left out.*broken.map")
	farm.await("added a problem.*hall.map")

	mirrored := func(route string) func() bool {
		return func() bool { return strings.TrimSpace(s.answers("solutions")["hall.route"]) == route }
	}
	s.pipe(bestRoute, "import", "-", "--as", "hall").exits(0)
	eventually(t, "the best in the mirror", mirrored(bestRoute))

	for _, leftover := range []string{"hall.map~", "#hall.map#", "hall.map.bak", "late.map.crdownload"} {
		s.write("maps/"+leftover, hall)
	}
	s.write("maps/hall.map", richerHall)
	farm.await("has changed")
	if problems := s.status().Problems; len(problems) != 1 {
		t.Errorf("leftovers were taken for problems: %+v", problems)
	}
	s.run("remove", "hall").exits(0)
	farm.stop(os.Interrupt).exits(0)
	s.confirm("maps", s.status().scores())

	check(t, os.Remove(s.path("maps/broken.map")))
	s.coordinator("maps")
	if !s.status().Problems[0].Resting {
		t.Error("a restart undid the removal")
	}
}
