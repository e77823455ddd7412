package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"
)

type statusCommand struct {
	out   *output
	farms *connector
}

func newStatusCommand(p parts) *cobra.Command {
	c := &statusCommand{out: p.out, farms: p.farms}
	command := &cobra.Command{
		Use:   "status [NAME...]",
		Short: "Show a farm's problems, scores and workers",
		Long: `Status prints the best score of each problem, and how many steps the search has
made on it. A step is one move, or one change to an answer. Then come two
tables, with sums over all problems:

  - The work of each strategy. A strategy is a built-in way to search.
  - The effect of each event. An event is something that a move causes in a
    game. Its replication weight gives extra copies to the states that meet it.

A running farm also shows its solvers, failing jobs, workers and config. If a
solver has parameters, status shows their best values so far.

If you give names, status shows only those problems. Use the names in its table,
or GAME/NAME. --json gives every count for each problem.`,
		Example: `  evofarm status
  evofarm status cistern quarry
  evofarm status --farm http://` + farm.DefaultListen + ` --json`,
		RunE: c.farms.withFarm(c.status),
	}
	c.farms.addFlags(command, allowCommands)
	return command
}

type statusReport struct {
	api.Status
	Totals     map[string]*json.Number `json:"totals"`
	Parameters []api.SolverParameters  `json:"parameters,omitempty"`
}

func (c *statusCommand) status(ctx context.Context, f reachedFarm, names []string) error {
	status, err := f.Status(ctx)
	if err != nil {
		return err
	}
	var parameters []api.SolverParameters
	if len(status.Solvers) > 0 {
		if parameters, err = f.Parameters(ctx); err != nil {
			return err
		}
	}
	if api.NoneKnown(status.Problems) {
		warnOfUnmatchedKnown(c.out, status.Config.Known)
	}
	problems := standings(status.Problems)
	if len(names) > 0 {
		problems = problems.pick(c.out, names)
		if len(problems) == 0 {
			return nil // pick has reported each name.
		}
		status.Problems = problems
		status.Steps = problems.steps()
	}
	if !f.Running {
		// These describe the work of a running farm.
		status.Solvers = nil
		status.Stalled = ""
	}
	lines := append(problems.table(), fmt.Sprintf("%d of %s solved; %s, %s",
		problems.solved(), plural.Of(len(problems), "problem"), plural.Of(status.Workers, "worker"), plural.Of(status.Threads, "thread")))
	if status.Stalled != "" {
		lines = append(lines, "no job can run: "+status.Stalled)
	}
	tables := [][]string{lines, problems.mismatchLines(), problems.submitLines(), problems.strategyTable(), problems.eventTable(),
		solverTable(status.Solvers), parameterLines(parameters), problems.failureTable(), problems.solverFailureLines(), workerTable(status.WorkerList)}
	if f.Running && status.Config.File != "" || len(status.Config.Amendments)+len(unusedKeys(status.Config)) > 0 {
		tables = append(tables, configLines(status.Config))
	}
	if status.StoreFault != "" {
		tables = append(tables, []string{"nothing can be stored, so workers keep their best answers for now: " + status.StoreFault})
	}
	if status.CopyFault != "" {
		tables = append(tables, []string{status.CopyFault})
	}
	tables = append(tables, repairLines(status.Repairs))
	return report(c.out, statusReport{status, problems.totals(), parameters}, paragraphs(tables...))
}

// pick keeps the named problems, and reports the names that match none.
func (s standings) pick(out *output, names []string) standings {
	picked := map[string]bool{}
	for _, name := range names {
		composed := norm.NFC.String(name)
		found := false
		for _, problem := range s {
			if composed == problem.Name || composed == problem.FullName() {
				picked[problem.FullName()] = true
				found = true
			}
		}
		if !found {
			out.fail(fmt.Errorf("%w %q: status with no name lists the farm's problems", api.ErrUnknownProblem, name))
		}
	}
	return slices.DeleteFunc(s, func(problem api.ProblemStatus) bool { return !picked[problem.FullName()] })
}
