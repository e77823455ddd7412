package submissions

import (
	"fmt"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
)

// A candidate is a submission that could be made of a file's kept answers.
type candidate struct {
	answers []records.SentAnswer
	// score is nil if parts are missing that a score needs.
	score *int64
}

// candidateOf takes a kept answer for each of some parts.
func candidateOf(f *bests.File, entries map[string]records.Entry) (c candidate) {
	scores := map[string]int64{}
	for _, p := range f.Parts {
		if e, solved := entries[p.Name]; solved {
			c.answers = append(c.answers, records.SentAnswer{Part: p.Name, Hash: e.Hash, Build: e.Origin.Build})
			scores[p.Name] = e.Score
		}
	}
	c.score = f.Loaded.Combine(scores)
	return c
}

func bestEntries(f *bests.File) map[string]records.Entry {
	entries := map[string]records.Entry{}
	for _, p := range f.Parts {
		if best := p.Best(); best != nil {
			entries[p.Name] = *best
		}
	}
	return entries
}

// hashOf covers the revision, since under other rules the contest may judge the same answers differently.
func hashOf(revision string, answers []records.SentAnswer) string {
	text := []byte(revision)
	for _, a := range answers {
		text = fmt.Appendf(text, " %q %s", a.Part, a.Hash)
	}
	return records.Hash(text)
}

// asKept returns a submission as it scores now. It is not ok unless all its answers are still kept, and valid.
func asKept(f *bests.File, sent records.Sent) (c candidate, ok bool) {
	entries := map[string]records.Entry{}
	for _, a := range sent.Answers {
		part := f.Part(a.Part)
		if part == nil {
			return c, false
		}
		if entries[a.Part], ok = part.Ledger.Find(a.Hash); !ok || !entries[a.Part].Valid() {
			return c, false
		}
	}
	return candidateOf(f, entries), true
}

// isCurrent reports whether a submission still stands under the file's revision. It does after new rules that
// leave its score as it was, such as an edit of the moves. A file of parts does not: they may be joined in another way.
func isCurrent(f *bests.File, sent records.Sent) bool {
	if sent.Revision == f.Revision() {
		return true
	}
	if _, joined := f.Game.(games.Multipart); joined || sent.FileHash != f.Loaded.SHA256() {
		return false
	}
	now, kept := asKept(f, sent)
	return kept && now.score != nil && sent.ScoreText == api.Number(f.Loaded.Info, now.score).String()
}

// refusalOf returns nil unless the contest has refused these answers.
func refusalOf(f *bests.File, record records.Submissions, answers []records.SentAnswer) *records.Refusal {
	hash := hashOf(f.Revision(), answers)
	if i := slices.IndexFunc(record.Refused, func(r records.Refusal) bool { return r.Hash == hash }); i >= 0 {
		return &record.Refused[i]
	}
	return nil
}

// wanted returns the best submission that the contest has not refused. A refusal does not say which
// part is at fault, so the lesser answers are tried in one part at a time.
func wanted(f *bests.File, record records.Submissions) (chosen candidate, found bool) {
	top := bestEntries(f)
	if best := candidateOf(f, top); refusalOf(f, record, best.answers) == nil {
		return best, len(top) > 0
	}
	chosenRank := 0
	for _, p := range f.Parts {
		for rank, e := range p.Ledger.Ranking() {
			entries := maps.Clone(top)
			entries[p.Name] = e
			c := candidateOf(f, entries)
			if refusalOf(f, record, c.answers) != nil {
				continue
			}
			if !found || rank < chosenRank || rank == chosenRank && isBetter(f, c.score, chosen.score) {
				chosen = c
				chosenRank = rank
				found = true
			}
			break
		}
	}
	if !found {
		return lastAccepted(f, record)
	}
	return chosen, found
}

// lastAccepted returns the latest submission that the contest has taken, and whose answers are all still kept.
func lastAccepted(f *bests.File, record records.Submissions) (candidate, bool) {
	for _, sent := range slices.Backward(record.Log) {
		if c, kept := asKept(f, sent); kept && sent.State == api.Accepted && isCurrent(f, sent) && refusalOf(f, record, sent.Answers) == nil {
			return c, true
		}
	}
	return candidate{}, false
}

// isBetter is false unless there are both scores.
func isBetter(f *bests.File, a, b *int64) bool {
	return a != nil && b != nil && f.Loaded.Info.Direction.Better(*a, *b)
}

// counts reports whether the contest took a submission that is still valid here.
func (s *Submissions) counts(f *bests.File, sent records.Sent) bool {
	state := s.registry.State()
	isRevoked := func(a records.SentAnswer) bool {
		return state.IsRevoked(f.Key.Ref(sent.Revision, a.Part), a.Hash, a.Build)
	}
	taken := sent.State == api.Accepted || sent.State == api.Pending
	return taken && isCurrent(f, sent) && !slices.ContainsFunc(sent.Answers, isRevoked)
}

// unsent returns what is to be sent for a file, if anything. It goes by the latest turn alone: a contest may
// count the latest submission, even an invalid one, and a turn that failed may have reached it.
func (s *Submissions) unsent(f *bests.File, record records.Submissions) (candidate, bool) {
	c, found := wanted(f, record)
	last := latest(record)
	if !found || last == nil || record.Again || !s.counts(f, *last) {
		return c, found
	}
	// The contest's answer may be better than any that the ledger still keeps.
	has := hashOf(f.Revision(), last.Answers) == hashOf(f.Revision(), c.answers) || isBetter(f, last.Score, c.score)
	return c, !has
}
