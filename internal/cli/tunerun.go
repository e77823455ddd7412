package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/regularly"
	"github.com/evofarm/evofarm/internal/text/plural"
)

const (
	// A run of the comparison is this many trials long, if there is time, so that
	// weights which only make a quick start do not pass.
	trialsInRun = 5
	// Below minRunTime, starting a temporary farm would take most of a run.
	minRunTime = 50 * time.Millisecond
	// wantedPairs is enough pairs for a fair chance of a verdict.
	wantedPairs = 60
	// saveInterval is how often the weights so far are written.
	saveInterval = 10 * time.Second
)

// A tuneRun is one run of the tune command.
type tuneRun struct {
	out     *output
	options farm.Options
	// start names the config from which tuning begins.
	start             string
	length, trialTime time.Duration
	threads           int
	problems          []api.Upload
	tuning            *bench.Tuning

	tuned  *configs.Config
	result tuneReport
}

type tuneReport struct {
	File              string         `json:"file"`
	Changes           []bench.Change `json:"changes"`
	Trials            int64          `json:"trials"`
	InformativeTrials int64          `json:"telling_trials"`
	TrialSeconds      float64        `json:"trial_cpu_seconds"`
	Seed              uint64         `json:"seed,string"`
	// Comparison has the tuned config as A. It is nil if no pair was run.
	Comparison  *comparisonReport `json:"comparison"`
	Interrupted bool              `json:"interrupted"`
}

func (r *tuneRun) run(ctx context.Context) error {
	// Write the file now, so that a bad path fails before the tuning.
	if err := r.save(); err != nil {
		return usageError{err}
	}
	r.out.console.printf("tuning %s on %s for %s: trials of %s of CPU, %s, seed %d",
		r.start, plural.Of(len(r.problems), "problem"), r.length, r.trialTime, plural.Of(r.threads, "thread"), r.result.Seed)
	verdictTime := time.Duration(verdictShare * float64(r.length))
	if err := errors.Join(r.evolve(ctx, r.length-verdictTime), r.save()); err != nil {
		return err
	}
	var err error
	if len(r.result.Changes) > 0 && ctx.Err() == nil {
		err = r.compareWithStart(ctx, verdictTime)
	}
	r.result.Interrupted = ctx.Err() != nil
	return errors.Join(r.save(), report(r.out, r.result, r.lines()), err, ctx.Err())
}

func (r *tuneRun) evolve(ctx context.Context, length time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	began := time.Now()
	stopSaving := regularly.Do(ctx, saveInterval, func(context.Context) {
		if err := r.save(); err != nil {
			r.out.log.Warn("cannot write the weights so far", "error", err)
		}
		r.out.console.printf("%s: %s", time.Since(began).Round(time.Second), r.trialsText())
	})
	defer stopSaving()
	return r.tuning.Run(ctx, r.trialTime, r.threads, r.result.Seed)
}

// compareWithStart goes round the problems until the time is up.
func (r *tuneRun) compareWithStart(ctx context.Context, length time.Duration) error {
	affordable := length * time.Duration(r.threads) / time.Duration(2*max(wantedPairs, len(r.problems)))
	c := bench.Comparison{
		Sides: [2]farm.Options{r.options, r.options}, Problems: r.problems, Runs: maxRuns,
		// The comparison must not reuse the seeds of the trials.
		Budget: farm.Budget{CPU: max(minRunTime, min(trialsInRun*r.trialTime, affordable)).Round(time.Millisecond), Threads: r.threads, Seed: r.result.Seed + 1},
	}
	c.Sides[0].Config = r.tuned
	r.out.console.printf("comparing %s with %s for %s, in runs of %s of CPU", r.result.File, r.start, length, c.Budget.CPU)
	timed, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	all, err := c.Run(timed)
	c.Runs = len(all[0])
	if result := newComparisonReport([2]string{r.result.File, r.start}, c, all); result.Lead.Pairs() > 0 {
		result.Interrupted = ctx.Err() != nil
		r.result.Comparison = &result
	}
	if interrupted(timed, err) {
		return nil
	}
	return err
}

// save writes the weights that the trials so far favour.
func (r *tuneRun) save() error {
	tuned, changes, progress, err := r.tuning.Best()
	if err != nil {
		return err
	}
	r.tuned = tuned
	r.result.Changes = changes
	r.result.TrialSeconds = r.trialTime.Seconds()
	r.result.Trials = progress.Trials
	r.result.InformativeTrials = progress.Informative
	heading := []string{fmt.Sprintf("Tuned from %s on %s, in %d trials of %s.", r.start, plural.Of(len(r.problems), "problem"), progress.Trials, r.trialTime)}
	if c := r.result.Comparison; c != nil {
		heading = append(heading, fmt.Sprintf("Its mean lead on those problems is %s (%s).", percent(c.Lead.Mean), intervalText(c.Lead)))
	}
	return atomicfile.Write(r.result.File, tuned.SearchFile(heading...), 0o644)
}

func (r *tuneRun) trialsText() string {
	return fmt.Sprintf("%s, of which %d showed a difference", plural.Of(int(r.result.Trials), "trial"), r.result.InformativeTrials)
}

func weightText(weight float64) string { return strconv.FormatFloat(weight, 'f', -1, 64) }

var changeColumns = []column{{"WEIGHT", left}, {"FROM", right}, {"TO", right}}

func (r *tuneRun) lines() []string {
	result := r.result
	if len(result.Changes) == 0 {
		advice := "try a longer --time or a shorter --trial-time"
		if result.Trials > 2*result.InformativeTrials {
			advice = "most trials tied, so try harder problems, or another --trial-time"
		}
		return []string{fmt.Sprintf("No weight has changed in %s after %s; %s.", result.File, r.trialsText(), advice)}
	}
	var rows [][]string
	for _, change := range result.Changes {
		rows = append(rows, []string{change.Key, weightText(change.From), weightText(change.To)})
	}
	lines := append(tabulate(changeColumns, rows), "", fmt.Sprintf("Wrote %s after %s.", result.File, r.trialsText()))
	again := fmt.Sprintf("evofarm compare %s %s PATH...", result.File, r.start)
	if result.Comparison == nil {
		return append(lines, "There was no time to compare the result with the start. To do that, run: "+again)
	}
	verdict := result.Comparison.lines()
	// The advice of compare is about its own flags.
	verdict[len(verdict)-1] = result.Comparison.verdictLine()
	return slices.Concat(lines, []string{""}, verdict, []string{"To check it on other problems, or in longer runs: " + again})
}
