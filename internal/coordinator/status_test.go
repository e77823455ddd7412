package coordinator

import "testing"

func TestTheSameWorkAlwaysGivesTheSameStatus(t *testing.T) {
	learnt := populationRecord{Work: map[string]Work{"a": {CPUSeconds: 0.1}, "b": {CPUSeconds: 0.2}, "c": {CPUSeconds: 0.3}}}
	sums := map[float64]bool{}
	for range 100 {
		status := ProblemStatus{Strategies: map[string]Work{}}
		status.add(learnt)
		sums[status.CPUSeconds] = true
	}
	if len(sums) != 1 {
		t.Errorf("the sums are %v", sums)
	}
}
