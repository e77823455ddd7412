//go:build unix

package e2e

import (
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"
)

var (
	faultCount = flag.Int("faults", 0, "make this many faults, of every kind in turn, and check the times of recovery")
	faultSeed  = flag.Uint64("fault-seed", 1, "the seed of the faults' order, victims and lengths, and of the mines")
	faultKind  = flag.String("fault-kind", "", "make only faults whose names contain this")
)

// What the docs promise. Only a run with -faults holds the farm to them.
const (
	resumeLimit   = 15 * time.Second
	takeoverLimit = 10 * time.Second
)

func TestNothingIsLostUnderFaults(t *testing.T) {
	t.Parallel()
	t.Logf("seed %d", *faultSeed)
	plan := planFaults(t, rand.New(rand.NewPCG(*faultSeed, 0)))
	for name, store := range map[string]stores{"Redis": onRedis, "embedded": onEmbedded} {
		if own := slices.DeleteFunc(slices.Clone(plan), func(planned fault) bool { return planned.on != store }); len(own) > 0 {
			t.Run(name, func(t *testing.T) { inflictFaults(t, store, own) })
		}
	}
}

func inflictFaults(t *testing.T, store stores, plan []fault) {
	f := startTrialFarm(newSandbox(t), store, rand.New(rand.NewPCG(*faultSeed, uint64(store))))
	f.longestOutage = time.Second
	if *faultCount > 0 {
		f.longestOutage = 9 * time.Second // Every lease and timeout may run out, or not quite.
	}
	f.awaitSearch()

	for i, fault := range plan {
		t.Logf("%s fault %d: %s", time.Now().Format(time.TimeOnly), i+1, fault.name)
		fault.inflict(f)
		f.timeResume()
		f.awaitOwed()
		f.checkFolders()
	}
	f.checkAnswers()

	t.Logf("%d faults; %d bests were stored, and %d that were found while cut off arrived later", len(plan), f.bests.logged, f.bests.stranded)
	checkTimes(t, "resumes", f.resumes, resumeLimit)
	checkTimes(t, "takeovers", f.takeovers, takeoverLimit)
}

func TestAFarmStopsCleanlyWhileItsLinksAreSilent(t *testing.T) {
	f := startTrialFarm(newSandbox(t), onRedis, nil)
	f.awaitSearch()
	for _, node := range f.nodes() {
		node.natsLink.Hold()
		if node.redisLink != nil {
			node.redisLink.Hold()
		}
	}
	// By then the clients are trying new connections, which are as silent.
	f.workers[0].await(`joined the farm(?s:.*)NATS cannot be reached`)
	for _, node := range f.nodes() {
		began := time.Now()
		node.stop(os.Interrupt).exits(0)
		t.Logf("%s stopped in %.1f s", node.name, time.Since(began).Seconds())
	}
}

// planFaults goes through all kinds, in a new order each time, before it repeats any.
func planFaults(t *testing.T, random *rand.Rand) (plan []fault) {
	var kinds []fault
	for _, kind := range faultKinds() {
		for _, store := range []stores{onRedis, onEmbedded} {
			if kind.chosen() && kind.on&store != 0 {
				kinds = append(kinds, fault{kind.name, store, kind.routine, kind.inflict})
			}
		}
	}
	if len(kinds) == 0 {
		t.Fatalf("no fault's name contains %q", *faultKind)
	}
	count := *faultCount
	if count <= 0 {
		count = len(kinds)
	}
	for len(plan) < count {
		random.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
		plan = append(plan, kinds...)
	}
	return plan[:count]
}

// timeResume is for just after a repair or a takeover.
func (f *trialFarm) timeResume() {
	began := time.Now()
	f.awaitSearch()
	f.resumes = append(f.resumes, time.Since(began))
	f.t.Logf("    search resumed after %.1f s", time.Since(began).Seconds())
}

func checkTimes(t *testing.T, what string, times []time.Duration, limit time.Duration) {
	if len(times) == 0 {
		return
	}
	slices.Sort(times)
	slowest := times[len(times)-1]
	t.Logf("%d %s: median %.1f s, slowest %.1f s", len(times), what, times[len(times)/2].Seconds(), slowest.Seconds())
	if *faultCount > 0 && slowest > limit {
		t.Errorf("the slowest of the %s took %v, which is over %v", what, slowest, limit)
	}
}
