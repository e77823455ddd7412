package web_test

import (
	"context"
	"encoding/json"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/web"
)

// A stillFarm always has one status.
type stillFarm struct {
	web.Farm
	status api.Status
}

func (f stillFarm) Status(context.Context) (api.Status, error) { return f.status, nil }

func TestMetricsTellTheStatus(t *testing.T) {
	farm := stillFarm{status: api.Status{
		Problems: []api.ProblemStatus{
			{Name: `a "b"`, Game: "tour", Score: new(json.Number("-2.50")), Steps: 30, CPUSeconds: 1.5},
			{Name: "unsolved\xff", Game: "tour", Steps: 4, CPUSeconds: 0.25},
		},
		Steps: 34, Threads: 9, StoreStatus: api.StoreStatus{StoreFault: "full"},
		WorkerList: []api.WorkerStatus{{State: api.Working}, {State: api.Working}, {State: api.Sidelined}},
		Jobs:       api.JobCounts{Running: 5, Done: 6, Failed: 7, Lost: 8},
	}}
	response := httptest.NewRecorder()
	web.Handler(farm, web.Site{}).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost/metrics", nil))
	var got strings.Builder
	for line := range strings.Lines(response.Body.String()) {
		if sample, ours := strings.CutPrefix(line, "evofarm_"); ours {
			got.WriteString(sample)
		}
	}
	const want = `config_refused 0
cpu_seconds 1.75
jobs_running 5
jobs_total{outcome="done"} 6
jobs_total{outcome="failed"} 7
jobs_total{outcome="lost"} 8
problem_best_score{game="tour",problem="a \"b\""} -2.5
problem_best_score_high{game="tour",problem="a \"b\""} 0
problem_best_score_low{game="tour",problem="a \"b\""} -2.5
problem_cpu_seconds_total{game="tour",problem="a \"b\""} 1.5
problem_cpu_seconds_total{game="tour",problem="unsolved` + "\uFFFD" + `"} 0.25
problem_steps_total{game="tour",problem="a \"b\""} 30
problem_steps_total{game="tour",problem="unsolved` + "\uFFFD" + `"} 4
steps 34
store_fault 1
threads 9
workers{state="incompatible"} 0
workers{state="sidelined"} 1
workers{state="working"} 2
`
	if got.String() != want || !strings.Contains(response.Body.String(), "\ngo_goroutines ") {
		t.Errorf("got\n%s", response.Body)
	}
}

func TestTheHighAndLowMetricsAddUpToTheExactScore(t *testing.T) {
	for _, score := range []string{"0", "146", "9007199254740993", "9223372036854775807", "-9223372036854775808", "92233720368.54775807", "-0.123456789012345678"} {
		farm := stillFarm{status: api.Status{Problems: []api.ProblemStatus{{Name: "a", Game: "tour", Score: new(json.Number(score))}}}}
		response := httptest.NewRecorder()
		web.Handler(farm, web.Site{}).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost/metrics", nil))
		var sum big.Rat
		samples := 0
		for line := range strings.Lines(response.Body.String()) {
			if strings.HasPrefix(line, "evofarm_problem_best_score_") {
				value, _ := new(big.Rat).SetString(strings.Fields(line)[1])
				sum.Add(&sum, value)
				samples++
			}
		}
		if want, _ := new(big.Rat).SetString(score); samples != 2 || sum.Cmp(want) != 0 {
			t.Errorf("%s comes as %d samples with the sum %s", score, samples, sum.FloatString(18))
		}
	}
}
