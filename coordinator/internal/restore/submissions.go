package restore

import (
	"encoding/json"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/backup"
)

// archivedSubmissions returns nil if nothing was sent.
func archivedSubmissions(s records.Submissions) *backup.Sent {
	if len(s.Log) == 0 {
		return nil
	}
	return &backup.Sent{
		Turns: s.Turns, Failures: s.Failures, Again: s.Again, Log: convertEach(s.Log, archivedTurn),
		Refused: convertEach(s.Refused, func(r records.Refusal) backup.Refusal {
			return backup.Refusal{Hash: r.Hash, Reason: backup.Text(r.Reason)}
		}),
	}
}

func restoredSubmissions(s *backup.Sent) records.Submissions {
	return records.Submissions{
		Turns: s.Turns, Failures: s.Failures, Again: s.Again, Log: convertEach(s.Log, restoredTurn),
		Refused: convertEach(s.Refused, func(r backup.Refusal) records.Refusal {
			return records.Refusal{Hash: r.Hash, Reason: string(r.Reason)}
		}),
	}
}

func archivedTurn(s records.Sent) backup.Turn {
	return backup.Turn{
		ID: s.Turn, Revision: s.Revision, FileHash: s.FileHash, Score: s.Score, Shown: json.Number(s.ScoreText), Began: s.Began, Ended: s.Ended, Open: s.Open,
		State: string(s.State), Official: json.Number(s.Official), Ticket: s.Ticket, Reason: backup.Text(s.Reason),
		Answers: convertEach(s.Answers, func(a records.SentAnswer) backup.SentAnswer {
			return backup.SentAnswer{Part: backup.Text(a.Part), Hash: a.Hash, Build: a.Build}
		}),
	}
}

func restoredTurn(t backup.Turn) records.Sent {
	return records.Sent{
		Turn: t.ID, Revision: t.Revision, FileHash: t.FileHash, Score: t.Score, ScoreText: t.Shown.String(), Began: t.Began, Ended: t.Ended, Open: t.Open,
		State: api.SubmitState(t.State), Official: t.Official.String(), Ticket: t.Ticket, Reason: string(t.Reason),
		Answers: convertEach(t.Answers, func(a backup.SentAnswer) records.SentAnswer {
			return records.SentAnswer{Part: string(a.Part), Hash: a.Hash, Build: a.Build}
		}),
	}
}
