//go:build unix

package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestManagingAFarm(t *testing.T) {
	for name, start := range map[string]func(*sandbox) (in *sandbox, place string){
		"stopped": func(s *sandbox) (*sandbox, string) { return s, "stopped, in .evofarm" },
		"running on the data folder": func(s *sandbox) (*sandbox, string) {
			return s, "running at " + s.coordinator().api
		},
		"running elsewhere": func(s *sandbox) (*sandbox, string) {
			api := s.coordinator("--data", "elsewhere").api
			return s.with("EVOFARM_FARM=" + api), "running at " + api
		},
	} {
		t.Run(name, func(t *testing.T) { manage(start(newSandbox(t))) })
	}
}

func manage(s *sandbox, place string) {
	s.write("maps/hall.map", hall)
	s.write("maps/deep/rich.map", richerHall)
	s.run("add", "maps").exits(0).says(place).prints("PROBLEM GAME SCORE CHANGE rich lifter - new hall lifter - new")
	s.run("add", "maps/hall.map").exits(0).prints("PROBLEM GAME SCORE CHANGE hall lifter - unchanged")
	status := s.status()
	table := "PROBLEM GAME SCORE STEPS hall lifter - 0 rich lifter - 0 total lifter - 0 0 of 2 problems solved; 0 workers, 0 threads"
	if strings.HasPrefix(place, "running") {
		table += " no job can run: no worker is connected"
	}
	s.run("status").exits(0).says("farm " + status.Farm + ", " + place).prints(table)

	s.pipe(shortRoute, "import", "-", "--as", "hall").exits(0).says(place).prints("PROBLEM SCORE RESULT FILE hall 48 new best -")
	s.run("pull").exits(0).says(place).prints("PROBLEM SCORE ACTION FILE hall 48 created solutions/hall.route rich - unsolved")
	s.run("pull", "--changed").exits(0).says("unsolved: rich").prints("")

	// A better route, written by hand over the pulled one.
	s.write("solutions/hall.route", bestRoute)
	s.run("pull").exits(0).says("gave solutions/hall.route to the farm", "144").
		prints("PROBLEM SCORE ACTION FILE hall 144 kept solutions/hall.route rich - unsolved")
	s.run("import", "solutions").exits(0).prints("PROBLEM SCORE RESULT FILE hall 144 no better solutions/hall.route")
	// The farm has stored the route in its own form, which ends with a newline.
	s.run("pull", "--changed").exits(0).prints("PROBLEM SCORE ACTION FILE hall 144 replaced solutions/hall.route")

	s.write("team/hall.txt", shortRoute)
	s.write("team/hall.map", hall)
	for _, litter := range []string{"Thumbs.db", "desktop.ini", "__MACOSX/hall.route", "._hall.route", "~$hall.txt", "hall.route:Zone.Identifier", "hall.BAK"} {
		s.write("team/"+litter, "A")
	}
	s.write("team/stranger.route", shortRoute)
	if refused := decode[struct{ Refused []struct{ File string } }](s.run("import", "team", "--json")).Refused; len(refused) != 1 {
		s.t.Errorf("refused %v, want only the stranger", refused)
	}
	s.run("import", "team").exits(2).says(`team/stranger.route: unknown problem "stranger"`, "skipped 1 file").
		prints("PROBLEM SCORE RESULT FILE hall 48 no better team/hall.txt")

	s.run("remove", "nosuch", "hall").exits(2).says(place, `"nosuch"`).prints("hall is removed from the search; its answers are kept")
	if removed := s.status().Problems[0]; !removed.Resting || removed.Members == 0 {
		s.t.Errorf("want a resting problem with the imports as its members; got %+v", removed)
	}
	check(s.t, os.RemoveAll(s.path("solutions")))
	pulled := decode[pullReport](s.run("pull", "--json").exits(0))
	if !slices.Equal(pulled.Unsolved, []string{"rich"}) {
		s.t.Errorf("unsolved: %q", pulled.Unsolved)
	}
	s.confirm("maps", map[string]int64{"hall": bestScore})

	s.run("add", "maps/hall.map").exits(0)
	if resumed := s.status().Problems[0]; resumed.Resting {
		s.t.Error("adding a removed problem does not resume it")
	}
}

func TestTwoFarmsNeedAChoice(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	running := s.coordinator("--data", "elsewhere")
	// Commands look for a farm where a coordinator would listen.
	s = s.with("EVOFARM_LISTEN=" + strings.TrimPrefix(running.api, "http://"))
	s.run("status").exits(0).says("running at " + running.api)

	s.run("add", "hall.map", "--data", ".evofarm").exits(0).says("stopped, in .evofarm")
	for _, args := range [][]string{{"status"}, {"pull"}, {"add", "hall.map"}, {"remove", "hall"}, {"import", "-", "--as", "hall"}} {
		s.run(args...).exits(2).says("--data .evofarm", "--farm "+running.api).prints("")
	}
	s.write("farm.yaml", "data: .evofarm\n")
	s.run("status", "--config", "farm.yaml").exits(0).says("stopped")
	s.with("EVOFARM_DATA=.evofarm").run("status").exits(0).says("stopped")
	s.with("EVOFARM_FARM="+running.api).run("status", "--data", ".evofarm").exits(0).says("stopped")
	s.run("status", "--farm", running.api).exits(0).says("running")
}

func TestNoFarmIsAFailureAndMakesNone(t *testing.T) {
	s := newSandbox(t)
	for _, args := range [][]string{{"status"}, {"pull"}, {"remove", "hall"}, {"import", "-", "--as", "hall"}} {
		s.run(args...).exits(1).says("no farm").prints("")
	}
	s.run("status", "--farm", "http://127.0.0.1:0").exits(1).says("no farm answers")
	s.lacks(".evofarm")
	s.lacks("solutions")
}

func TestSecondSolveOnOneFolderIsRefused(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	first := s.start("solve", "hall.map", "--time", "1h")
	first.await("solving")
	s.run("solve", "hall.map").exits(1).says(".evofarm", "--data")
	first.stop(os.Interrupt).exits(0)
}
