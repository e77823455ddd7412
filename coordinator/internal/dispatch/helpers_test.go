package dispatch

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

var quiet = slog.New(slog.DiscardHandler)

// A rig is a Dispatcher with a real registry, bests and store. The test plays its
// workers, each of which has its ID for an address. Its methods fail the test on an error.
type rig struct {
	*Dispatcher
	t      testing.TB
	disk   store.Store
	random *rand.Rand
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t testing.TB, game games.Game, settings ...string) rig {
	t.Helper()
	disk, err := store.OpenBolt(filepath.Join(t.TempDir(), "farm.db"))
	check(t, err)
	t.Cleanup(func() { _ = disk.Close() })
	return rig{t: t, disk: disk}.restart(game, settings...)
}

// restart opens another Dispatcher on the same store, as after a crash.
func (r rig) restart(game games.Game, settings ...string) rig {
	r.t.Helper()
	known := problemfile.Catalogue{game}
	stored := records.On(r.disk)
	inForce, err := registry.Open(r.t.Context(), registry.Options{
		Store: stored, Games: known, Config: toyconfig.Load(r.t, known, settings...), Log: quiet, Host: &plugin.Host{},
	})
	check(r.t, err)
	files := bests.New(stored, inForce, quiet)
	r.t.Cleanup(files.Close)
	d := New(Options{Store: stored, Registry: inForce, Bests: files, Log: quiet})
	check(r.t, d.Load(r.t.Context()))
	check(r.t, files.Load(r.t.Context()))
	return rig{d, r.t, r.disk, rand.New(rand.NewPCG(1, 0))}
}

// begin starts a run in which jobs are made only when the test says so.
func (r rig) begin(plan Plan) rig {
	r.with(func(s *state) { s.setRun(newRun(plan, time.Time{})) })
	return r
}

// add returns the Ref of the file's first part.
func (r rig) add(file games.File) wire.Ref {
	r.t.Helper()
	added, err := r.bests.Add(r.t.Context(), api.Upload{File: file})
	check(r.t, err)
	return added.File.Parts[0].Ref
}

func (r rig) set(key, value string) error {
	return r.amend(api.SettingsChange{Set: []api.KeyValue{{Key: key, Value: value}}})
}

func (r rig) amend(change api.SettingsChange) error {
	return r.registry.Amend(r.t.Context(), change, func(current, next *registry.State) error {
		return r.bests.CheckSettings(r.t.Context(), current, next)
	})
}

// pushSolvers takes the solvers of the game tour as game.yaml lists them.
func (r rig) pushSolvers(solvers string) {
	r.t.Helper()
	folder := r.t.TempDir()
	check(r.t, os.WriteFile(filepath.Join(folder, plugin.ManifestName), []byte("name: tour\nsolvers: "+solvers), 0o600))
	p, contents, err := plugin.Read(folder)
	check(r.t, err)
	push, err := api.PushOf(r.t.Context(), p, contents)
	check(r.t, err)
	pending, err := r.registry.Prepare(r.t.Context(), push, nil)
	check(r.t, err)
	check(r.t, r.registry.Install(r.t.Context(), pending))
}

// part is the first part of the first file, and activity is that file's.
func (r rig) part() *bests.Part  { return r.bests.Files()[0].Parts[0] }
func (r rig) activity() Activity { return r.Activity(r.bests.Files()[0].Key) }
func (r rig) problem() *problem  { return r.state.find(r.part().Ref) }

func (r rig) work() (sum api.Work) {
	for _, work := range r.activity().Work {
		sum = sum.Plus(work)
	}
	return sum
}

func (r rig) worker(id string) api.WorkerStatus {
	workers := r.Workforce().Workers
	return workers[slices.IndexFunc(workers, func(w api.WorkerStatus) bool { return w.ID == id })]
}

func tourCapabilities(rules int) wire.Capabilities {
	return wire.Capabilities{Wire: wire.Format.Version, Rules: map[string]int{"tour": rules}}
}

func (r rig) send(heartbeat wire.Heartbeat, running ...*outgoing) wire.HeartbeatReply {
	r.t.Helper()
	for _, o := range running {
		heartbeat.Running = append(heartbeat.Running, o.job.JobHeader)
	}
	reply, err := r.heartbeat(heartbeat.Worker, heartbeat)
	check(r.t, err)
	return reply
}

func (r rig) join(worker string, threads int, running ...*outgoing) wire.HeartbeatReply {
	r.t.Helper()
	return r.send(wire.Heartbeat{Worker: worker, Threads: threads, Capabilities: tourCapabilities(1)}, running...)
}

func (r rig) expectJobs(want int) []*outgoing {
	r.t.Helper()
	jobs := r.makeJobs(r.random).jobs
	if len(jobs) != want {
		r.t.Fatalf("made %d jobs, want %d", len(jobs), want)
	}
	return jobs
}

func (r rig) nextJob() *outgoing {
	r.t.Helper()
	return r.expectJobs(1)[0]
}

// endRound sends a job's report.
func (r rig) endRound(o *outgoing, report wire.Report) wire.ReportReply {
	r.t.Helper()
	report.Job = o.job.JobHeader
	reply, err := r.report(o.address, report)
	check(r.t, err)
	return reply
}

// finish sends a job's last report.
func (r rig) finish(o *outgoing, report wire.Report) wire.ReportReply {
	r.t.Helper()
	report.Last = true
	return r.endRound(o, report)
}

// age makes some jobs look as if no heartbeat had listed them for too long.
func age(jobs ...*outgoing) {
	for _, o := range jobs {
		o.running.heard = o.running.heard.Add(-2 * wire.SilenceLimit)
	}
}

var searched = population.Origin{Strategy: "evolve", Seed: 7, Worker: "laptop"}

// offer sends a claim from a worker, and waits for its verdict.
func (r rig) offer(sender string, claim wire.Claim) wire.Receipt {
	r.t.Helper()
	receipt, err := r.settle(r.t.Context(), &sender, claim)
	check(r.t, err)
	return receipt
}

func (r rig) claim(ref wire.Ref, answer string, score int64) {
	r.t.Helper()
	if receipt := r.offer("laptop", wire.Claim{Problem: ref, Answer: []byte(answer), Score: score, Origin: searched}); !receipt.Settled {
		r.t.Fatalf("the claim of %q got %+v", answer, receipt)
	}
}

// numbers is a game with only the core of the contract: an answer is its own score.
type numbers struct{ direction games.Direction }

func (n numbers) Info() games.Info {
	return games.Info{Name: "numbers", Direction: n.direction, AnswerEnding: ".number"}
}

func (numbers) Recognise(games.File) bool                                   { return true }
func (n numbers) Load(context.Context, games.Source) (games.Problem, error) { return n, nil }

func (numbers) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	score, err := strconv.ParseInt(string(answer), 10, 64)
	if err != nil {
		return games.Verdict{}, games.Invalid("%q is no number", answer)
	}
	return games.Verdict{Score: score}, nil
}

// line returns cities along one street, where a tour's length is easily seen.
func line(heading string, places ...int) string {
	lines := []string{heading}
	for _, place := range places {
		lines = append(lines, fmt.Sprint(place, " 0"))
	}
	return strings.Join(lines, "\n") + "\n"
}

func street(places ...int) games.File {
	return games.File{Name: "street.cities", Data: []byte(line("cities", places...))}
}

// On street(0, 1, 2, 3) the first tour is 6 long and the second 8. On
// street(0, 2, 1, 3) it is the other way round.
const (
	inOrder = "1 2 3 0"
	swapped = "2 1 3 0"
)

// isle has two regions like street(0, 1, 2, 3).
var isle = games.File{Name: "isle.atlas", Data: []byte(line("region north", 0, 1, 2, 3) + line("region south", 0, 1, 2, 3))}
