package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/internal/api"
)

// These tables are sums over the problems, so they do not grow with the farm.

var strategyColumns = []column{{"STRATEGY", left}, {"STEPS", right}, {"CPU", right}, {"OF ALL CPU", right}, {"NEW BESTS", right}}

// strategyTable has the busiest strategy first.
func (s standings) strategyTable() []string {
	sums := map[string]api.Work{}
	cpu := 0.0
	for _, problem := range s {
		for strategy, work := range problem.Strategies {
			sums[strategy] = sums[strategy].Plus(work)
			cpu += work.CPUSeconds
		}
	}
	var rows [][]string
	for _, strategy := range slices.SortedFunc(maps.Keys(sums), func(a, b string) int {
		return cmp.Or(cmp.Compare(sums[b].CPUSeconds, sums[a].CPUSeconds), cmp.Compare(a, b))
	}) {
		work := sums[strategy]
		rows = append(rows, []string{strategy, rounded(work.Steps), fmt.Sprintf("%.1fs", work.CPUSeconds), share(work.CPUSeconds, cpu), rounded(work.Bests)})
	}
	return tabulate(strategyColumns, rows)
}

var eventColumns = []column{{"EVENT", left}, {"GAME", left}, {"EXTRA COPIES", right}, {"PARENTS", right}}

// eventTable leaves out the events that have played no part.
func (s standings) eventTable() []string {
	type counts struct{ copies, parents int64 }
	var rows [][]string
	byGame := s.byGame()
	for _, game := range slices.Sorted(maps.Keys(byGame)) {
		sums := map[string]counts{}
		parents := int64(0)
		for _, problem := range byGame[game] {
			parents += problem.Parents
			for event, copies := range problem.Copies {
				sums[event] = counts{sums[event].copies + copies, sums[event].parents}
			}
			for event, met := range problem.ParentsMet {
				sums[event] = counts{sums[event].copies, sums[event].parents + met}
			}
		}
		for _, event := range slices.Sorted(maps.Keys(sums)) {
			if sum := sums[event]; sum != (counts{}) {
				rows = append(rows, []string{event, game, rounded(sum.copies), rounded(sum.parents) + " of " + rounded(parents)})
			}
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return append(tabulate(eventColumns, rows),
		"EXTRA COPIES counts the copies that the event's replication weight added.",
		"A parent is a state from which a job starts. PARENTS counts those that had met the event.")
}
