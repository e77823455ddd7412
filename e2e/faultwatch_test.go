//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/wire"
)

type trialStatus struct {
	farmReport
	WorkerList []struct {
		ID   string `json:"id"`
		Jobs int    `json:"jobs"`
	} `json:"worker_list"`
	StoreFault string `json:"store_fault"`
	CopyFault  string `json:"copy_fault"`
	Repairs    []struct {
		At   string `json:"at"`
		What string `json:"what"`
	} `json:"repairs"`
}

func (s trialStatus) lastRepair() string { return fmt.Sprint(s.Repairs[max(0, len(s.Repairs)-1):]) }

// highest keeps the highest score of each problem.
type highest map[string]int64

func (h highest) lacks(name string, score int64) bool {
	held, solved := h[name]
	return !solved || held < score
}

func (h highest) raise(scores map[string]int64) {
	for name, score := range scores {
		if h.lacks(name, score) {
			h[name] = score
		}
	}
}

// bests is what the test holds the farm to.
type bests struct {
	farm string
	// shown were in a status or a coordinator's log. No later status may have less.
	shown highest
	// owed were in a worker's outbox. They must arrive after each repair.
	owed             highest
	logged, stranded int
}

func newBests() bests { return bests{shown: highest{}, owed: highest{}} }

func (b *bests) countUnknown(claims highest) (count int) {
	for name, score := range claims {
		if b.shown.lacks(name, score) {
			count++
		}
	}
	return count
}

// watchUntil checks the farm again and again, until something has happened.
func (f *trialFarm) watchUntil(what string, happened func() bool) {
	f.t.Helper()
	eventually(f.t, what, func() bool {
		f.look()
		return happened()
	})
}

// look reads the logs first, then asks who has the lease, and then asks that
// coordinator. So whatever the logs showed, it must know.
func (f *trialFarm) look() {
	for _, worker := range f.workers {
		f.bests.owed.raise(f.outbox(worker))
	}
	for _, node := range f.nodes() {
		f.readLog(node)
	}
	f.leader = nil
	f.latest = trialStatus{}
	// Either of them may be paused.
	ctx, cancel := context.WithTimeout(f.t.Context(), 500*time.Millisecond)
	defer cancel()
	holder := fmt.Sprintf("process %d ", f.coordinators[0].command.Process.Pid)
	if f.redis != nil {
		holder = f.admin.Get(ctx, "{evofarm}:lease").Val()
	}
	for _, node := range f.coordinators {
		if node.api == "" || !strings.HasPrefix(holder, fmt.Sprintf("process %d ", node.command.Process.Pid)) {
			continue
		}
		if status, answered := f.askStatus(ctx, node); answered {
			f.leader = node
			f.latest = status
			f.checkStatus(status)
		}
	}
}

func (f *trialFarm) checkStatus(status trialStatus) {
	if f.bests.farm != "" && status.Farm != f.bests.farm {
		f.t.Errorf("farm %s has become %s", f.bests.farm, status.Farm)
	}
	if !f.mayBeBehind {
		checkNoneFell(f.t, f.bests.shown, status.scores())
	}
	if f.t.Failed() {
		f.t.FailNow()
	}
	f.bests.farm = status.Farm
	f.bests.shown.raise(status.scores())
}

func (f *trialFarm) askStatus(ctx context.Context, coordinator *node) (status trialStatus, answered bool) {
	token, err := os.ReadFile(f.path(coordinator.name + "/token"))
	if err != nil {
		return status, false
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, coordinator.api+"/api/v1/status", nil)
	if err != nil {
		return status, false
	}
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return status, false
	}
	defer func() { _ = response.Body.Close() }()
	answered = response.StatusCode == http.StatusOK && json.NewDecoder(response.Body).Decode(&status) == nil
	return status, answered
}

var (
	loggedBest = regexp.MustCompile(`new best problem=(\S+) score=(-?\d+)`)
	loggedAPI  = regexp.MustCompile(`the farm is ready .*api=(\S+)`)
)

func (f *trialFarm) readLog(n *node) {
	log := n.stderr.String()
	end := strings.LastIndexByte(log, '\n') + 1
	for line := range strings.Lines(log[n.read:end]) {
		if match := loggedBest.FindStringSubmatch(line); match != nil {
			score, err := strconv.ParseInt(match[2], 10, 64)
			check(f.t, err)
			f.bests.shown.raise(highest{match[1]: score})
			f.bests.logged++
		} else if match := loggedAPI.FindStringSubmatch(line); match != nil {
			n.api = match[1]
		} else if strings.Contains(line, "waiting for the store") {
			n.api = ""
		}
	}
	n.read = end
	select {
	case <-n.ended:
		n.api = ""
		if n.command.ProcessState.Exited() {
			f.t.Fatalf("%s has given up", n.name)
		}
	default:
	}
}

func (f *trialFarm) outbox(worker *node) highest {
	paths, err := filepath.Glob(f.path(worker.name + "/outbox/*/*.claim"))
	check(f.t, err)
	claims := highest{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if os.IsNotExist(err) {
			continue // It has just been settled.
		}
		check(f.t, err)
		claim, err := codec.Decode[wire.Claim](wire.Format, data)
		check(f.t, err)
		claims.raise(highest{claim.Problem.Name: claim.Score})
	}
	return claims
}

func (f *trialFarm) awaitLeader() *node {
	f.t.Helper()
	f.watchUntil("a coordinator to answer", func() bool { return f.leader != nil })
	return f.leader
}

// awaitSearch returns once the whole farm has been seen to work: a new mine has
// been added and has a stored best, and each worker has finished a job that began
// after the call.
func (f *trialFarm) awaitSearch() {
	f.t.Helper()
	mine := f.drawMine()
	added := false
	jobs := map[string]int{}
	finished := map[string]int{}
	f.watchUntil("search to resume", func() bool {
		added = added || f.addMine(mine)
		working := 0
		for _, worker := range f.latest.WorkerList {
			// The counts start afresh whenever a worker joins.
			if before, seen := jobs[worker.ID]; seen {
				finished[worker.ID] += max(0, worker.Jobs-before)
			}
			jobs[worker.ID] = worker.Jobs
			if finished[worker.ID] >= 2 {
				working++
			}
		}
		_, solved := f.latest.scores()[mine]
		return solved && working == len(f.workers)
	})
}

// awaitOwed returns once every claim that has been seen in an outbox is stored or beaten.
func (f *trialFarm) awaitOwed() {
	f.t.Helper()
	owed := highest{}
	owed.raise(f.bests.owed)
	f.watchUntil("the workers' bests to arrive", func() bool { return f.leader != nil && f.bests.countUnknown(owed) == 0 })
}

// checkAnswers pulls from a coordinator that knows only what the store had on disk.
func (f *trialFarm) checkAnswers() {
	for _, worker := range f.workers {
		worker.stop(os.Kill)
	}
	f.look()
	for _, coordinator := range f.coordinators {
		coordinator.stop(os.Kill)
	}
	if f.redis != nil {
		f.redis.Kill()
		f.redis.Restart()
		check(f.t, f.admin.Del(f.t.Context(), "{evofarm}:lease").Err()) // It would only take time to run out.
		// The store itself must have been healed.
		check(f.t, os.RemoveAll(f.path(f.coordinators[0].name)))
	}
	f.start(f.coordinators[0])
	api := f.awaitLeader().api
	pulled := decode[pullReport](f.run("pull", "--farm", api, "--json").exits(0)).scores()
	checkNoneFell(f.t, f.bests.shown, pulled)
	f.confirm("mines", pulled)
}
