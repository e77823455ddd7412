//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/evofarm/evofarm/internal/testenv"
)

func startNATS(t *testing.T) (url string) {
	t.Helper()
	_, address := launchNATS(t, t.TempDir(), "")
	return "nats://" + address
}

func launchNATS(t *testing.T, folder, config string) (server *process, address string) {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	command := exec.Command(self)
	command.Env = []string{natsFolderVariable + "=" + folder, natsConfigVariable + "=" + config}
	openPipe(t, command)
	server = launch(t, command)
	return server, server.await(`ready at (\S+)\s`)
}

func TestFarmOfSeparateProcesses(t *testing.T) {
	s := newSandbox(t)
	folder, count := examples(t)
	redisURL := testenv.Redis(t)
	natsURL := startNATS(t)
	startCoordinator := func(args ...string) (coordinator *process, api string) {
		coordinator = s.start(append([]string{"coordinator", "--redis", redisURL, "--nats", natsURL}, args...)...)
		return coordinator, coordinator.await(`api=(\S+)\s`)
	}
	coordinator, api := startCoordinator(folder, "--data", "first")
	workers := []*process{s.start("worker", "--nats", natsURL, "--data", "one"), s.start("worker", "--nats", natsURL, "--data", "two")}
	eventually(t, "both workers", func() bool { return s.status("--farm", api).Workers == 2 })
	s.awaitSolved("--farm", api)

	options, err := redis.ParseURL(redisURL)
	check(t, err)
	client := redis.NewClient(options)
	t.Cleanup(func() { _ = client.Close() })
	eventually(t, "every population to be in Redis", func() bool {
		stored, err := client.HLen(t.Context(), "{evofarm}:populations").Result()
		check(t, err)
		return stored == int64(count)
	})
	s.lacks("first/farm.db")

	for _, worker := range workers {
		worker.stop(os.Interrupt).exits(0)
	}
	seen := s.status("--farm", api)
	pulled := decode[pullReport](s.run("pull", "--farm", api, "--json").exits(0).says(seen.Farm, api)).scores()
	if len(pulled) != count {
		t.Errorf("pulled %d answers to %d problems", len(pulled), count)
	}
	checkNoneFell(t, seen.scores(), pulled)
	s.confirm(folder, pulled)

	// With a new data folder and no files, all that comes back is from Redis.
	coordinator.stop(os.Kill)
	_, api = startCoordinator("--data", "second")
	resumed := s.status("--farm", api)
	if resumed.Farm != seen.Farm {
		t.Errorf("farm %s came back as %s", seen.Farm, resumed.Farm)
	}
	checkNoneFell(t, pulled, resumed.scores())
	for _, problem := range resumed.Problems {
		if problem.Members == 0 {
			t.Errorf("%s came back with no population", problem.Name)
		}
	}
}
