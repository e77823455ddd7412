//go:build unix

package e2e

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"go.etcd.io/bbolt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

var newFixtures = flag.Int("fixtures", 0, "write testdata/version`N`, which must not exist yet")

// TestWriteFixtures is the recipe. Run it when the version of a stored format rises.
func TestWriteFixtures(t *testing.T) {
	if *newFixtures == 0 {
		t.Skip("needs -fixtures N")
	}
	target := fmt.Sprintf("testdata/version%d", *newFixtures)
	if _, err := os.Stat(target); err == nil {
		t.Fatalf("%s exists, and must never change; choose the next number", target)
	}
	s := newSandbox(t).with("PATH=" + os.Getenv("PATH"))
	s.buildLadder()
	s.growFarm()

	changes := s.anonymousContents(".evofarm/farm.db")
	s.write("kept/.keep", "")
	bolt, err := store.OpenBolt(s.path("kept/farm.db"))
	s.fill(bolt, err, changes)
	redisURL := testenv.Redis(t, "--dir", s.folder, "--rdbcompression", "no")
	remote, err := store.OpenRedis(t.Context(), redisURL, store.RedisOptions{})
	s.fill(remote, err, changes)
	client := redis.NewClient(&redis.Options{Addr: strings.TrimPrefix(redisURL, "redis://")})
	check(t, client.Save(t.Context()).Err())
	check(t, client.Close())
	s.pack("kept/farm.db")
	s.pack("dump.rdb")

	s.write("fixtures/status.json", s.run("status", "--json", "--data", "kept").exits(0).stdout)
	s.run("backup", "fixtures/backup.zip", "--data", "kept").exits(0)
	s.run("pull", "--out", "fixtures/pulled", "--data", "kept").exits(0)
	s.writeClaim()
	check(t, os.CopyFS(target, os.DirFS(s.path("fixtures"))))
}

func (s *sandbox) buildLadder() {
	wasmtest.NeedClang(s.t)
	check(s.t, os.CopyFS(s.path("fixtures/ladder"), os.DirFS("testdata/ladder")))
	build := exec.Command("clang", "--target=wasm32", "-Os", "-nostdlib", "-fno-builtin", "-Wl,--no-entry,--strip-all", "-o", "ladder.wasm", "ladder.c")
	build.Dir = s.path("fixtures/ladder")
	launch(s.t, build).wait().exits(0)
	check(s.t, os.Remove(s.path("fixtures/ladder/ladder.c")))
}

// growFarm leaves something in every table of the store.
func (s *sandbox) growFarm() {
	check(s.t, os.CopyFS(s.path("examples"), os.DirFS("../examples")))
	check(s.t, os.CopyFS(s.path("ladder"), os.DirFS(s.path("fixtures/ladder"))))
	s.write("duel.json", strings.Replace(s.read("examples/orbit/duel.json"), `"matches": 200`, `"matches": 2`, 1))
	s.write("hall.map", hall)
	s.write("hall.route", shortRoute)
	s = s.with("EVOFARM_POPULATION_SIZE=8", "EVOFARM_JOB_STEPS=2000", "EVOFARM_ALLOW_COMMANDS=true")

	s.run("solve", "ladder/pi.rungs", "--game", "ladder", "--strategy", "timid", "--time", "1m", "--set", "target=1").exits(0)
	s.write("ladder/factor", "2\n")
	s.run("solve", "ladder/pi.rungs", "--game", "ladder", "--steps", "10000").exits(0).says("the rules have changed")
	s.run("solve", "examples/lifter/quarry.map", "examples/lifter/cistern.map", "examples/honeycomb/apiary.json", "--steps", "20000").exits(0)
	s.run("solve", "duel.json", "--steps", "200").exits(0)
	s.run("add", "hall.map").exits(0)
	s.run("import", "hall.route").exits(0)
	s.run("revoke", "cistern").exits(0)
	s.run("remove", "cistern").exits(0)
	s.run("revoke", "--build", "timid").exits(0)

	farm := s.coordinator()
	s.run("config", "set", "priority=3", "--match", "quarry").exits(0)
	farm.stop(os.Interrupt).exits(0)
}

// anonymousContents reads a whole store, with the names of this machine and its user crossed out.
func (s *sandbox) anonymousContents(file string) (changes []store.Change) {
	host, err := os.Hostname()
	check(s.t, err)
	author, err := user.Current()
	check(s.t, err)
	names := regexp.MustCompile(regexp.QuoteMeta(author.Username+"@"+host) + "|" + regexp.QuoteMeta(host) + "-[a-z2-7]{4}")
	db, err := bbolt.Open(s.path(file), 0o600, nil)
	check(s.t, err)
	check(s.t, db.View(func(tx *bbolt.Tx) error {
		return tx.ForEach(func(table []byte, bucket *bbolt.Bucket) error {
			return bucket.ForEach(func(key, value []byte) error {
				// CBOR gives the length of a text, so that must stay.
				value = names.ReplaceAllFunc(value, func(name []byte) []byte { return bytes.Repeat([]byte("x"), len(name)) })
				if bytes.Contains(value, []byte(filepath.Dir(s.folder))) {
					return fmt.Errorf("%s/%s has a path of this machine", table, key)
				}
				changes = append(changes, store.Change{Table: store.Table(table), Key: string(key), Value: value})
				return nil
			})
		})
	}))
	check(s.t, db.Close())
	return changes
}

func (s *sandbox) fill(empty store.Store, opening error, changes []store.Change) {
	check(s.t, opening)
	check(s.t, empty.Write(s.t.Context(), changes...))
	check(s.t, empty.Close())
}

func (s *sandbox) pack(file string) {
	var packed strings.Builder
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write([]byte(s.read(file)))
	check(s.t, err)
	check(s.t, packer.Close())
	s.write("fixtures/"+filepath.Base(file)+".gz", packed.String())
}

// writeClaim writes what a worker leaves if it is killed on finding the hall's best route.
func (s *sandbox) writeClaim() {
	claim := struct {
		wire.Claim
		Direction games.Direction
		Found     time.Time
	}{Claim: wire.Claim{Answer: []byte(bestRoute), Score: bestScore, Origin: population.Origin{Strategy: "walk", Seed: 1}}, Found: time.Now().UTC()}
	claim.Problem = wire.Ref{Game: "lifter", Name: "hall", Revision: s.problem("hall").Revision}
	s.write("fixtures/outbox/0/hall.claim", string(codec.Encode(wire.Format, claim)))
}
