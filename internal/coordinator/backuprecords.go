package coordinator

import (
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/population"
)

// These turn the store's records into a backup's, and back. The two formats are
// apart so that either can change without the other.

func archivedSource(id string, source sourceRecord) backup.Revision {
	options := mapValues(source.Options, func(values []string) []backup.Text {
		return mapEach(values, func(value string) backup.Text { return backup.Text(value) })
	})
	return backup.Revision{ID: id, Rules: source.Rules, Options: options, FileName: source.File.Name}
}

func restoredSource(revision backup.Revision) (sourceRecord, error) {
	data, err := revision.Data()
	options := mapValues(revision.Options, func(values []backup.Text) []string {
		return mapEach(values, func(value backup.Text) string { return string(value) })
	})
	return sourceRecord{File: games.File{Name: revision.FileName, Data: data}, Options: options, Rules: revision.Rules}, err
}

func archivedLedger(l ledger) backup.Ledger {
	list := func(entries []entry) []backup.Entry {
		return append([]backup.Entry{}, mapEach(entries, archivedEntry)...)
	}
	return backup.Ledger{History: list(l.History), RunnersUp: list(l.RunnersUp), Rejects: list(l.Rejects)}
}

func restoredLedger(l backup.Ledger) ledger {
	list := func(entries []backup.Entry) []entry { return append([]entry(nil), mapEach(entries, restoredEntry)...) }
	return ledger{History: list(l.History), RunnersUp: list(l.RunnersUp), Rejects: list(l.Rejects), Unjudged: true}
}

func archivedEntry(e entry) backup.Entry {
	archived := backup.Entry{Hash: e.Hash, Outcome: backup.Text(e.Outcome), Fault: backup.Text(e.Fault), Origin: e.Origin, Judged: e.Judged, Lesser: e.Lesser}
	if e.valid() {
		archived.Score = &e.Score
	}
	return archived
}

func restoredEntry(archived backup.Entry) entry {
	e := entry{Hash: archived.Hash, Outcome: string(archived.Outcome), Fault: string(archived.Fault), Origin: archived.Origin, Judged: archived.Judged, Lesser: archived.Lesser}
	if archived.Score != nil {
		e.Score = *archived.Score
	}
	return e
}

func archivedPopulation(r populationRecord) *backup.Population {
	return &backup.Population{
		Work:   mapValues(r.Work, func(w Work) backup.Work { return backup.Work(w) }),
		Copies: r.Copies, Parents: r.Parents, ParentsMet: r.ParentsMet,
		Members: mapEach(r.Members, func(m population.Member) backup.Member {
			return backup.Member{Trace: m.Trace, Answer: m.Answer, Snapshot: m.Snapshot, Hash: m.Hash, Score: m.Score,
				Done: m.Done, Guide: backup.Float(m.Guide), Niche: m.Niche, Met: m.Met, Origin: m.Origin}
		}),
	}
}

func restoredPopulation(revision string, p *backup.Population) populationRecord {
	return populationRecord{
		Revision: revision,
		Work:     mapValues(p.Work, func(w backup.Work) Work { return Work(w) }),
		Copies:   p.Copies, Parents: p.Parents, ParentsMet: p.ParentsMet,
		Members: mapEach(p.Members, func(m backup.Member) population.Member {
			return population.Member{Trace: m.Trace, Answer: m.Answer, Snapshot: m.Snapshot, Hash: m.Hash, Score: m.Score,
				Done: m.Done, Guide: float64(m.Guide), Niche: m.Niche, Met: m.Met, Origin: m.Origin}
		}),
	}
}
