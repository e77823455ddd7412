package coordinator

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/evofarm/evofarm/games"
)

// Status describes the farm. It never fails; it has the form of the other
// requests so that a remote farm can stand in for this one.
func (c *Coordinator) Status(context.Context) (Status, error) {
	status := Status{Farm: c.id, Problems: []ProblemStatus{}}
	for _, f := range c.sortedFiles() {
		problem := c.statusOf(f)
		status.Problems = append(status.Problems, problem)
		status.Steps += problem.Steps
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, worker := range c.workers {
		status.Workers++
		status.Threads += worker.threads
	}
	return status, nil
}

// sortedFiles puts contest2 before contest10.
func (c *Coordinator) sortedFiles() []*problemFile {
	c.mu.Lock()
	files := slices.Collect(maps.Values(c.files))
	c.mu.Unlock()
	natural := collate.New(language.Und, collate.Numeric)
	slices.SortFunc(files, func(a, b *problemFile) int {
		return cmp.Or(cmp.Compare(a.key.game, b.key.game), natural.CompareString(a.key.name, b.key.name), cmp.Compare(a.key.name, b.key.name))
	})
	return files
}

func (c *Coordinator) statusOf(f *problemFile) ProblemStatus {
	c.mu.Lock()
	defer c.mu.Unlock()
	status := ProblemStatus{
		Name:     f.key.name,
		Game:     f.key.game,
		Revision: f.record.current().ID,
		Parts:    len(f.problems),
		Resting:  f.record.Removed,
		Copies:   map[string]int64{},
	}
	scores := map[string]int64{}
	for _, p := range f.problems {
		status.Steps += p.learnt.Steps
		status.CPUSeconds += p.learnt.CPU.Seconds()
		status.Members += len(p.learnt.Members)
		for event, copies := range p.learnt.Copies {
			status.Copies[event] += copies
		}
		if p.best == nil {
			continue
		}
		scores[p.ref.Part] = p.best.Score
		if p.best.Judged.After(status.Improved) {
			status.Origin, status.Improved = p.best.Origin, p.best.Judged
		}
		if len(f.problems) == 1 {
			status.Outcome = p.best.Outcome
		}
	}
	status.Solved = len(scores)
	status.Score = number(f.sheet.Info, f.sheet.Combine(scores))
	return status
}

// number writes a score so that JSON carries all of its digits.
func number(game games.Info, score *int64) *json.Number {
	if score == nil {
		return nil
	}
	return new(json.Number(game.FormatScore(*score)))
}
