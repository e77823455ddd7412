package examples

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/testenv"
)

var (
	sharesTime  = flag.Duration("shares-time", 5*time.Minute, "time of each side of a pair in BenchmarkShares")
	sharesPairs = flag.Int("shares-pairs", bench.MinWins, "pairs of runs in BenchmarkShares")
)

// BenchmarkShares sets the farm's shares of the time against equal ones, on all the concert problems. Side A is
// solve, with the records as known scores. Side B is bench, with an equal part of A's CPU time for each problem.
func BenchmarkShares(b *testing.B) {
	p := build(b, "concert")
	folder := testenv.Shared(b, "contests", "concert")
	problems, _ := filepath.Glob(filepath.Join(folder, "problems", "*.json")) // The pattern is valid.
	var mu sync.Mutex
	var pairs bench.Series
	var group errgroup.Group
	group.SetLimit(2)
	for seed := range *sharesPairs {
		group.Go(func() error {
			common := append([]string{"--threads", "1", "--seed", strconv.Itoa(seed + 1), "--json"}, problems...)
			shared, err := p.total(b, append([]string{
				"solve", "--time", sharesTime.String(), "--known", filepath.Join(folder, "records.tsv"), "--data", b.TempDir(), "--out", b.TempDir(),
			}, common...))
			if err != nil {
				return err
			}
			equal, err := p.total(b, append([]string{"bench", "--cpu", (shared.CPU / time.Duration(len(problems))).String()}, common...))
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			pairs = append(pairs, bench.Pair{Sides: [2]bench.Result{shared, equal}})
			fmt.Printf("seed %d: %s in %.0f CPU-s, against %s in %.0f\n", seed+1, shared.Score, shared.CPU.Seconds(), equal.Score, equal.CPU.Seconds())
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	lead := bench.EstimateOf(pairs)
	fmt.Printf("lead %+.2f%% (%+.2f to %+.2f); won %d of %d; %s\n", lead.Mean, lead.Low, lead.High, lead.Wins, lead.Pairs(), lead.Verdict())
}

// total runs a command that prints problems with scores. Its result has their sum, and the command's CPU time.
func (p program) total(tb testing.TB, args []string) (result bench.Result, err error) {
	var messages strings.Builder
	command := p.command(tb, args...)
	command.Stderr = &messages
	output, err := command.Output()
	if err != nil {
		return result, fmt.Errorf("%s: %w\n%s", args[0], err, messages.String())
	}
	var report struct{ Problems []struct{ Score int64 } }
	if err := json.Unmarshal(output, &report); err != nil {
		return result, err
	}
	var sum int64
	for _, problem := range report.Problems {
		sum += problem.Score
	}
	result.Score = new(json.Number(strconv.FormatInt(sum, 10)))
	result.CPU = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	return result, nil
}
