package api

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"
)

// A SubmitState says how far an answer has got with the contest.
type SubmitState string

// The states.
const (
	// Unsent includes an answer whose command has failed or still runs, and so may have arrived.
	Unsent   SubmitState = "unsent"
	Pending  SubmitState = "pending"
	Accepted SubmitState = "accepted"
	Refused  SubmitState = "refused"
)

// A Pace is a contest's limits on submitting. A zero field sets none.
type Pace struct {
	// Both pauses begin when a command ends, so that no delay on the way can shorten them.
	Interval        time.Duration `json:"interval_ns"`
	ProblemInterval time.Duration `json:"problem_interval_ns"`
	// Limit bounds the farm's turns in all.
	Limit    int       `json:"limit"`
	Deadline time.Time `json:"deadline,omitzero"`
}

// A SubmitQueue is the work that waits for a submitter.
type SubmitQueue struct {
	// Unsent has the most points first.
	Unsent  []QueuedAnswer `json:"unsent"`
	Tickets []Ticket       `json:"tickets"`
	// Closed says why no more turns are granted, if that is so.
	Closed string `json:"closed,omitempty"`
}

// A QueuedAnswer is a problem for which the contest lacks the best.
type QueuedAnswer struct {
	Name  string       `json:"name"`
	Game  string       `json:"game"`
	Score *json.Number `json:"score"`
	// Wait is how long the pace holds it back, unless another submitter's turn ends early.
	Wait time.Duration `json:"wait_ns"`
	// Replaces means that the contest's latest answer may be a refused, revoked or outdated one.
	Replaces bool `json:"replaces"`
}

// FullName is GAME/NAME.
func (q QueuedAnswer) FullName() string { return q.Game + "/" + q.Name }

// A Ticket is the contest's name for a submission that it has not scored yet.
type Ticket struct {
	Name   string `json:"name"`
	Game   string `json:"game"`
	Turn   string `json:"turn"`
	Ticket string `json:"ticket"`
}

// FullName is GAME/NAME.
func (t Ticket) FullName() string { return t.Game + "/" + t.Name }

// A TurnRequest asks for the right to send one problem's answer.
type TurnRequest struct {
	Name string `json:"name"`
	Pace Pace   `json:"pace"`
	// Timeout is how long after this request the submitter's command will have been stopped.
	Timeout time.Duration `json:"timeout_ns"`
}

// A Turn is the right to send one answer now. It is zero if the pace forbids that, or nothing is unsent.
type Turn struct {
	ID       string       `json:"turn,omitempty"`
	Score    *json.Number `json:"score,omitempty"`
	FileName string       `json:"file_name,omitempty"`
	Data     []byte       `json:"data,omitempty"`
}

// A ContestReply is what came of sending an answer.
type ContestReply struct {
	State SubmitState `json:"state"`
	// Official is the contest's score, if it gave one.
	Official json.Number `json:"official,omitempty"`
	Ticket   string      `json:"ticket,omitempty"`
	// Reason says why the answer was refused, or how the command failed.
	Reason string `json:"reason,omitempty"`
}

// The most bytes in the fields of a ContestReply.
const (
	maxOfficialLength = 100
	maxTicketLength   = 200
	MaxReasonLength   = 2000
)

// Check returns an ErrQuery for a reply that a farm does not store.
func (r ContestReply) Check() error {
	var cause string
	switch {
	case r.State != Unsent && r.State != Pending && r.State != Accepted && r.State != Refused:
		cause = "the state must be unsent, pending, accepted or refused"
	case r.State == Pending && r.Ticket == "":
		cause = "a pending answer needs a ticket"
	case len(r.Ticket) > maxTicketLength || strings.ContainsFunc(r.Ticket, func(c rune) bool { return c == unicode.ReplacementChar || !unicode.IsPrint(c) }):
		cause = fmt.Sprintf("a ticket must be printable, and have at most %d bytes", maxTicketLength)
	case len(r.Official) > maxOfficialLength || strings.ContainsAny(string(r.Official), "eE"):
		cause = fmt.Sprintf("an official score must have at most %d digits, and no exponent", maxOfficialLength)
	case len(r.Reason) > MaxReasonLength:
		cause = fmt.Sprintf("a reason may have at most %d bytes", MaxReasonLength)
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", ErrQuery, cause)
}

// A TurnReport ends a turn, or tells what became of its ticket.
type TurnReport struct {
	Name string `json:"name"`
	Turn string `json:"turn"`
	ContestReply
}

// Sent is one submission, with what the contest said.
type Sent struct {
	At time.Time `json:"at"`
	// Score is the farm's own.
	Score *json.Number `json:"score"`
	ContestReply
	// Differs means that the official score is not the farm's.
	Differs bool `json:"differs,omitempty"`
}

// A SubmitStatus tells whether the contest has a problem's best.
type SubmitStatus struct {
	State SubmitState `json:"state"`
	// Reason says why the best was refused, or how its latest command failed.
	Reason string `json:"reason,omitempty"`
	// Latest is what was sent last. After a refusal, that is a lesser answer.
	Latest *Sent `json:"latest,omitempty"`
	// Mismatch is this revision's latest submission with an official score, if that score differs.
	Mismatch *Sent `json:"mismatch,omitempty"`
}

// A Mismatch is an official score that is not the farm's, as the dashboard shows it.
type Mismatch struct {
	// Name is GAME/NAME.
	Name     string `json:"name"`
	Score    string `json:"score"`
	Official string `json:"official"`
}
