package submissions

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
)

const (
	maxTimeout = time.Hour
	// killTime is how long a submitter may take to stop a command that has run out of time.
	killTime = time.Second
	// These bound one file's record.
	maxLog      = 32
	maxRefusals = 256
)

// Grant gives out a turn if the file has an unsent answer, and the pace allows it. The turn is stored first, as
// a failure that lasts the whole timeout. So if the submitter dies, the pace holds and the answer is sent again.
func (s *Submissions) Grant(ctx context.Context, key records.FileKey, pace api.Pace, timeout time.Duration) (turn api.Turn, err error) {
	if err := checkPace(pace); err != nil {
		return turn, err
	}
	if timeout <= 0 || timeout > maxTimeout {
		return turn, fmt.Errorf("%w: a turn needs a timeout of at most an hour", api.ErrQuery)
	}
	err = s.change(ctx, key, func(record records.Submissions) error {
		all := s.all()
		now := time.Now()
		if all.closed(pace, now) != "" || now.Before(later(all.nextTurn(pace), nextTurnOf(record, pace))) {
			return nil
		}
		f, c, data, err := s.readUnsent(ctx, key, record)
		if err != nil || f == nil {
			return err
		}
		granted := api.Turn{ID: rand.Text(), Score: api.Number(f.Loaded.Info, c.score), FileName: key.Name + f.Loaded.Info.AnswerEnding, Data: data}
		sent := records.Sent{
			Turn: granted.ID, Revision: f.Revision(), FileHash: f.Loaded.SHA256(), Answers: c.answers, Score: c.score,
			Began: now, Ended: now.Add(timeout + killTime), Open: true, State: api.Unsent,
		}
		if granted.Score != nil {
			sent.ScoreText = granted.Score.String()
		}
		if err := s.put(ctx, key, withTurn(record, sent)); err != nil {
			return err
		}
		turn = granted
		return nil
	})
	return turn, err
}

// readUnsent returns a nil file if nothing is to be sent for it.
func (s *Submissions) readUnsent(ctx context.Context, key records.FileKey, record records.Submissions) (file *bests.File, c candidate, data []byte, err error) {
	err = s.bests.Read(key, func(f *bests.File) (err error) {
		var found bool
		c, found = s.unsent(f, record)
		if !found || f.Record.Removed {
			return nil
		}
		answers := map[string][]byte{}
		for _, a := range c.answers {
			if answers[a.Part], err = s.store.Answer(ctx, f.Part(a.Part).Ref, a.Hash); err != nil {
				return err
			}
		}
		file = f
		data, err = f.Loaded.Join(answers)
		return err
	})
	return file, c, data, err
}

func withTurn(record records.Submissions, sent records.Sent) records.Submissions {
	record.Log = trimmed(append(slices.Clone(record.Log), sent))
	record.Turns++
	record.Failures++
	record.Again = false
	return record
}

// trimmed cuts a log to maxLog, in place. Earlier failures go first, so that an outage does not push out what the contest has said.
func trimmed(log []records.Sent) []records.Sent {
	for len(log) > maxLog {
		drop := max(0, slices.IndexFunc(log[:len(log)-1], func(old records.Sent) bool { return old.State == api.Unsent }))
		log = slices.Delete(log, drop, drop+1)
	}
	return log
}

// Report stores what came of a turn, even one that has run out. Only a pending answer takes a further reply,
// so a report may be repeated.
func (s *Submissions) Report(ctx context.Context, key records.FileKey, turn string, reply api.ContestReply) (described api.Sent, err error) {
	if err := reply.Check(); err != nil {
		return described, err
	}
	err = s.change(ctx, key, func(record records.Submissions) error {
		i := slices.IndexFunc(record.Log, func(sent records.Sent) bool { return sent.Turn == turn })
		if i < 0 {
			return fmt.Errorf("%w: the farm has no turn %.40q for %s", api.ErrQuery, turn, key.Name)
		}
		if sent := record.Log[i]; !sent.Open && (sent.State != api.Pending || reply.State == api.Unsent) {
			described = describe(sent)
			return nil
		}
		record = withReply(record, i, reply)
		described = describe(record.Log[i])
		return s.put(ctx, key, record)
	})
	return described, err
}

func withReply(record records.Submissions, i int, reply api.ContestReply) records.Submissions {
	record.Log = slices.Clone(record.Log)
	sent := &record.Log[i]
	if sent.Open {
		sent.Open = false
		sent.Ended = time.Now()
		if reply.State != api.Unsent && i == len(record.Log)-1 {
			record.Failures = 0
		}
		if last := latest(record); last != sent {
			// It may have reached the contest after a later answer.
			record.Again = true
			last.Ended = later(last.Ended, sent.Ended)
		}
	}
	sent.State = reply.State
	sent.Official = reply.Official.String()
	sent.Reason = reply.Reason
	if reply.Ticket != "" {
		sent.Ticket = reply.Ticket
	}
	if reply.State == api.Refused {
		kept := record.Refused[max(0, len(record.Refused)+1-maxRefusals):]
		record.Refused = append(slices.Clone(kept), records.Refusal{Hash: hashOf(sent.Revision, sent.Answers), Reason: reply.Reason})
	}
	return record
}

// Again makes a file's best unsent, and forgets its refusals. The pace still holds.
func (s *Submissions) Again(ctx context.Context, key records.FileKey) error {
	return s.change(ctx, key, func(record records.Submissions) error {
		if record.Turns == 0 {
			return nil
		}
		record.Again = true
		record.Refused = nil
		return s.put(ctx, key, record)
	})
}
