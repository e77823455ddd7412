//go:build unix

package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/evofarm/evofarm/internal/testenv"
)

// mirroredHall leaves a stopped farm whose store and mirror have the best route.
func (s *sandbox) mirroredHall(args ...string) (id string) {
	s.write("maps/hall.map", hall)
	farm := s.coordinator(append([]string{"maps"}, args...)...)
	s.pipe(bestRoute, "import", "-", "--as", "hall").exits(0)
	id = s.status().Farm
	farm.stop(os.Interrupt).exits(0)
	return id
}

func (s *sandbox) expectHall(id string, args ...string) {
	s.t.Helper()
	if status := s.status(args...); status.Farm != id || status.scores()["hall"] != bestScore {
		s.t.Errorf("farm %s has %v, want farm %s with %d", status.Farm, status.scores(), id, bestScore)
	}
}

func TestStatusAndHealthTellOfARepair(t *testing.T) {
	s := newSandbox(t)
	id := s.mirroredHall()
	check(t, os.Remove(s.path(".evofarm/farm.db")))
	const repair = "the store was empty or missing; the farm's private copy has put back 1 problem"
	s.run("status").exits(0).says(repair)
	s.coordinator()
	s.expectHall(id)
	for _, command := range []string{"status", "health"} {
		if got := s.run(command).exits(0).stdout; !strings.Contains(got, repair) {
			t.Errorf("%s prints:\n%s", command, got)
		}
	}
}

func TestADamagedStoreWithNoCopyGivesAdviceAndTheMirrorsAnswers(t *testing.T) {
	s := newSandbox(t)
	s.mirroredHall()
	check(t, os.RemoveAll(s.path(".evofarm/replica")))
	whole := s.read(".evofarm/farm.db")
	const metaPages = 2 << 12
	s.write(".evofarm/farm.db", whole[:metaPages]+strings.Repeat("\x00", len(whole)-metaPages))
	s.run("pull").exits(1).says("it is damaged", "move the file away", "copied 1 answer")
	if got := strings.TrimSpace(s.read("solutions/hall.route")); got != bestRoute {
		t.Errorf("the answer is %q", got)
	}

	check(t, os.Remove(s.path(".evofarm/farm.db")))
	s.coordinator("maps")
	if got := s.awaitSolved().scores()["hall"]; got != bestScore {
		t.Errorf("the new farm has %d", got)
	}
}

func TestResetStartsAfreshAndRestoreUndoesIt(t *testing.T) {
	for name, onRedis := range map[string]bool{"embedded": false, "Redis": true} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			if onRedis {
				s = s.with("EVOFARM_REDIS=" + testenv.Redis(t))
			}
			old := s.mirroredHall()
			s.run("reset").exits(0)
			s.lacks(".evofarm/bests/hall.route")
			if status := s.status(); status.Farm == old || len(status.Problems) > 0 {
				t.Errorf("farm %s has become %+v", old, status)
			}

			farm := s.coordinator()
			s.run("reset").exits(1).says("stop it first")
			farm.stop(os.Interrupt).exits(0)
			backups, err := filepath.Glob(s.path(".evofarm/farm-" + old + "-*.zip"))
			check(t, err)
			s.run("restore", backups[0]).exits(0)
			s.expectHall(old)
		})
	}
}

func TestCommandsNeverFallBackOnAnOldEmbeddedStore(t *testing.T) {
	s := newSandbox(t)
	s.write("maps/hall.map", hall)
	s.run("add", "maps").exits(0)
	embedded := s.status().Farm
	redis := testenv.StartRedis(t)
	s.write("farm.yaml", "redis: "+redis.Address+"\n")
	s.run("status", "--config", "farm.yaml").exits(1).says("no farm in that Redis")
	s.run("status", "--config", "farm.yaml", "--data", ".evofarm").exits(2).says("has a built-in store")

	team := s.mirroredHall("--config", "farm.yaml")
	s.expectHall(team, "--config", "farm.yaml")
	s.expectHall(team, "--config", "farm.yaml", "--data", ".evofarm")
	s.pipe(bestRoute, "import", "-", "--as", "hall").exits(2).says("last ran in .evofarm is on Redis", redis.Address)
	redis.Kill()
	s.pipe(bestRoute, "import", "-", "--as", "hall", "--config", "farm.yaml").exits(1).says("cannot be reached")

	if status := s.status("--data", ".evofarm"); status.Farm != embedded || len(status.scores()) > 0 {
		t.Errorf("the old farm %s is now %+v", embedded, status)
	}
	// A look at the old farm must not make it the one that commands mean.
	s.run("status").exits(2).says("is on Redis")
}

func TestAFarmThatWasResetIsNotErasedWhenItIsBroughtBack(t *testing.T) {
	t.Run("its file", func(t *testing.T) {
		s := newSandbox(t)
		old := s.mirroredHall()
		store := s.read(".evofarm/farm.db")
		s.run("reset").exits(0)
		s.write(".evofarm/farm.db", store)
		s.expectHall(old)
	})
	t.Run("its backup, from another folder", func(t *testing.T) {
		s := newSandbox(t).with("EVOFARM_REDIS=" + testenv.Redis(t))
		old := s.mirroredHall()
		s.run("reset").exits(0)
		backups, err := filepath.Glob(s.path(".evofarm/farm-*.zip"))
		check(t, err)
		s.with("EVOFARM_DATA=elsewhere").run("restore", backups[0]).exits(0)
		s.coordinator()
		s.expectHall(old)
	})
}

func TestANewFarmTakesNothingFromTheMirrorOfOneThatWasReset(t *testing.T) {
	s := newSandbox(t)
	s.mirroredHall("--mirror", "mirror")
	s.run("reset").exits(0)
	s.coordinator("maps", "--mirror", "mirror").stop(os.Interrupt).exits(0)
	if scores := s.status().scores(); len(scores) > 0 {
		t.Errorf("the new farm has %v", scores)
	}
}

func TestACopyOfARunningFarmsFolderIsAnotherFarm(t *testing.T) {
	s := newSandbox(t)
	id := s.mirroredHall()
	s.coordinator()
	check(t, os.CopyFS(s.path("copy"), os.DirFS(s.path(".evofarm"))))
	s.run("revoke", "hall", "--data", "copy").exits(0)
	s.expectHall(id)
}

func TestARunningFarmIsFoundAfterItsDataFolderIsMoved(t *testing.T) {
	s := newSandbox(t)
	id := s.mirroredHall()
	s.coordinator()
	token := s.read(".evofarm/token")
	check(t, os.Rename(s.path(".evofarm"), s.path("moved")))
	eventually(t, "the farm has its folder again", func() bool {
		_, noAddress := os.Stat(s.path(".evofarm/address.json"))
		kept, _ := os.ReadFile(s.path(".evofarm/token"))
		return noAddress == nil && string(kept) == token
	})
	s.expectHall(id, "--data", ".evofarm")
}

func TestNoSearchUsesTheOldStoreOfAFarmThatHasMovedToRedis(t *testing.T) {
	s := newSandbox(t)
	s.mirroredHall()
	redis := testenv.Redis(t)
	s.run("backup", "farm.zip").exits(0)
	s.run("restore", "farm.zip", "--redis", redis).exits(0)
	s.coordinator("--redis", redis).stop(os.Interrupt).exits(0)
	s.run("solve", "maps", "--steps", "10").exits(2).says("has moved to Redis")
	s.run("coordinator").exits(2).says("has moved to Redis")
	s.run("solve", "maps", "--steps", "10", "--set", "redis=").exits(0)
}

func TestARevocationFromAnotherFolderOutlastsARollback(t *testing.T) {
	server := testenv.StartRedis(t, "--appendonly", "no")
	s := newSandbox(t).with("EVOFARM_REDIS=" + server.Address)
	s.mirroredHall()
	admin := redis.NewClient(&redis.Options{Addr: server.Address})
	check(t, errors.Join(admin.Save(t.Context()).Err(), admin.Close()))
	s.with("EVOFARM_DATA=elsewhere").run("revoke", "hall").exits(0)
	s.coordinator().stop(os.Interrupt).exits(0)
	server.Kill()
	server.Restart()
	if scores := s.status().scores(); len(scores) > 0 {
		t.Errorf("the farm has %v", scores)
	}
}

func TestAFarmOnANewRedisSaysWhereTheEarlierOneIs(t *testing.T) {
	s := newSandbox(t)
	old := s.with("EVOFARM_REDIS=" + testenv.Redis(t)).mirroredHall()
	fresh := s.with("EVOFARM_REDIS=" + testenv.Redis(t))
	fresh.coordinator().stop(os.Interrupt).exits(0)
	copied := regexp.MustCompile(old + ", is still in (replica/\\w+.db)").FindStringSubmatch(fresh.run("status").exits(0).stdout)
	if copied == nil {
		t.Fatal("status does not name the earlier farm's file")
	}
	s.write("moved/farm.db", s.read(".evofarm/"+copied[1]))
	s.run("backup", "farm.zip", "--data", "moved").exits(0)
	fresh.run("restore", "farm.zip").exits(0)
	fresh.expectHall(old)
}
