package wasm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv"
)

// A rogue is testdata/rogue.c, opened for one test.
type rogue struct {
	*testing.T
	*Game
}

func TestRogues(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	options := Options{Module: wasmtest.C(t, "testdata/rogue.c"), Megabytes: 16, CacheFolder: t.TempDir()}
	for name, test := range map[string]func(rogue){
		"a trap costs one job":      rogue.traps,
		"a loop costs one job":      rogue.loops,
		"a search can be stopped":   rogue.stops,
		"jobs leave nothing":        rogue.forgets,
		"the world is out of reach": rogue.isShutIn,
		"scores and choices":        rogue.hasExtremes,
		"children come and go":      rogue.hasChildren,
		"another judge":             rogue.hasAnotherJudge,
	} {
		t.Run(name, func(t *testing.T) { test(rogue{t, open(t, options)}) })
	}
}

func (r rogue) problem(vice string) games.Problem { return must(r.Load(r.Context(), text(vice)))(r) }

func (r rogue) job(vice string) *job { return newJob(r, r.Game, r.problem(vice), "beam", 200) }

func (r rogue) mustBeWell(j *job) {
	r.Helper()
	if verdict, err := j.Problem.Judge(r.Context(), []byte("7")); verdict.Score != 7 {
		r.Errorf("the next answer is judged %d, %v", verdict.Score, err)
	}
	next := r.job("no vice")
	if _, err := next.run(r); err != nil || next.best.Score != 50 {
		r.Errorf("the next job scores %d, %v", next.best.Score, err)
	}
}

func (r rogue) living() int {
	r.children.mu.Lock()
	defer r.children.mu.Unlock()
	return len(r.children.all)
}

func (r rogue) traps() {
	for vice, cause := range map[string]string{
		"trap":    "unreachable, in abort < misbehave",
		"exit":    "it called exit(3)",
		"recurse": "out of bounds memory access",
		"plunge":  "stack overflow",
		"eat":     "it asked for more than its 16 MB of memory",
		"flood":   "it gave more than 67108864 bytes of an answer",
		"stray":   "outside its memory",
	} {
		j := r.job("apply " + vice)
		_, err := j.run(r)
		wantError(r.T, err, "evo_apply failed", cause, "it last printed: about to "+vice+" [0m")
		if string(j.best.Answer) != "20" {
			r.Errorf("%s: the best before the fault is reported as %q", vice, j.best.Answer)
		}
		r.mustBeWell(j)
	}

	j := r.job("judge trap")
	if _, err := j.Problem.Judge(r.Context(), []byte("x")); err == nil || errors.Is(err, games.ErrInvalid) {
		r.Errorf("a judge that traps: %v", err)
	}
	r.mustBeWell(j)
	_, err := r.Load(r.Context(), text("load trap"))
	wantError(r.T, err, "evo_load failed")
	err = r.Check(r.Context(), text("apply trap"))
	wantError(r.T, err, "evo_apply failed")
	if strings.Contains(fmt.Sprint(err), "goroutine") {
		r.Errorf("a check shows Go's stack: %v", err)
	}
	if r.living() != 1 {
		r.Errorf("it took %d children", r.living())
	}
}

func (r rogue) loops() {
	patient := r.children.limits
	searching := func(j *job) error { return errorOf(j.run(r)) }
	for _, loop := range []struct {
		vice string
		run  func(*job) error
	}{
		{"apply spin", searching},
		{"apply print", searching},
		{"start spin", func(j *job) error {
			r.children.limits.call = time.Hour
			r.children.limits.overrun = 0
			j.Steps = 0
			j.Time = 2 * heartbeatInterval
			return searching(j)
		}},
		{"judge spin", func(j *job) error { return errorOf(j.Problem.Judge(r.Context(), []byte("x"))) }},
		{"no vice", func(*job) error { return errorOf(r.Load(r.Context(), text("load spin"))) }},
		{"no vice", func(*job) error { return r.Check(r.Context(), text("apply spin")) }},
	} {
		j := r.job(loop.vice)
		r.children.limits.call = heartbeatInterval
		wantError(r.T, loop.run(j), "was killed; it may be stuck in a loop")
		if r.living() != 0 {
			r.Errorf("%s: its child lives on", loop.vice)
		}
		r.children.limits = patient
		r.mustBeWell(j)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestAStuckCallIsNamedUnlessItMayHaveReturned(t *testing.T) {
	var v watchdog
	for _, number := range []uint64{1, 2, 2} {
		v.tick()
		v.observe(response{Kind: heartbeatResponse, Call: guest.Call{Export: "evo_apply", Number: number}})
	}
	wantError(t, v.stuck("hangs"), "evo_apply hangs")
	if v.stalled != heartbeatInterval {
		t.Errorf("it has stalled for %s", v.stalled)
	}
	v.observe(response{Kind: heartbeatResponse, Call: guest.Call{Export: "evo_apply", Number: 3}})
	v.tick()
	wantError(t, v.stuck("hangs"), "the module hangs")
}

func (r rogue) stops() {
	r.children.limits.stop = time.Minute
	j := r.job("no vice")
	ctx, interrupt := context.WithCancel(r.Context())
	j.Steps, j.Improved = 0, func(search.Find) { interrupt() }
	before := cputime.Process()
	outcome := must(search.Run(ctx, j.Task))(r)
	if used := cputime.Process() - before; len(outcome.Survivors) == 0 || outcome.RemoteCPU <= 0 || used < outcome.RemoteCPU {
		r.Errorf("it leaves %d survivors, and used %s of %s", len(outcome.Survivors), outcome.RemoteCPU, used)
	}

	r.children.limits.stop = heartbeatInterval
	j = r.job("start spin")
	wantError(r.T, errorOf(search.Run(ctx, j.Task)), "did not stop when the search ended")
	r.mustBeWell(j)
}

// Each judgement and each job takes 10 of the 16 MB, and frees nothing.
func (r rogue) forgets() {
	j := r.job("always leak")
	j.Steps = 400
	for range 3 {
		if verdict, err := j.Problem.Judge(r.Context(), nil); verdict.Score != 1 {
			r.Errorf("the judge knows of %d calls: %v", verdict.Score, err)
		}
		must(j.run(r))(r)
	}
}

func (r rogue) isShutIn() {
	problem := r.problem("judge pry")
	first := must(problem.Judge(r.Context(), nil))(r).Warnings[0]
	again := must(problem.Judge(r.Context(), nil))(r).Warnings[0]
	seen := strings.Fields(first)
	if now := must(strconv.ParseInt(seen[2], 10, 64))(r); seen[0] != "-1" || seen[1] != "0" || time.Since(time.Unix(now, 0)) < time.Hour || again != first {
		r.Errorf("a file, a variable, the time and random bytes are %q, and then %q", first, again)
	}
}

func (r rogue) hasExtremes() {
	j := r.job("choices wide")
	for _, score := range []int64{math.MinInt64, math.MaxInt64, math.MaxInt64 - 1} {
		if verdict, err := j.Problem.Judge(r.Context(), strconv.AppendInt(nil, score, 10)); verdict.Score != score {
			r.Errorf("%d is judged %d, %v", score, verdict.Score, err)
		}
	}
	j.Origin.Strategy = "evolve"
	must(j.run(r))(r)
	if j.best.Score == 0 {
		r.Error("the last of 5000 choices is not found")
	}
	j.Origin.Strategy = "beam"
	_, err := j.run(r)
	wantError(r.T, err, "it refused move 0", "too narrow")
}

func (r rogue) hasChildren() {
	j := r.job("no vice")
	var judges sync.WaitGroup
	for range 20 {
		judges.Go(func() {
			if _, err := j.Problem.Judge(r.Context(), nil); err != nil {
				r.Error(err)
			}
		})
	}
	judges.Wait()
	if r.living() > runtime.GOMAXPROCS(0)+1 {
		r.Errorf("it has %d children", r.living())
	}

	// As the kernel does when it is short of memory.
	r.children.idle[len(r.children.idle)-1].process.Stop(0)
	r.mustBeWell(j)

	r.children.limits.idle = time.Millisecond
	latest := r.children.idle[len(r.children.idle)-1]
	must(j.Problem.Judge(r.Context(), nil))(r)
	<-latest.process.Done()

	if err := r.Close(); err != nil || r.living() != 0 {
		r.Errorf("closing leaves %d children: %v", r.living(), err)
	}
	if _, err := j.run(r); !errors.Is(err, errClosed) {
		r.Errorf("a job after closing: %v", err)
	}
}

func TestAChildEndsWithItsPipe(t *testing.T) {
	child := must(process.Start(process.Spec{Args: []string{must(os.Executable())(t), childArgument}}))(t)
	<-child.Done()
	if !child.Stop(0).Success() {
		t.Errorf("it ends with %s", child.Stop(0))
	}
}

func (r rogue) hasAnotherJudge() {
	options := r.options
	options.Judge = judgedBy(func(answer []byte) (games.Verdict, error) {
		if score, _ := strconv.ParseInt(string(answer), 10, 64); score != 3 {
			return games.Verdict{Score: score}, nil
		}
		return games.Verdict{}, games.Invalid("not three")
	})
	r.Game = open(r, options)
	_, err := r.problem("no vice").Judge(r.Context(), []byte("3"))
	wantError(r.T, err, "not three")
	wantError(r.T, r.Check(r.Context(), text("no vice")), "step 3", "the judge gives no score")
}
