package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/coordinator"
)

// These are the parts of a status that tell how a running farm is doing.

var workerColumns = []column{{"WORKER", false}, {"BUSY", true}, {"JOBS", true}, {"STEPS/CPU-S", true},
	{"FAILED", true}, {"INVALID", true}, {"MISSCORED", true}, {"NOTE", false}}

// mostWorkerRows keeps a large farm's status readable. A worker in trouble is always shown.
const mostWorkerRows = 20

func workerTable(workers []coordinator.WorkerStatus) []string {
	var rows [][]string
	for _, w := range workers {
		if len(workers) > mostWorkerRows && w.State == coordinator.Working && w.FailedJobs+w.InvalidAnswers+w.MisscoredAnswers == 0 {
			continue
		}
		speed, note := "-", w.Note
		if w.CPUSeconds > 0 {
			speed = rounded(int64(float64(w.Steps) / w.CPUSeconds))
		}
		if w.State != coordinator.Working {
			note = string(w.State) + ": " + w.Reason
		}
		rows = append(rows, []string{w.ID, fmt.Sprintf("%d/%d", w.Busy, w.Threads), rounded(w.Jobs), speed,
			unlessZero(w.FailedJobs), unlessZero(w.InvalidAnswers), unlessZero(w.MisscoredAnswers), note})
	}
	lines := tabulate(workerColumns, rows)
	if hidden := len(workers) - len(rows); hidden > 0 {
		lines = append(lines, counted(hidden, "worker")+" without a fault; --json lists them")
	}
	return lines
}

func unlessZero(count int64) string {
	if count == 0 {
		return ""
	}
	return rounded(count)
}

var failureColumns = []column{{"FAILING", false}, {"STRATEGY", false}, {"IN A ROW", true}, {"NOTE", false}, {"WORKER", false}, {"SEED", true}, {"ERROR", false}}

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

var amendmentColumns = []column{{"FROM CONFIG SET", false}, {"MATCH", false}, {"VALUE", false}, {"IN PLACE OF", false}, {"BY", false}, {"AT", false}}

// configLines tell which settings are in force.
func configLines(config coordinator.ConfigStatus) []string {
	heading := "config revision " + config.Revision
	if config.File != "" {
		heading += ", from " + config.File
	}
	var rows [][]string
	for _, a := range config.Amendments {
		rows = append(rows, []string{a.Key, a.Match, a.Value, a.Replaces, a.By, a.At.Local().Format(time.DateTime)})
	}
	lines := append([]string{heading}, configTroubles(config)...)
	return append(lines, tabulate(amendmentColumns, rows)...)
}

func configTroubles(config coordinator.ConfigStatus) []string {
	lines := idleKeys(config)
	if config.Refused != "" {
		lines = append(lines, "the config file's latest version is refused, and the earlier one stays in force:")
		for fault := range strings.SplitSeq(config.Refused, "\n") {
			lines = append(lines, "  "+fault)
		}
	}
	if len(config.NeedRestart) > 0 {
		lines = append(lines, "changed in the config file, but read only at the start: "+strings.Join(config.NeedRestart, ", "))
	}
	return lines
}
