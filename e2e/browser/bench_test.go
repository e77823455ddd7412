package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/known"
)

const (
	benchProblems = 2000
	heatTime      = 5 * time.Second
)

// BenchmarkOpenDashboard measures what an open overview costs one solve on all
// cores, with the browser on the same machine. Closed is a blank page. Each
// iteration has four heats: closed, open, open, closed, so that a drift in speed
// touches both alike. On idle cores open/closed should be at least 0.95.
func BenchmarkOpenDashboard(b *testing.B) {
	// A browser's own start takes seconds, and is not the dashboard's cost.
	page := newTab(b)
	f, url := solveMany(b)
	stepsPerSecond := func() float64 {
		before := stepsOf(b, f)
		began := time.Now()
		time.Sleep(heatTime)
		return float64(stepsOf(b, f)-before) / time.Since(began).Seconds()
	}
	var closed, open float64
	for b.Loop() {
		heats := []float64{stepsPerSecond()}
		// Under this order the rows change most.
		page.do(chromedp.Navigate(url + "#/?sort=-improved"))
		page.awaitText("#problems footer", "of 2,000")
		heats = append(heats, stepsPerSecond(), stepsPerSecond())
		page.do(chromedp.Navigate("about:blank"))
		heats = append(heats, stepsPerSecond())
		closed = closed + heats[0] + heats[3]
		open = open + heats[1] + heats[2]
		b.Logf("steps a second: %.3g", heats)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(closed/float64(2*b.N), "closed-steps/s")
	b.ReportMetric(open/closed, "open/closed")
}

// solveMany returns once each of many copies of one mine has had a job.
func solveMany(b *testing.B) (f *farm.Farm, url string) {
	listening := make(chan string, 1)
	options := (&testFarm{tb: b, games: allGames}).options("data="+b.TempDir(), "listen="+anyPort, "job.time=10ms", "job.max_time=10ms")
	options.Listening = func(url string) { listening <- url }
	options.Known = known.Scores{}
	for i := range benchProblems {
		options.Known[fmt.Sprint("mine", i)] = json.Number(fmt.Sprint(3000 + i))
	}
	f, err := farm.Open(b.Context(), options)
	check(b, err)
	b.Cleanup(func() { check(b, f.Close()) })
	problems := make([]api.ProblemStatus, benchProblems)
	mine := example(b, "expedition")
	for i := range problems {
		mine.Name = fmt.Sprintf("mine%d.map", i)
		added, err := f.Add(b.Context(), api.Upload{File: mine})
		check(b, err)
		problems[i] = added.Problem
	}
	background(b, func(ctx context.Context) error { return f.Solve(ctx, problems, farm.Budget{}) })
	for url = <-listening; ; time.Sleep(time.Second) {
		status, err := f.Status(b.Context())
		check(b, err)
		if status.Jobs.Done >= benchProblems {
			return f, url
		}
	}
}

func stepsOf(b *testing.B, f *farm.Farm) int64 {
	status, err := f.Status(b.Context())
	check(b, err)
	return status.Steps
}
