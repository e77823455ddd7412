//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
)

// keepOldCopies saves the store and a backup, and lets the farm move on from them.
// Now and then it keeps those of an earlier fault, which are older still.
func (f *trialFarm) keepOldCopies() {
	if f.hasOldCopies && f.random.IntN(2) == 0 {
		return
	}
	f.hasOldCopies = true
	check(f.t, os.RemoveAll(f.path("old")))
	check(f.t, os.Mkdir(f.path("old"), 0o755))
	f.run("backup", "old/farm.zip", "--farm", f.awaitLeader().api).exits(0)
	if f.redis != nil {
		f.pause(f.redis.Process(), func() { check(f.t, os.CopyFS(f.path("old/redis"), os.DirFS(f.redis.Folder))) })
	} else {
		f.pause(f.leader.command.Process, func() { f.write("old/farm.db", f.read(f.leader.name+"/farm.db")) })
	}
	f.awaitSearch()
}

// awaitRepair waits for a repair that the farm has not told of before.
func (f *trialFarm) awaitRepair(harm func()) {
	f.awaitLeader()
	before := f.latest.lastRepair()
	harm()
	f.watchUntil("status to tell of a repair", func() bool { return f.leader != nil && f.latest.lastRepair() != before })
}

func (f *trialFarm) putOldRedisBack() {
	f.redis.Kill()
	check(f.t, os.RemoveAll(f.redis.Folder))
	check(f.t, os.CopyFS(f.redis.Folder, os.DirFS(f.path("old/redis"))))
	f.redis.Restart()
}

func (f *trialFarm) rollRedisBack() {
	f.keepOldCopies()
	f.awaitRepair(f.putOldRedisBack)
}

// rollRedisBackBehindADeadLeader lets the standby go on from the old data, which
// lacks bests that only the dead coordinator's disk has.
func (f *trialFarm) rollRedisBackBehindADeadLeader() {
	f.keepOldCopies()
	leader := f.awaitLeader()
	wait := f.failover()
	leader.stop(os.Kill)
	f.readLog(leader)
	f.mayBeBehind = true
	f.putOldRedisBack()
	wait()
	f.start(leader)
	f.awaitCaughtUp()
}

// awaitCaughtUp returns once the farm has all its problems and bests again.
func (f *trialFarm) awaitCaughtUp() {
	f.watchUntil("the farm to have every best again", func() bool {
		scores := highest(f.latest.scores())
		for name, score := range f.bests.shown {
			if scores.lacks(name, score) {
				return false
			}
		}
		return true
	})
	f.mayBeBehind = false
}

func (f *trialFarm) emptyRedis() {
	f.awaitRepair(func() { check(f.t, f.admin.FlushAll(f.t.Context()).Err()) })
}

func (f *trialFarm) evictTable() {
	tables := []string{"answers", "ledgers", "files", "sources"}
	f.awaitRepair(func() { check(f.t, f.admin.Del(f.t.Context(), "{evofarm}:"+tables[f.random.IntN(len(tables))]).Err()) })
}

func (f *trialFarm) restoreIntoTheRunningFarm() {
	f.keepOldCopies()
	f.run("restore", "old/farm.zip", "--farm", f.awaitLeader().api).exits(0)
}

// whileStopped kills the coordinators, and starts the last leader again first.
func (f *trialFarm) whileStopped(harm func(leader *node)) {
	leader := f.awaitLeader()
	for _, coordinator := range f.coordinators {
		if coordinator != leader {
			coordinator.stop(os.Kill)
		}
	}
	leader.stop(os.Kill)
	harm(leader)
	f.start(leader)
	f.awaitLeader()
	for _, coordinator := range f.coordinators {
		if coordinator != leader {
			f.start(coordinator)
		}
	}
}

func (f *trialFarm) restoreInPlaceOfTheStore() {
	f.keepOldCopies()
	f.whileStopped(func(leader *node) {
		if f.redis != nil {
			check(f.t, f.admin.FlushAll(f.t.Context()).Err())
			f.run("restore", "old/farm.zip", "--redis", f.redis.Address).exits(0)
		} else {
			check(f.t, os.Remove(f.path(leader.name+"/farm.db")))
			f.run("restore", "old/farm.zip", "--data", leader.name).exits(0)
		}
	})
}

func (f *trialFarm) deleteStore() {
	f.awaitRepair(func() { check(f.t, os.Remove(f.path(f.leader.name+"/farm.db"))) })
}

func (f *trialFarm) deleteStoppedStore() {
	f.whileStopped(func(leader *node) { check(f.t, os.Remove(f.path(leader.name+"/farm.db"))) })
}

func (f *trialFarm) putOldStoreBack() {
	f.keepOldCopies()
	f.whileStopped(func(leader *node) { f.write(leader.name+"/farm.db", f.read("old/farm.db")) })
}

func (f *trialFarm) damageStore() {
	f.whileStopped(func(leader *node) {
		const page = 4096
		content := []byte(f.read(leader.name + "/farm.db"))
		for range 20 {
			at := page * f.random.IntN(len(content)/page)
			clear(content[at : at+page])
		}
		f.write(leader.name+"/farm.db", string(content))
	})
}

func (f *trialFarm) deletePrivateCopy() {
	leader := f.awaitLeader()
	const madeAnew = "private copy was deleted"
	before := strings.Count(leader.stderr.String(), madeAnew)
	copies, err := filepath.Glob(f.path(leader.name + "/replica/*.db"))
	check(f.t, err)
	for _, path := range copies {
		check(f.t, os.Remove(path))
	}
	f.watchUntil("a new private copy", func() bool { return strings.Count(leader.stderr.String(), madeAnew) > before })
}

func (f *trialFarm) fillCoordinatorsDisk() {
	free := fillDisk(f.t, f.awaitLeader().command.Process)
	f.watchUntil("status to tell of the full disk", func() bool { return f.latest.StoreFault+f.latest.CopyFault != "" })
	f.outage()
	free()
}

func (f *trialFarm) fillWorkersDisk() {
	free := fillDisk(f.t, f.anyWorker().command.Process)
	f.addMine(f.drawMine())
	f.outage()
	free()
}
