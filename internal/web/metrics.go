package web

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/evofarm/evofarm/internal/api"
)

const metricsPath = "/metrics"

// metricsEndpoint has a registry of its own, as one process may hold several farms.
func metricsEndpoint(farm Service) http.HandlerFunc {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), statusCollector{farm})
	handler := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return func(w http.ResponseWriter, r *http.Request) {
		setWriteDeadline(w)
		handler.ServeHTTP(w, r)
	}
}

// A metric is a family of values, told apart by their labels.
type metric struct {
	description *prometheus.Desc
	kind        prometheus.ValueType
}

func gauge(name, help string, labels ...string) metric {
	return metric{prometheus.NewDesc("evofarm_"+name, help, labels, nil), prometheus.GaugeValue}
}

func counter(name, help string, labels ...string) metric {
	return metric{gauge(name, help, labels...).description, prometheus.CounterValue}
}

var (
	workersMetric     = gauge("workers", "Connected workers.", "state")
	threadsMetric     = gauge("threads", "Threads of the connected workers.")
	jobsRunningMetric = gauge("jobs_running", "Jobs that are queued or in a worker's hands.")
	jobsMetric        = counter("jobs_total", "Jobs that have ended since the coordinator started.", "outcome")
	// These two are gauges, since they fall when a problem is revised.
	stepsMetric         = gauge("steps", "Steps spent on the current revisions of all problems.")
	cpuMetric           = gauge("cpu_seconds", "Workers' CPU time spent on the current revisions of all problems.")
	bestMetric          = gauge("problem_best_score", "Score of a solved problem's best answer.", "game", "problem")
	bestHighMetric      = gauge("problem_best_score_high", "The best score, with zeros for its last 12 digits.", "game", "problem")
	bestLowMetric       = gauge("problem_best_score_low", "The rest of the best score. With problem_best_score_high, it gives every digit.", "game", "problem")
	problemStepsMetric  = counter("problem_steps_total", "Steps spent on a problem's current revision.", "game", "problem")
	problemCPUMetric    = counter("problem_cpu_seconds_total", "Workers' CPU time spent on a problem's current revision.", "game", "problem")
	configRefusedMetric = gauge("config_refused", "1 if the config file's latest version is refused.")
	storeFaultMetric    = gauge("store_fault", "1 if nothing can be stored at the moment.")
)

// A statusCollector reads every value from one Status, at each scrape.
type statusCollector struct{ farm Service }

// Describe names nothing, which the registry takes to mean that the metrics vary.
func (statusCollector) Describe(chan<- *prometheus.Desc) {}

func (c statusCollector) Collect(metrics chan<- prometheus.Metric) {
	status, err := c.farm.Status(context.Background())
	if err != nil {
		metrics <- prometheus.NewInvalidMetric(workersMetric.description, err)
		return
	}
	emit := func(m metric, value float64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(m.description, m.kind, value, labels...)
	}

	workers := map[api.WorkerState]float64{api.Working: 0, api.Incompatible: 0, api.Sidelined: 0}
	for _, worker := range status.WorkerList {
		workers[worker.State]++
	}
	for state, count := range workers {
		emit(workersMetric, count, string(state))
	}
	emit(threadsMetric, float64(status.Threads))
	emit(jobsRunningMetric, float64(status.Jobs.Running))
	emit(jobsMetric, float64(status.Jobs.Done), "done")
	emit(jobsMetric, float64(status.Jobs.Failed), "failed")
	emit(jobsMetric, float64(status.Jobs.Lost), "lost")
	emit(configRefusedMetric, oneIf(status.Config.Refused != ""))
	emit(storeFaultMetric, oneIf(status.StoreFault != ""))

	var cpuSeconds float64
	for _, problem := range status.Problems {
		name := strings.ToValidUTF8(problem.Name, "\uFFFD")
		cpuSeconds += problem.CPUSeconds
		emit(problemStepsMetric, float64(problem.Steps), problem.Game, name)
		emit(problemCPUMetric, problem.CPUSeconds, problem.Game, name)
		if problem.Score != nil {
			score, _ := problem.Score.Float64() // A score is always a decimal number.
			emit(bestMetric, score, problem.Game, name)
			high, low := splitScore(*problem.Score)
			emit(bestHighMetric, high, problem.Game, name)
			emit(bestLowMetric, low, problem.Game, name)
		}
	}
	emit(stepsMetric, float64(status.Steps))
	emit(cpuMetric, cpuSeconds)
}

// splitScore returns two numbers whose sum is the score. A score has up to 19 digits, and a float64 keeps only 15.
// A label could hold them all, but each new best would then start a new time series.
func splitScore(score json.Number) (high, low float64) {
	const lowDigits = 12
	first, last := []byte(score), []byte(score)
	seen := 0
	for i, char := range slices.Backward([]byte(score)) {
		if char == '-' || char == '.' {
			continue
		}
		if seen++; seen <= lowDigits {
			first[i] = '0'
		} else {
			last[i] = '0'
		}
	}
	high, _ = json.Number(first).Float64() // A score is always a decimal number.
	low, _ = json.Number(last).Float64()
	return high, low
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
