package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/evofarm/evofarm/internal/api"
)

// SubmitService is the part of a Service that paces and records what is sent to the contest. It never sees a command.
type SubmitService interface {
	SubmitQueue(ctx context.Context, pace api.Pace) (api.SubmitQueue, error)
	TakeTurn(ctx context.Context, request api.TurnRequest) (api.Turn, error)
	ReportTurn(ctx context.Context, report api.TurnReport) (api.Sent, error)
	SubmitAgain(ctx context.Context, name string) error
}

const (
	submitQueuePath  = "/api/v1/submit/queue"
	submitTurnPath   = "/api/v1/submit/turn"
	submitReportPath = "/api/v1/submit/report"
	submitAgainPath  = "/api/v1/submit/again"
)

func serveSubmit(mux *http.ServeMux, farm SubmitService) {
	mux.Handle("POST "+submitQueuePath, submitEndpoint(farm.SubmitQueue))
	mux.Handle("POST "+submitTurnPath, submitEndpoint(farm.TakeTurn))
	mux.Handle("POST "+submitReportPath, submitEndpoint(farm.ReportTurn))
	mux.Handle("POST "+submitAgainPath, endpoint(func(r *http.Request, _ []byte) (struct{}, error) {
		return struct{}{}, farm.SubmitAgain(r.Context(), nameIn(r))
	}))
}

func submitEndpoint[Request, Reply any](handle func(context.Context, Request) (Reply, error)) http.HandlerFunc {
	return endpoint(func(r *http.Request, body []byte) (reply Reply, err error) {
		request, err := decodeStrictly[Request](body)
		if err != nil {
			return reply, fmt.Errorf("%w: the body is not what %s takes: %w", api.ErrQuery, r.URL.Path, err)
		}
		return handle(r.Context(), request)
	})
}

// SubmitQueue is Coordinator.SubmitQueue.
func (c *Client) SubmitQueue(ctx context.Context, pace api.Pace) (api.SubmitQueue, error) {
	return post[api.SubmitQueue](ctx, c, submitQueuePath, pace)
}

// TakeTurn is Coordinator.TakeTurn.
func (c *Client) TakeTurn(ctx context.Context, request api.TurnRequest) (api.Turn, error) {
	return post[api.Turn](ctx, c, submitTurnPath, request)
}

// ReportTurn is Coordinator.ReportTurn.
func (c *Client) ReportTurn(ctx context.Context, report api.TurnReport) (api.Sent, error) {
	return post[api.Sent](ctx, c, submitReportPath, report)
}

// SubmitAgain is Coordinator.SubmitAgain.
func (c *Client) SubmitAgain(ctx context.Context, name string) error {
	_, err := call[struct{}](ctx, c, http.MethodPost, submitAgainPath, url.Values{"name": {name}}, nil)
	return err
}
