package submissions

import (
	"cmp"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
)

// Queue lists what is unsent, the most points first, and the tickets that are pending.
func (s *Submissions) Queue(pace api.Pace) (api.SubmitQueue, error) {
	if err := checkPace(pace); err != nil {
		return api.SubmitQueue{}, err
	}
	all := s.all()
	now := time.Now()
	queue := api.SubmitQueue{Unsent: []api.QueuedAnswer{}, Tickets: []api.Ticket{}, Closed: all.closed(pace, now)}
	next := later(now, all.nextTurn(pace))
	gains := map[string]gain{}
	for _, f := range s.bests.Files() {
		record := all[f.Key.String()]
		for _, sent := range record.Log {
			if sent.State == api.Pending {
				queue.Tickets = append(queue.Tickets, api.Ticket{Name: f.Key.Name, Game: f.Key.Game, Turn: sent.Turn, Ticket: sent.Ticket})
			}
		}
		if c, found := s.unsent(f, record); found && !f.Record.Removed {
			gains[f.Key.String()] = s.gainOf(f, record, c)
			queue.Unsent = append(queue.Unsent, api.QueuedAnswer{
				Name: f.Key.Name, Game: f.Key.Game, Score: api.Number(f.Loaded.Info, c.score), Wait: later(next, nextTurnOf(record, pace)).Sub(now),
				Replaces: latest(record) != nil && (record.Again || !s.counts(f, *latest(record))),
			})
		}
	}
	slices.SortStableFunc(queue.Unsent, func(a, b api.QueuedAnswer) int {
		x := gains[a.FullName()]
		y := gains[b.FullName()]
		return cmp.Or(cmp.Compare(y.points, x.points), cmp.Compare(y.score, x.score))
	})
	return queue, nil
}

// A gain is what sending an answer is worth.
type gain struct {
	points float64
	// score is the change in the score. It breaks ties, as among the first answers of a game that is not ranked.
	score uint64
}

func (s *Submissions) gainOf(f *bests.File, record records.Submissions, c candidate) gain {
	if c.score == nil {
		return gain{}
	}
	var before *int64
	g := gain{score: api.Distance(0, *c.score)}
	for _, sent := range slices.Backward(record.Log) {
		if sent.State == api.Unsent {
			continue
		}
		if s.counts(f, sent) && sent.Score != nil {
			before = sent.Score
			g.score = api.Distance(*before, *c.score)
		}
		break
	}
	state := s.registry.State()
	g.points, _ = f.PointsGained(state, before, *c.score) // If the game panics, the answer goes last.
	g.points *= state.Tuning(f.Key).ProblemWeight
	return g
}
