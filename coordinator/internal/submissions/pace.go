package submissions

import (
	"fmt"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/regularly"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// nextTurn is when the pace allows any problem a turn. Failures on several problems in a row mean that the
// contest is down or wants a slower pace, so the pause grows. One problem's failures hold up no other.
func (all byFile) nextTurn(pace api.Pace) time.Time {
	var ended, replied time.Time
	for _, record := range all {
		last := latest(record)
		if last == nil {
			continue
		}
		ended = later(ended, last.Ended)
		if last.State != api.Unsent {
			replied = later(replied, last.Began)
		}
	}
	failing := 0
	for _, record := range all {
		if last := latest(record); last != nil && last.Began.After(replied) {
			failing++
		}
	}
	return ended.Add(regularly.Backoff(pace.Interval, failing-1))
}

// nextTurnOf is when one problem's own pause is over.
func nextTurnOf(record records.Submissions, pace api.Pace) time.Time {
	last := latest(record)
	if last == nil {
		return time.Time{}
	}
	return last.Ended.Add(max(pace.ProblemInterval, regularly.Backoff(pace.Interval, record.Failures)))
}

// closed says why no more turns are granted, and is empty if they are.
func (all byFile) closed(pace api.Pace, now time.Time) string {
	turns := 0
	for _, record := range all {
		turns += record.Turns
	}
	switch {
	case !pace.Deadline.IsZero() && !now.Before(pace.Deadline):
		return "the deadline has passed: " + pace.Deadline.Format(time.RFC3339)
	case pace.Limit > 0 && turns >= pace.Limit:
		return fmt.Sprintf("the limit of %s is reached", plural.Of(pace.Limit, "submission"))
	}
	return ""
}

func checkPace(pace api.Pace) error {
	if pace.Interval < 0 || pace.ProblemInterval < 0 || pace.Limit < 0 {
		return fmt.Errorf("%w: a pause or a limit cannot be negative", api.ErrQuery)
	}
	return nil
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
