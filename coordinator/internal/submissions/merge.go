package submissions

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
)

// Record is what was sent for a file. The caller must not change it.
func (s *Submissions) Record(key records.FileKey) records.Submissions { return s.all()[key.String()] }

// Merge adds the turns and replies of a backup's record that the farm lacks.
func (s *Submissions) Merge(ctx context.Context, key records.FileKey, archived records.Submissions) (gained bool, err error) {
	for _, sent := range archived.Log {
		if err := describe(sent).Check(); err != nil {
			return false, err
		}
	}
	err = s.change(ctx, key, func(own records.Submissions) error {
		next := merged(own, archived)
		same := func(a, b records.Sent) bool { return a.Turn == b.Turn && progress(a) == progress(b) }
		if next.Turns == own.Turns && slices.EqualFunc(next.Log, own.Log, same) {
			return nil
		}
		gained = true
		return s.put(ctx, key, next)
	})
	return gained, err
}

func merged(own, archived records.Submissions) records.Submissions {
	if len(own.Log) == 0 {
		return archived
	}
	next := own
	next.Log = slices.Clone(own.Log)
	for _, sent := range archived.Log {
		switch i := slices.IndexFunc(next.Log, func(other records.Sent) bool { return other.Turn == sent.Turn }); {
		case i < 0:
			next.Log = append(next.Log, sent)
		case progress(sent) > progress(next.Log[i]):
			next.Log[i] = sent
		}
	}
	if len(next.Log) > len(own.Log) {
		slices.SortStableFunc(next.Log, func(a, b records.Sent) int { return a.Began.Compare(b.Began) })
	}
	// The two counts may share turns that neither log still has, so they cannot be added.
	next.Turns = max(own.Turns+turnsAfter(own, archived), archived.Turns+turnsAfter(archived, own), len(next.Log))
	next.Log = trimmed(next.Log)
	if last, before := *latest(next), *latest(own); last.Turn != before.Turn || progress(last) > progress(before) {
		next.Failures = archived.Failures
		next.Again = archived.Again
	}
	lacking := slices.DeleteFunc(slices.Clone(archived.Refused), func(r records.Refusal) bool { return slices.Contains(own.Refused, r) })
	next.Refused = slices.Concat(lacking, own.Refused)
	next.Refused = next.Refused[max(0, len(next.Refused)-maxRefusals):]
	return next
}

// turnsAfter counts the logged turns of other that began after the last one of a record.
func turnsAfter(record, other records.Submissions) (count int) {
	for _, sent := range other.Log {
		if last := latest(record); last != nil && sent.Began.After(last.Began) {
			count++
		}
	}
	return count
}

// progress rises as more becomes known of a turn.
func progress(sent records.Sent) int {
	switch {
	case sent.Open:
		return 0
	case sent.State == api.Pending:
		return 1
	}
	return 2
}
