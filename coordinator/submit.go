package coordinator

import (
	"context"

	"github.com/evofarm/evofarm/internal/api"
)

// SubmitQueue lists the answers that the contest lacks, and the tickets that it has not scored.
func (c *Coordinator) SubmitQueue(_ context.Context, pace api.Pace) (api.SubmitQueue, error) {
	return c.submissions.Queue(pace)
}

// TakeTurn grants the right to send one answer, if the pace allows it. One turn is open at a time.
func (c *Coordinator) TakeTurn(ctx context.Context, request api.TurnRequest) (api.Turn, error) {
	f, err := c.bests.LookUp(request.Name)
	if err != nil {
		return api.Turn{}, err
	}
	return c.submissions.Grant(ctx, f.Key, request.Pace, request.Timeout)
}

// ReportTurn stores what the contest said of a turn's answer.
func (c *Coordinator) ReportTurn(ctx context.Context, report api.TurnReport) (api.Sent, error) {
	f, err := c.bests.LookUp(report.Name)
	if err != nil {
		return api.Sent{}, err
	}
	return c.submissions.Report(ctx, f.Key, report.Turn, report.ContestReply)
}

// SubmitAgain makes the named problem's best unsent, even if the contest has accepted or refused it.
func (c *Coordinator) SubmitAgain(ctx context.Context, name string) error {
	f, err := c.bests.LookUp(name)
	if err != nil {
		return err
	}
	return c.submissions.Again(ctx, f.Key)
}
