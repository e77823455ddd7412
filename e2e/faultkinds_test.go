//go:build unix

package e2e

import (
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/evofarm/evofarm/internal/testenv"
)

// stores says on which kinds of store a fault can be made.
type stores int

const (
	onRedis stores = 1 << iota
	onEmbedded
	onEither = onRedis | onEmbedded
)

// A fault's inflict does harm, and returns as soon as it has undone its cause.
type fault struct {
	name string
	on   stores
	// routine faults are made in every run of the tests.
	routine bool
	inflict func(*trialFarm)
}

func (kind fault) chosen() bool {
	if *faultKind != "" {
		return strings.Contains(kind.name, *faultKind)
	}
	return kind.routine || *faultCount > 0
}

func faultKinds() []fault {
	kinds := []fault{
		{"kill a worker", onRedis, false, (*trialFarm).killWorker},
		{"kill the coordinator until failover", onRedis, true, (*trialFarm).killCoordinator},
		{"kill Redis", onRedis, true, (*trialFarm).killRedis},
		{"kill NATS", onRedis, false, func(f *trialFarm) { f.killNATS(f.natsFolder) }},
		{"kill NATS and wipe its data", onRedis, true, func(f *trialFarm) { f.killNATS(f.t.TempDir()) }},
		{"kill everything", onRedis, false, (*trialFarm).killEverything},

		{"pause a worker", onRedis, false, func(f *trialFarm) { f.pause(f.anyWorker().command.Process, f.outage) }},
		{"pause the coordinator", onRedis, false, func(f *trialFarm) { f.pause(f.awaitLeader().command.Process, f.outage) }},
		{"pause the coordinator until failover", onRedis, false, func(f *trialFarm) { f.pause(f.awaitLeader().command.Process, f.failover()) }},
		{"pause Redis", onRedis, false, func(f *trialFarm) { f.pause(f.redis.Process(), f.outage) }},
		{"pause NATS", onRedis, false, func(f *trialFarm) { f.pause(f.nats.command.Process, f.outage) }},

		{"reset a worker's link", onRedis, true, func(f *trialFarm) { f.strandWorker(reset) }},
		{"stall a worker's link", onRedis, false, func(f *trialFarm) { f.strandWorker(stall) }},
		{"black-hole a worker's link", onRedis, false, func(f *trialFarm) { f.strandWorker(blackHole) }},
		{"reset the coordinator's link to NATS", onRedis, false, func(f *trialFarm) { reset(f.awaitLeader().natsLink, f.outage) }},
		{"stall the coordinator's link to NATS", onRedis, false, func(f *trialFarm) { stall(f.awaitLeader().natsLink, f.outage) }},
		{"black-hole the coordinator's link to NATS", onRedis, false, func(f *trialFarm) { blackHole(f.awaitLeader().natsLink, f.outage) }},
		{"reset the link to Redis", onRedis, false, func(f *trialFarm) { reset(f.awaitLeader().redisLink, f.outage) }},
		{"reset the link to Redis until failover", onRedis, false, func(f *trialFarm) { reset(f.awaitLeader().redisLink, f.failover()) }},
		{"stall the link to Redis", onRedis, false, func(f *trialFarm) { stall(f.awaitLeader().redisLink, f.outage) }},
		{"stall the link to Redis until failover", onRedis, false, func(f *trialFarm) { stall(f.awaitLeader().redisLink, f.failover()) }},
		{"black-hole the link to Redis", onRedis, false, func(f *trialFarm) { blackHole(f.awaitLeader().redisLink, f.outage) }},

		{"double results and claims", onRedis, false, func(f *trialFarm) { f.tap(doubling) }},
		{"replay old results and claims", onRedis, true, (*trialFarm).replay},
		{"fill Redis", onRedis, true, (*trialFarm).fillRedis},
		{"roll Redis back", onRedis, true, (*trialFarm).rollRedisBack},
		{"roll Redis back behind a dead leader", onRedis, true, (*trialFarm).rollRedisBackBehindADeadLeader},
		{"empty Redis", onRedis, false, (*trialFarm).emptyRedis},
		{"evict a table from Redis", onRedis, false, (*trialFarm).evictTable},
		{"restore an old backup into the farm", onEither, false, (*trialFarm).restoreIntoTheRunningFarm},
		{"restore an old backup in place of the store", onEither, false, (*trialFarm).restoreInPlaceOfTheStore},
		{"delete the private copy", onEither, false, (*trialFarm).deletePrivateCopy},
		{"delete the store", onEmbedded, true, (*trialFarm).deleteStore},
		{"delete the store of the stopped farm", onEmbedded, false, (*trialFarm).deleteStoppedStore},
		{"put an old store back", onEmbedded, false, (*trialFarm).putOldStoreBack},
		{"damage the store", onEmbedded, false, (*trialFarm).damageStore},
	}
	if canFillDisk {
		kinds = append(kinds,
			fault{"fill the coordinator's disk", onEither, true, (*trialFarm).fillCoordinatorsDisk},
			fault{"fill a worker's disk", onEither, false, (*trialFarm).fillWorkersDisk})
	}
	return kinds
}

// outage lets a fault last for a random time, and keeps watch meanwhile.
func (f *trialFarm) outage() {
	length := f.longestOutage/10 + time.Duration(f.random.Int64N(int64(f.longestOutage*9/10)))
	f.t.Logf("    for %.1f s", length.Seconds())
	end := time.Now().Add(length)
	f.watchUntil("the outage to end", func() bool { return time.Now().After(end) })
}

// failover makes a fault of the present leader last until the other coordinator
// has taken over, and is searching.
func (f *trialFarm) failover() (wait func()) {
	old := f.awaitLeader()
	return func() {
		began := time.Now()
		f.watchUntil("a takeover", func() bool { return f.leader != nil && f.leader != old })
		f.takeovers = append(f.takeovers, time.Since(began))
		f.t.Logf("    taken over after %.1f s", time.Since(began).Seconds())
		f.timeResume()
	}
}

func (f *trialFarm) killWorker() {
	worker := f.anyWorker()
	worker.stop(os.Kill)
	f.outage()
	f.start(worker)
}

func (f *trialFarm) killCoordinator() {
	leader := f.awaitLeader()
	wait := f.failover()
	leader.stop(os.Kill)
	wait()
	f.start(leader)
}

func (f *trialFarm) killRedis() {
	f.redis.Kill()
	f.outage()
	f.redis.Restart()
}

func (f *trialFarm) killNATS(nextFolder string) {
	f.stopNATS()
	f.outage()
	f.startNATS(nextFolder)
}

// killEverything starts the servers last, so that the others must wait for them.
func (f *trialFarm) killEverything() {
	for _, node := range f.nodes() {
		check(f.t, node.command.Process.Kill())
	}
	f.redis.Kill()
	f.stopNATS()
	for _, node := range f.nodes() {
		node.wait()
		f.start(node)
	}
	f.outage()
	f.redis.Restart()
	f.startNATS(f.natsFolder)
}

func (f *trialFarm) pause(victim *os.Process, wait func()) {
	check(f.t, victim.Signal(syscall.SIGSTOP))
	wait()
	check(f.t, victim.Signal(syscall.SIGCONT))
}

// A breakage breaks a link for as long as wait takes.
type breakage func(link *testenv.Proxy, wait func())

func reset(link *testenv.Proxy, wait func()) {
	link.Cut()
	wait()
	link.Mend()
}

// stall delivers all that was sent, but late.
func stall(link *testenv.Proxy, wait func()) {
	link.Hold()
	wait()
	link.Release()
}

// blackHole leaves the old connections silent, as a router does that has forgotten them.
func blackHole(link *testenv.Proxy, wait func()) {
	link.Hold()
	wait()
	link.Mend()
}

// strandWorker cuts a worker off, as often as it takes to catch it with a best
// that the farm does not have.
func (f *trialFarm) strandWorker(cut breakage) {
	worker := f.anyWorker()
	for range 20 {
		// A job that has just found a best on a new mine is the likeliest to find more.
		f.addMine(f.drawMine())
		for end := time.Now().Add(time.Second); len(f.outbox(worker)) == 0 && time.Now().Before(end); {
			time.Sleep(time.Millisecond) // A claim is gone again in a few.
		}
		stranded := 0
		cut(worker.natsLink, func() {
			f.outage()
			stranded = f.bests.countUnknown(f.outbox(worker))
		})
		f.bests.stranded += stranded
		if stranded > 0 {
			return
		}
		f.awaitSearch()
	}
	f.t.Fatal("the worker never found a best while it was cut off")
}

func (f *trialFarm) fillRedis() {
	check(f.t, f.admin.ConfigSet(f.t.Context(), "maxmemory", "1").Err())
	f.watchUntil("status to tell that Redis is full", func() bool { return strings.Contains(f.latest.StoreFault, "is full") })
	f.outage()
	check(f.t, f.admin.ConfigSet(f.t.Context(), "maxmemory", "0").Err())
}
