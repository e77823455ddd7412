//go:build unix

package e2e

import (
	"os"
	"testing"
)

func TestSignalledBenchPrintsWhatThereIs(t *testing.T) {
	withEachSignal(t, func(s *sandbox, signal os.Signal) {
		s.write("maps/a.map", hall)
		s.write("maps/b.map", hall)
		s.write("maps/c.map", hall)
		s.write("known.tsv", "a\t144\nb\t999\n")
		bench := s.start("bench", "maps", "--known", "known.tsv", "--set", "target=known", "--time", "1h", "--out", "solutions", "--json")
		bench.await("target reached")
		report := decode[struct {
			Problems    []struct{ Name string }
			Summary     struct{ Problems, Known, Matched int }
			Interrupted bool
		}](bench.stop(signal).exits(1).says("interrupted"))
		if sum := report.Summary; !report.Interrupted || len(report.Problems) > 2 || sum.Problems != 1 || sum.Known != 1 || sum.Matched != 1 {
			s.t.Errorf("got %+v", report)
		}
		s.run("score", "maps/a.map", "solutions/a.route").exits(0).prints("144")
		s.leftNoTemporaryFiles()
		s.lacks(".evofarm")
	})
}

func TestSignalledComparePrintsThePairsSoFar(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	compare := s.start("compare", "default", "evobot", "hall.map", "--time", "30ms", "--runs", "10000", "--json")
	compare.await("2/10000")
	report := decode[struct {
		A, B struct {
			CPU float64 `json:"cpu_seconds"`
		}
		Lead        struct{ Wins, Ties, Losses int }
		Interrupted bool
	}](compare.stop(os.Interrupt).exits(1))
	pairs := report.Lead.Wins + report.Lead.Ties + report.Lead.Losses
	if !report.Interrupted || pairs < 2 || min(report.A.CPU, report.B.CPU) < 0.03*float64(pairs) {
		t.Errorf("got %+v", report)
	}
	s.leftNoTemporaryFiles()
}
