package cli

import (
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/text/plural"
)

var workerColumns = []column{{"WORKER", left}, {"BUSY", right}, {"JOBS", right}, {"STEPS/CPU-S", right},
	{"FAILED", right}, {"INVALID", right}, {"MISSCORED", right}, {"NOTE", left}}

// maxWorkerRows keeps a large farm's status readable. A worker in trouble is always shown.
const maxWorkerRows = 20

func workerTable(workers []api.WorkerStatus) []string {
	var rows [][]string
	for _, w := range workers {
		if len(workers) > maxWorkerRows && w.State == api.Working && w.FailedJobs+w.InvalidAnswers+w.MisscoredAnswers == 0 {
			continue
		}
		speed := "-"
		note := w.Note
		if w.CPUSeconds > 0 {
			speed = rounded(int64(float64(w.Steps) / w.CPUSeconds))
		}
		if w.State != api.Working {
			note = string(w.State) + ": " + w.Reason
		}
		rows = append(rows, []string{w.ID, fmt.Sprintf("%d/%d", w.Busy, w.Threads), rounded(w.Jobs), speed,
			unlessZero(w.FailedJobs), unlessZero(w.InvalidAnswers), unlessZero(w.MisscoredAnswers), note})
	}
	lines := tabulate(workerColumns, rows)
	if hidden := len(workers) - len(rows); hidden > 0 {
		lines = append(lines, "not shown: "+plural.Of(hidden, "worker")+" with no failures; --json lists them")
	}
	return lines
}

var failureColumns = []column{{"FAILING", left}, {"STRATEGY", left}, {"IN A ROW", right}, {"NOTE", left}, {"WORKER", left}, {"SEED", right}, {"ERROR", left}}

func (s standings) failureTable() []string {
	var rows [][]string
	for _, problem := range s {
		for _, failure := range problem.Failures {
			note := ""
			if failure.SetAside {
				note = "set aside"
			}
			rows = append(rows, []string{strings.TrimSpace(problem.Name + " " + failure.Part), failure.Origin.Strategy,
				fmt.Sprint(failure.InARow), note, failure.Origin.Worker, fmt.Sprint(failure.Origin.Seed), failureLine(failure)})
		}
	}
	return tabulate(failureColumns, rows)
}

var amendmentColumns = []column{{"FROM CONFIG SET", left}, {"MATCH", left}, {"VALUE", left}, {"IN PLACE OF", left}, {"BY", left}, {"AT", left}}

// configLines say which settings are in force.
func configLines(config api.ConfigStatus) []string {
	heading := "config revision " + config.Revision
	if config.File != "" {
		heading += ", from " + config.File
	}
	var rows [][]string
	for _, a := range config.Amendments {
		rows = append(rows, []string{a.Key, a.Match, a.Value, a.Replaces, a.By, localTime(a.At)})
	}
	lines := append([]string{heading}, configWarnings(config)...)
	return append(lines, tabulate(amendmentColumns, rows)...)
}

func configWarnings(config api.ConfigStatus) []string {
	lines := unusedKeys(config)
	if config.Refused != "" {
		lines = append(lines, "the latest version of the config file is refused, so the earlier one stays in use:")
		for fault := range strings.SplitSeq(config.Refused, "\n") {
			lines = append(lines, "  "+fault)
		}
	}
	if len(config.NeedRestart) > 0 {
		lines = append(lines, "changed in the config file, but used only after a restart: "+strings.Join(config.NeedRestart, ", "))
	}
	return lines
}

// warnOfUnusedKeys warns of the settings whose game or key does not exist.
func warnOfUnusedKeys(out *output, config api.ConfigStatus) {
	out.warn(unusedKeys(config)...)
}

func unusedKeys(config api.ConfigStatus) (lines []string) {
	for _, section := range config.Awaited {
		what := "game " + section
		if _, solver, isSolver := strings.Cut(section, ".solvers."); isSolver {
			what = "solver " + solver
		}
		lines = append(lines, "there is no "+what+" yet, so the keys in games."+section+" are not checked or used")
	}
	for _, fault := range config.Ignored {
		lines = append(lines, "a setting is ignored: "+fault)
	}
	return lines
}

func repairLines(repairs []api.Repair) (lines []string) {
	for _, repair := range repairs {
		lines = append(lines, "at "+localTime(repair.At)+" "+repair.What)
	}
	return lines
}
