package restore

import (
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/population"
)

// These turn the store's records into a backup's, and back. The two formats are
// apart so that either can change without the other.

func archivedSource(id string, source records.Source) backup.Revision {
	options := convertValues(source.Options, func(values []string) []backup.Text {
		return convertEach(values, func(value string) backup.Text { return backup.Text(value) })
	})
	return backup.Revision{ID: id, Rules: source.Rules, Options: options, FileName: source.File.Name}
}

func restoredSource(revision backup.Revision) (records.Source, error) {
	data, err := revision.Data()
	options := convertValues(revision.Options, func(values []backup.Text) []string {
		return convertEach(values, func(value backup.Text) string { return string(value) })
	})
	return records.Source{File: games.File{Name: revision.FileName, Data: data}, Options: options, Rules: revision.Rules}, err
}

func archivedLedger(l records.Ledger) backup.Ledger {
	list := func(entries []records.Entry) []backup.Entry {
		return append([]backup.Entry{}, convertEach(entries, archivedEntry)...)
	}
	return backup.Ledger{History: list(l.History), RunnersUp: list(l.RunnersUp), Rejects: list(l.Rejects)}
}

func restoredLedger(l backup.Ledger) records.Ledger {
	list := func(entries []backup.Entry) []records.Entry {
		return append([]records.Entry(nil), convertEach(entries, restoredEntry)...)
	}
	return records.Ledger{History: list(l.History), RunnersUp: list(l.RunnersUp), Rejects: list(l.Rejects), Unjudged: true}
}

func archivedEntry(e records.Entry) backup.Entry {
	archived := backup.Entry{Hash: e.Hash, Outcome: backup.Text(e.Outcome), Fault: backup.Text(e.Fault), Origin: e.Origin, Judged: e.Judged, Lesser: e.Lesser}
	if e.Valid() {
		archived.Score = &e.Score
	}
	return archived
}

func restoredEntry(archived backup.Entry) records.Entry {
	e := records.Entry{
		Hash: archived.Hash, Outcome: string(archived.Outcome), Fault: string(archived.Fault),
		Origin: archived.Origin, Judged: archived.Judged, Lesser: archived.Lesser,
	}
	if archived.Score != nil {
		e.Score = *archived.Score
	}
	return e
}

func archivedPopulation(p records.Population) *backup.Population {
	return &backup.Population{
		Work:   convertValues(p.Work, func(w api.Work) backup.Work { return backup.Work(w) }),
		Copies: p.Copies, Parents: p.Parents, ParentsMet: p.ParentsMet,
		Members: convertEach(p.Members, func(m population.Member) backup.Member {
			return backup.Member{Trace: m.Trace, Answer: m.Answer, Snapshot: m.Snapshot, Hash: m.Hash, Score: m.Score,
				Done: m.Done, Guide: backup.Float(m.Guide), Niche: m.Niche, Met: m.Met, Origin: m.Origin}
		}),
	}
}

func restoredPopulation(revision string, p *backup.Population) records.Population {
	return records.Population{
		Revision: revision,
		Work:     convertValues(p.Work, func(w backup.Work) api.Work { return api.Work(w) }),
		Copies:   p.Copies, Parents: p.Parents, ParentsMet: p.ParentsMet,
		Members: convertEach(p.Members, func(m backup.Member) population.Member {
			return population.Member{Trace: m.Trace, Answer: m.Answer, Snapshot: m.Snapshot, Hash: m.Hash, Score: m.Score,
				Done: m.Done, Guide: float64(m.Guide), Niche: m.Niche, Met: m.Met, Origin: m.Origin}
		}),
	}
}

// convertEach and convertValues keep nil as nil.

func convertEach[From, To any](all []From, convert func(From) To) []To {
	if all == nil {
		return nil
	}
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}

func convertValues[From, To any](all map[string]From, convert func(From) To) map[string]To {
	if all == nil {
		return nil
	}
	converted := make(map[string]To, len(all))
	for key, one := range all {
		converted[key] = convert(one)
	}
	return converted
}
