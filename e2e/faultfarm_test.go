//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/redis/go-redis/v9"

	"github.com/evofarm/evofarm/internal/testenv"
)

// A trialFarm is two coordinators, two workers, Redis and NATS, with every link
// through a proxy of its own. With the embedded store it has one coordinator, and redis is nil.
type trialFarm struct {
	*sandbox
	random        *rand.Rand
	longestOutage time.Duration

	redis                   *testenv.RedisServer
	admin                   *redis.Client
	nats                    *process
	natsFolder, natsAddress string
	coordinators, workers   []*node
	mines                   int

	// leader gave the latest status, and is nil if there was none at the last look.
	leader *node
	latest trialStatus

	// mayBeBehind is true while the only disk that has some bests is that of a dead coordinator.
	mayBeBehind  bool
	hasOldCopies bool
	// judged is by path.
	judged map[string]judgedFile

	bests              bests
	resumes, takeovers []time.Duration
	recorded           []*nats.Msg
}

// A node is a coordinator or a worker, through all of its lives.
type node struct {
	*process
	name                string
	args                []string
	natsLink, redisLink *testenv.Proxy
	// read is how much of this life's log has been seen, and api is the latest address in it.
	read int
	api  string
}

func startTrialFarm(s *sandbox, store stores, random *rand.Rand) *trialFarm {
	f := &trialFarm{sandbox: s, random: random, bests: newBests(), judged: map[string]judgedFile{}}
	// Short jobs show soon that search has resumed, and small populations keep the store light.
	s.write("farm.yaml", "job: {time: 200ms, max_time: 200ms}\npopulation: {size: 16}\n")
	f.workers = []*node{f.newNode("worker", 0), f.newNode("worker", 1)}
	f.coordinators = []*node{f.newNode("coordinator", 0, "--config", "farm.yaml")}
	if store == onRedis {
		f.redis = testenv.StartRedis(s.t)
		f.admin = redis.NewClient(&redis.Options{Addr: f.redis.Address, MaxRetries: -1, DialerRetries: 1, ContextTimeoutEnabled: true})
		s.t.Cleanup(func() { _ = f.admin.Close() })
		f.coordinators = append(f.coordinators, f.newNode("coordinator", 1, "--config", "farm.yaml"))
		for _, coordinator := range f.coordinators {
			coordinator.redisLink = testenv.NewProxy(s.t, f.redis.Address)
			coordinator.args = append(coordinator.args, "--redis", coordinator.redisLink.Address)
		}
	}
	f.startNATS(s.t.TempDir())
	for _, node := range f.nodes() {
		f.start(node)
	}
	s.t.Cleanup(f.showLogsOfFailure)
	return f
}

func (f *trialFarm) newNode(role string, number int, args ...string) *node {
	n := &node{name: fmt.Sprint(role, number), natsLink: testenv.NewProxy(f.t, "")}
	n.args = append([]string{role, "--nats", n.natsLink.Address, "--data", n.name}, args...)
	return n
}

func (f *trialFarm) nodes() []*node { return slices.Concat(f.coordinators, f.workers) }

func (f *trialFarm) anyWorker() *node { return f.workers[f.random.IntN(len(f.workers))] }

func (f *trialFarm) start(n *node) {
	if n.process != nil {
		f.readLog(n)
	}
	n.process = f.sandbox.start(n.args...)
	n.read = 0
	n.api = ""
}

func (f *trialFarm) startNATS(folder string) {
	f.natsFolder = folder
	f.nats, f.natsAddress = launchNATS(f.t, folder, "")
	for _, node := range f.nodes() {
		node.natsLink.Aim(f.natsAddress)
	}
}

func (f *trialFarm) stopNATS() {
	for _, node := range f.nodes() {
		node.natsLink.Aim("")
	}
	f.nats.stop(os.Kill)
}

// drawMine writes a new mine, large enough for bests to keep coming for minutes.
func (f *trialFarm) drawMine() (name string) {
	const side, cells = 160, `..............  **\\##`
	f.mines++
	random := rand.New(rand.NewPCG(*faultSeed, uint64(f.mines)))
	rows := make([][]byte, side)
	for y := range rows {
		rows[y] = bytes.Repeat([]byte("#"), side)
		for x := 1; x < side-1 && 0 < y && y < side-1; x++ {
			rows[y][x] = cells[random.IntN(len(cells))]
		}
	}
	copy(rows[1][side/2:], `.\R\.`)
	rows[0][side/2] = 'L'
	name = fmt.Sprint("mine", f.mines)
	f.write("mines/"+name+".map", string(bytes.Join(rows, []byte("\n"))))
	return name
}

func (f *trialFarm) addMine(name string) (added bool) {
	return f.leader != nil && f.run("add", "mines/"+name+".map", "--farm", f.leader.api).code == 0
}

func (f *trialFarm) showLogsOfFailure() {
	if !f.t.Failed() {
		return
	}
	for _, node := range f.nodes() {
		lines := slices.DeleteFunc(strings.Split(node.stderr.String(), "\n"), loggedBest.MatchString)
		f.t.Logf("%s:\n%s", node.name, strings.Join(lines[max(0, len(lines)-40):], "\n"))
	}
}
