package coordinator

import (
	"cmp"
	"math/big"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
)

// These keep an overview small, however large the farm.
const (
	rowsInAPage  = 50
	mostWorkers  = 50
	mostFailures = 5
)

// An Overview is a farm at one moment, with one page of its problems. Its
// scores are text, since JavaScript would round a number.
type Overview struct {
	Farm  string      `json:"farm"`
	Now   time.Time   `json:"now"`
	Games []GameTotal `json:"games"`
	// Rows are those from Offset on, of the Matching that pass the query's filters.
	Rows     []Row `json:"rows"`
	Offset   int   `json:"offset"`
	PageSize int   `json:"page_size"`
	Matching int   `json:"matching"`

	Steps      int64   `json:"steps"`
	CPUSeconds float64 `json:"cpu_seconds"`
	Workers    int     `json:"workers"`
	Threads    int     `json:"threads"`
	// WorkerList has some of the workers, and those that are not working first.
	WorkerList []WorkerStatus `json:"worker_list"`
	Jobs       JobCounts      `json:"jobs"`
	Solvers    []SolverStatus `json:"solvers,omitempty"`
	// Config leaves out the amendments, of which there may be thousands.
	Config ConfigStatus `json:"config"`
	// Stalled says why no job can run, if that is so.
	Stalled string `json:"stalled,omitempty"`
	StoreStatus
	// Failing counts the problems whose jobs fail, and Failures has some of them.
	Failing  int            `json:"failing"`
	Failures []NamedFailure `json:"failures"`
}

// A NamedFailure is a failure of the problem GAME/NAME.
type NamedFailure struct {
	Name string `json:"name"`
	Failure
}

// A GameTotal sums up one game's problem files.
type GameTotal struct {
	Game      string `json:"game"`
	Minimises bool   `json:"minimises"`
	Problems  int    `json:"problems"`
	Solved    int    `json:"solved"`
	// Total is empty until a file has a score.
	Total string `json:"total,omitempty"`
	// Behind counts the files that score worse than their known score, and Gap
	// sums by how much. It is empty if no file has both scores.
	Behind int    `json:"behind"`
	Gap    string `json:"gap,omitempty"`
	// Timeline ends with the total of this moment.
	Timeline []Milestone `json:"timeline"`
}

// Overview describes the farm without asking the store. Its error is an ErrQuery.
func (c *Coordinator) Overview(query OverviewQuery) (Overview, error) {
	if err := query.check(); err != nil {
		return Overview{}, err
	}
	// Timelines come first, so that none has news which the totals lack.
	timelines := c.timelines(query.Span)
	standings := c.standings()
	o := Overview{Farm: c.id, Now: time.Now(), Games: []GameTotal{}, Failures: []NamedFailure{}, Config: c.configStatus(), PageSize: rowsInAPage}
	o.Config.Amendments = nil
	o.StoreStatus = c.StoreStatus()
	o.Stalled = c.Stalled()
	for _, s := range standings {
		o.Steps = o.Steps + s.work.Steps
		o.CPUSeconds = o.CPUSeconds + s.work.CPUSeconds
		if len(s.failures) > 0 {
			o.Failing++
			if len(o.Failures) < mostFailures {
				o.Failures = append(o.Failures, NamedFailure{s.key.String(), s.failures[0]})
			}
		}
	}
	for _, game := range c.games().Infos() {
		if total := totalOf(game, standings, timelines[game.Name], o.Now); total.Problems > 0 {
			o.Games = append(o.Games, total)
		}
	}
	matching := query.arrange(standings)
	o.Matching = len(matching)
	o.Rows = []Row{}
	o.Offset = min(query.Offset, max(0, len(matching)-1)/rowsInAPage*rowsInAPage)
	for _, s := range matching[o.Offset:min(len(matching), o.Offset+rowsInAPage)] {
		o.Rows = append(o.Rows, c.rowOf(s))
	}
	c.addWorkers(&o)
	return o, nil
}

func totalOf(game games.Info, standings []*standing, past []Milestone, now time.Time) GameTotal {
	total := GameTotal{Game: game.Name, Minimises: game.Direction == games.Minimise, Timeline: []Milestone{}}
	var sum, score big.Int
	var gap big.Rat
	compared := false
	for _, s := range standings {
		if s.key.game != game.Name {
			continue
		}
		total.Problems++
		// A file that new rules have left behind may count in other units.
		if s.score != nil && s.sheet.Info.Rules == game.Rules {
			total.Solved++
			sum.Add(&sum, score.SetInt64(*s.score))
		}
		compared = compared || s.gap != nil
		if s.behind() {
			total.Behind++
			gap.Add(&gap, s.gap)
		}
	}
	if compared {
		total.Gap = fractionText(game, &gap)
	}
	if total.Solved > 0 {
		total.Total = sumText(game, &sum)
		total.Timeline = slices.Concat(past, []Milestone{{now, total.Total, total.Solved}})
	}
	return total
}

func (c *Coordinator) addWorkers(o *Overview) {
	labour := c.labour()
	workers := labour.workers
	o.Threads = labour.threads
	o.Jobs = labour.jobs
	o.Solvers = labour.solvers

	// Only a worker that is not working has a reason.
	slices.SortStableFunc(workers, func(a, b WorkerStatus) int { return cmp.Compare(b.Reason, a.Reason) })
	o.Workers = len(workers)
	o.WorkerList = workers[:min(len(workers), mostWorkers)]
}
