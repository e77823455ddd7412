package submissions

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
)

// Status tells whether the contest has a file's best. It is nil if the farm has never submitted anything,
// or has nothing to send for the file.
func (s *Submissions) Status(f *bests.File) *api.SubmitStatus {
	all := s.all()
	if len(all) == 0 {
		return nil
	}
	record := all[f.Key.String()]
	last := latest(record)
	best := candidateOf(f, bestEntries(f))
	if last == nil && (len(best.answers) == 0 || f.Record.Removed) {
		return nil
	}
	status := &api.SubmitStatus{State: api.Unsent}
	if last == nil {
		return status
	}
	status.Latest = new(describe(*last))
	status.Mismatch = mismatchIn(f, record)
	if refusal := refusalOf(f, record, best.answers); refusal != nil {
		status.State = api.Refused
		status.Reason = refusal.Reason
		return status
	}
	switch _, isUnsent := s.unsent(f, record); {
	case len(best.answers) == 0:
		status.Reason = "the answer that was sent no longer counts, and there is no valid one yet"
	case !isUnsent:
		status.State = last.State
	case last.State == api.Unsent:
		status.Reason = last.Reason
	}
	return status
}

func mismatchIn(f *bests.File, record records.Submissions) *api.Sent {
	for _, sent := range slices.Backward(record.Log) {
		if sent.Official == "" || !isCurrent(f, sent) {
			continue
		}
		if described := describe(sent); described.Differs {
			return &described
		}
		break
	}
	return nil
}

func describe(sent records.Sent) api.Sent {
	described := api.Sent{
		At: sent.Began, Differs: differs(sent.ScoreText, sent.Official),
		ContestReply: api.ContestReply{State: sent.State, Official: json.Number(sent.Official), Ticket: sent.Ticket, Reason: sent.Reason},
	}
	if sent.ScoreText != "" {
		described.Score = new(json.Number(sent.ScoreText))
	}
	return described
}

// differs allows for a contest that gives more decimals than the game keeps. It is false unless there are both scores.
func differs(ours, official string) bool {
	own, hasOwn := new(big.Rat).SetString(ours)
	gap, hasOfficial := new(big.Rat).SetString(official)
	if !hasOwn || !hasOfficial {
		return false
	}
	_, decimals, _ := strings.Cut(ours, ".")
	lastPlace, _ := new(big.Rat).SetString("1/1" + strings.Repeat("0", len(decimals)))
	return gap.Abs(gap.Sub(gap, own)).Cmp(lastPlace) >= 0
}
