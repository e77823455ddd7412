package submit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/regularly"
)

const (
	// maxFailures is how often a problem may fail before a run without Watch gives it up.
	maxFailures = 3
	// reportTime is how long an interrupted submitter tries to end its turn.
	reportTime = 500 * time.Millisecond
	// longWait is the least pause that the user is told of.
	longWait = 10 * time.Second

	// These two are waits.
	finished time.Duration = -1
	idle     time.Duration = math.MaxInt64
)

// A submitter is one run of submit.
type submitter struct {
	Options
	// farm is nil while it is away or let go.
	farm   *farm.Connection
	farmID string
	// lastRunning is when a running farm was last lost.
	lastRunning time.Time
	// problems is by GAME/NAME, and tickets by turn.
	problems map[string]progress
	tickets  map[string]polling
	// unreported is an outcome that the farm has not stored yet.
	unreported *report
	left       Result
	// toldOfWait means that the user knows of the present pause.
	toldOfWait bool
}

// progress is how one problem has fared in this run.
type progress struct {
	// taken means that the contest has accepted its answer, or is scoring it.
	taken    bool
	failures int
	// heldUntil is set if the farm could not hand out the answer. The farm paces all other failures.
	heldUntil time.Time
}

// polling is how one ticket has fared in this run.
type polling struct {
	due      time.Time
	polled   bool
	failures int
}

type report struct {
	name, game, turn string
	reply            api.ContestReply
}

// step sends one answer and polls one ticket, if they are due. It returns how long nothing more is due.
func (s *submitter) step(ctx context.Context) (wait time.Duration, err error) {
	if err := s.connect(ctx); err != nil {
		return 0, err
	}
	if err := s.report(ctx); err != nil {
		return 0, err
	}
	queue, err := s.Queue(ctx, *s.farm)
	if err != nil {
		return 0, err
	}
	if !s.Watch {
		// A farm that keeps improving must not keep a single run from ending.
		queue.Unsent = slices.DeleteFunc(queue.Unsent, func(q api.QueuedAnswer) bool { return s.problems[q.FullName()].taken && !q.Replaces })
	}
	s.left = Result{Unsent: queue.Unsent, Closed: queue.Closed}
	untilSend := idle
	if queue.Closed == "" {
		if untilSend, err = s.sendNext(ctx, queue.Unsent); err != nil {
			return 0, err
		}
	}
	untilPoll, hasMore, err := s.pollNext(ctx, queue.Tickets)
	if untilSend == idle && !hasMore && (!s.Watch || queue.Closed != "") {
		return finished, err
	}
	return min(untilSend, untilPoll), err
}

// sendNext sends the first answer that is due, or else says when one will be.
func (s *submitter) sendNext(ctx context.Context, unsent []api.QueuedAnswer) (time.Duration, error) {
	wait := idle
	next := ""
	for _, problem := range unsent {
		p := s.problems[problem.FullName()]
		if !s.Watch && p.failures >= maxFailures {
			continue
		}
		own := max(problem.Wait, time.Until(p.heldUntil))
		if own <= 0 {
			s.toldOfWait = false
			return 0, s.send(ctx, problem)
		}
		if own < wait {
			wait = own
			next = problem.Name
		}
	}
	if next != "" && wait >= longWait && !s.toldOfWait {
		s.toldOfWait = true
		s.Note(fmt.Sprintf("waiting up to %v to send %s", wait.Round(time.Second), next))
	}
	return wait, nil
}

func (s *submitter) send(ctx context.Context, problem api.QueuedAnswer) error {
	// The time counts from before the request, so the command never outlasts the turn.
	timeout := s.Config.Submit.Timeout
	until := time.Now().Add(timeout)
	turn, err := s.farm.TakeTurn(ctx, api.TurnRequest{Name: problem.FullName(), Pace: s.pace(), Timeout: timeout})
	p := s.problems[problem.FullName()]
	switch {
	case ctx.Err() != nil && turn.ID == "":
		return ctx.Err()
	case err != nil:
		// The fault may be this problem's alone. If the farm is away, the next request shows that.
		p.failures++
		p.heldUntil = time.Now().Add(regularly.Backoff(checkInterval, p.failures))
		s.problems[problem.FullName()] = p
		s.Warn(fmt.Sprintf("%s was not sent: %v", problem.Name, err))
		return nil
	case turn.ID == "":
		return nil // A teammate was first.
	}
	reply, failed := s.Commands.sendAnswer(ctx, problem, turn, until)
	p.taken = reply.State == api.Accepted || reply.State == api.Pending
	if failed == nil {
		p.failures = 0
	} else {
		p.failures++
		s.Warn(fmt.Sprintf("submit.command failed on %s: %s", problem.Name, failed))
	}
	s.problems[problem.FullName()] = p
	if reply.State == api.Pending {
		s.tickets[turn.ID] = polling{due: time.Now().Add(s.Config.Submit.PollInterval)}
	}
	s.unreported = &report{problem.Name, problem.Game, turn.ID, reply}
	return s.report(ctx)
}

// pollNext polls the ticket that is due first, or else says when that will be. hasMore is true
// if a ticket had not been polled in this run, or if the poll brought news.
func (s *submitter) pollNext(ctx context.Context, tickets []api.Ticket) (wait time.Duration, hasMore bool, err error) {
	if s.Commands.poll.Args == nil || len(tickets) == 0 {
		return idle, false, nil
	}
	hasMore = slices.ContainsFunc(tickets, func(t api.Ticket) bool { return !s.tickets[t.Turn].polled })
	ticket := slices.MinFunc(tickets, func(a, b api.Ticket) int { return s.tickets[a.Turn].due.Compare(s.tickets[b.Turn].due) })
	p := s.tickets[ticket.Turn]
	if wait := time.Until(p.due); wait > 0 {
		return wait, hasMore, nil
	}
	reply, failed := s.Commands.pollTicket(ctx, ticket, s.Config.Submit.Timeout)
	if ctx.Err() != nil {
		return 0, true, ctx.Err()
	}
	if failed == nil {
		p.failures = 0
	} else {
		p.failures++
		s.Warn(fmt.Sprintf("submit.poll failed on the ticket %s of %s: %s", ticket.Ticket, ticket.Name, failed))
	}
	p.polled = true
	p.due = time.Now().Add(regularly.Backoff(s.Config.Submit.PollInterval, p.failures))
	s.tickets[ticket.Turn] = p
	if failed != nil || reply.State == api.Pending && reply.Ticket == ticket.Ticket {
		return 0, hasMore, nil
	}
	if reply.State == api.Refused {
		delete(s.problems, ticket.FullName()) // Its next best is due in this run too.
	}
	s.unreported = &report{ticket.Name, ticket.Game, ticket.Turn, reply}
	return 0, true, s.report(ctx)
}

// report gives the farm the latest outcome. After an error, that waits for the next call.
func (s *submitter) report(ctx context.Context) error {
	r := s.unreported
	if r == nil {
		return nil
	}
	// Unless an interrupted turn is ended, teammates wait until it runs out.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(reportTime, cancel) })()
	sent, err := s.farm.ReportTurn(lasting, api.TurnReport{Name: r.game + "/" + r.name, Turn: r.turn, ContestReply: r.reply})
	if err != nil && !errors.Is(err, api.ErrQuery) && !errors.Is(err, api.ErrUnknownProblem) {
		return fmt.Errorf("%s is %s, but that is not stored: %w", r.name, r.reply.State, err)
	}
	s.unreported = nil
	if err != nil {
		s.Warn(fmt.Sprintf("%s is %s, but that is not stored: %v", r.name, r.reply.State, err))
	} else if sent.State != api.Unsent {
		s.Heard(Outcome{r.name, r.game, sent})
	}
	return nil
}
