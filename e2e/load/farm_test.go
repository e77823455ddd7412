//go:build unix

package load

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/testenv"
)

// programVariable makes the test binary the evofarm program.
const programVariable = "LOAD_AS_EVOFARM"

func TestMain(m *testing.M) {
	if os.Getenv(programVariable) != "" {
		evofarm.Main(lifter.New())
	}
	testenv.SlowPackage()
	m.Run()
}

// A farm is a coordinator in a process of its own, so that its cost can be read.
type farm struct {
	tb        testing.TB
	folder    string
	api, nats string
	redis     *redis.Client
	script    *script
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		check(tb, err)
		return value
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

const farmToken = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

func startFarm(tb testing.TB, problems int) *farm {
	redisURL := testenv.Redis(tb)
	nats := must(queue.Embed("127.0.0.1:0", farmToken))(tb)
	tb.Cleanup(nats.Close)
	mine := must(os.ReadFile("../../examples/lifter/expedition.map"))(tb)
	f := &farm{tb: tb, folder: tb.TempDir(), nats: nats.URL(), redis: redis.NewClient(must(redis.ParseURL(redisURL))(tb)), script: rehearse(tb, mine)}
	tb.Cleanup(func() { _ = f.redis.Close() })

	maps := tb.TempDir()
	for i := range problems {
		check(tb, os.WriteFile(filepath.Join(maps, fmt.Sprint("mine", i, ".map")), mine, 0o644))
	}
	command := f.command("coordinator", maps, "--redis", redisURL, "--nats", f.nats, "--listen", "127.0.0.1:0")
	log := must(command.StderrPipe())(tb)
	check(tb, command.Start())
	tb.Cleanup(func() { _ = command.Wait() }) // It reports the kill.
	ready := regexp.MustCompile(`api=(\S+)`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := ready.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			f.api = match[1]
			return f
		}
		tb.Log(lines.Text())
	}
	tb.Fatal("the coordinator stopped before it was ready")
	return nil
}

func (f *farm) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(f.tb.Context(), must(os.Executable())(f.tb), args...)
	command.Dir = f.folder
	command.Env = []string{programVariable + "=1", "EVOFARM_TOKEN=" + farmToken}
	return command
}

func (f *farm) status() (status api.Status) {
	check(f.tb, json.Unmarshal(must(f.command("status", "--json").Output())(f.tb), &status))
	return status
}

// slowestStatus times the whole command, as a user would.
func (f *farm) slowestStatus() (slowest time.Duration) {
	for range 5 {
		began := time.Now()
		check(f.tb, f.command("status").Run())
		slowest = max(slowest, time.Since(began))
	}
	return slowest
}

// reconfigure changes a setting. It returns how long it took until no slot worked under the
// old settings, and until nine slots in ten worked under the new.
func (f *farm) reconfigure(fleet *fleet, slots int) (stopped, resumed time.Duration) {
	old := f.status().Config.Revision
	began := time.Now()
	check(f.tb, f.command("config", "set", "priority=2").Run())
	for tick := time.Tick(100 * time.Millisecond); stopped == 0 || resumed == 0; <-tick {
		outdated, others := fleet.searchingUnder(old)
		if outdated == 0 {
			stopped = cmp.Or(stopped, time.Since(began))
		}
		if 10*others >= 9*slots {
			resumed = cmp.Or(resumed, time.Since(began))
		}
	}
	return stopped, resumed
}

// fill runs jobs until every problem has an answer and a full population.
func (f *farm) fill() {
	defer f.hire(32, noTime).dismiss()
	wanting := func(p api.ProblemStatus) bool { return p.Score == nil || p.Members < f.script.populationSize }
	for tick := time.Tick(time.Second); slices.ContainsFunc(f.status().Problems, wanting); {
		<-tick
	}
}

// A sample is the running totals at one moment.
type sample struct {
	at                        time.Time
	jobs                      int64
	busy                      time.Duration
	cpuSeconds, residentBytes float64
	redisBytes, redisFile     float64
}

func (f *farm) sample(fleet *fleet) sample {
	request := must(http.NewRequestWithContext(f.tb.Context(), http.MethodGet, f.api+"/metrics", nil))(f.tb)
	request.Header.Set("Authorization", "Bearer "+farmToken)
	response, err := http.DefaultClient.Do(request)
	check(f.tb, err)
	defer func() { _ = response.Body.Close() }()
	figures := string(must(io.ReadAll(response.Body))(f.tb))
	s := sample{at: time.Now(), jobs: fleet.jobs.Load(), busy: fleet.busyTime()}

	figures += must(f.redis.Info(f.tb.Context(), "memory", "persistence").Result())(f.tb)
	figure := func(name string) float64 {
		match := regexp.MustCompile(`(?m)^` + name + `[ :](\S+)`).FindStringSubmatch(figures)
		if match == nil {
			f.tb.Fatalf("there is no figure %s", name)
		}
		return must(strconv.ParseFloat(match[1], 64))(f.tb)
	}
	s.cpuSeconds, s.residentBytes = figure("process_cpu_seconds_total"), figure("process_resident_memory_bytes")
	s.redisBytes, s.redisFile = figure("used_memory"), figure("aof_current_size")
	return s
}

func (s sample) describe(began time.Time) string {
	const megabyte = 1 << 20
	return fmt.Sprintf("%4.0f s, %6d jobs: coordinator %4.0f MB, Redis %4.0f MB, its file %4.0f MB\n",
		s.at.Sub(began).Seconds(), s.jobs, s.residentBytes/megabyte, s.redisBytes/megabyte, s.redisFile/megabyte)
}
