package records

import (
	"cmp"
	"slices"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
)

// A Ledger lists the judged answers that are kept for one revision of a problem.
// The lesser ones are kept because a change of rules may promote them.
// No method changes a ledger, so copies may be shared.
type Ledger struct {
	// History has the bests in the order found, thinned. The last is the best.
	History []Entry `cbor:"History"`
	// RunnersUp are the next highest, and then the best of each other solver build. The best is first.
	RunnersUp []Entry `cbor:"RunnersUp"`
	// Rejects are the answers that are invalid or revoked, or on which the judge failed. The latest is last.
	Rejects []Entry `cbor:"Rejects"`
	// Unjudged marks a ledger whose scores and order no judge here has confirmed.
	Unjudged bool `cbor:"Unjudged,omitempty"`
}

// Best returns nil if there is no valid answer.
func (l Ledger) Best() *Entry {
	if len(l.History) == 0 {
		return nil
	}
	return &l.History[len(l.History)-1]
}

// Entries lists each kept answer once, with the best first.
func (l Ledger) Entries() []Entry {
	return distinct(slices.Concat(reversed(l.History), l.RunnersUp, l.Rejects))
}

// Find returns the entry of an answer.
func (l Ledger) Find(hash string) (Entry, bool) {
	for _, list := range [][]Entry{l.History, l.RunnersUp, l.Rejects} {
		if i := slices.IndexFunc(list, func(e Entry) bool { return e.Hash == hash }); i >= 0 {
			return list[i], true
		}
	}
	return Entry{}, false
}

// Has reports whether an answer is kept.
func (l Ledger) Has(hash string) bool {
	_, found := l.Find(hash)
	return found
}

// Hashes is the set of the kept answers.
func (l Ledger) Hashes() map[string]bool {
	hashes := map[string]bool{}
	for _, e := range slices.Concat(l.History, l.RunnersUp, l.Rejects) {
		hashes[e.Hash] = true
	}
	return hashes
}

// Rewritten returns the ledger with each entry converted in its place, or dropped if convert says so.
func (l Ledger) Rewritten(convert func(Entry) (converted Entry, keep bool)) Ledger {
	rewrite := func(entries []Entry) (kept []Entry) {
		for _, e := range entries {
			if converted, keep := convert(e); keep {
				kept = append(kept, converted)
			}
		}
		return kept
	}
	return Ledger{History: rewrite(l.History), RunnersUp: rewrite(l.RunnersUp), Rejects: rewrite(l.Rejects), Unjudged: l.Unjudged}
}

// Only returns the ledger with just the entries that pass a test.
func (l Ledger) Only(passes func(Entry) bool) Ledger {
	return l.Rewritten(func(e Entry) (Entry, bool) { return e, passes(e) })
}

// Ranking lists the valid answers, the best first. It goes by their distance from
// the best, because an earlier revision's rules may have had the other direction.
func (l Ledger) Ranking() []Entry {
	ranking := slices.DeleteFunc(l.Entries(), func(e Entry) bool { return !e.Valid() })
	if best := l.Best(); best != nil {
		slices.SortStableFunc(ranking, func(a, b Entry) int {
			return cmp.Compare(api.Distance(a.Score, best.Score), api.Distance(b.Score, best.Score))
		})
	}
	return ranking
}

// With returns the ledger with an entry in its place, if it earns one. It bounds
// the counts of the history and the runners-up, but not the rejects or the bytes.
func (l Ledger) With(e Entry, direction games.Direction, keep configs.Keep) Ledger {
	// The answer may have been revoked with another build, or the judge may have failed on it.
	l.Rejects = slices.DeleteFunc(slices.Clone(l.Rejects), func(reject Entry) bool {
		raises := e.Valid() || e.MayBeBest() && !reject.MayBeBest()
		// A later try of the judge replaces a failure, but never makes it Lesser.
		isRetry := reject.JudgeFailed() && !e.Revoked() && (!e.Lesser || reject.Lesser)
		return reject.Hash == e.Hash && (raises || isRetry)
	})
	best := l.Best()
	switch {
	case l.Has(e.Hash):
	case !e.Valid():
		l.Rejects = append(l.Rejects, e)
	case best == nil:
		l.History = []Entry{e}
	case direction.Better(e.Score, best.Score):
		l.RunnersUp = trimmed(ranked(l.RunnersUp, *best, direction), e, keep)
		l.History = thinned(append(withOnlyFirstOfRun(l.History, e), e), keep.History)
	default:
		l.RunnersUp = trimmed(ranked(l.RunnersUp, e, direction), *best, keep)
	}
	return l
}

// withOnlyFirstOfRun returns a copy of some entries, less all but the first that are from the same run as another.
// So one run's checkpoints take few places.
func withOnlyFirstOfRun(entries []Entry, other Entry) []Entry {
	seen := false
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		same := e.Origin.Build != "" && e.Origin.Seed != 0 && e.Origin == other.Origin
		repeated := same && seen
		seen = seen || same
		return repeated
	})
}

func ranked(ranking []Entry, e Entry, direction games.Direction) []Entry {
	place := slices.IndexFunc(ranking, func(other Entry) bool { return direction.Better(e.Score, other.Score) })
	if place < 0 {
		place = len(ranking)
	}
	return withOnlyFirstOfRun(slices.Insert(slices.Clone(ranking), place, e), e)
}

// trimmed keeps, beyond the highest, the best of each build that would have none
// left if the others were revoked. The farm's own strategies count as one build.
func trimmed(ranking []Entry, best Entry, keep configs.Keep) (kept []Entry) {
	seen := map[string]bool{best.Origin.Build: true}
	for i, e := range ranking {
		if i < keep.RunnersUp || !seen[e.Origin.Build] && len(kept) < keep.RunnersUp+keep.Builds {
			kept = append(kept, e)
		}
		seen[e.Origin.Build] = true
	}
	return kept
}

// thinned drops the entries that leave the smallest gaps in time, so that what
// remains still shows the whole run. The last entry always stays.
func thinned(history []Entry, limit int) []Entry {
	gapWithout := func(i int) time.Duration { return history[i+1].Judged.Sub(history[i-1].Judged) }
	for len(history) > max(1, limit) {
		drop := 0
		for i := 1; i < len(history)-1; i++ {
			if drop == 0 || gapWithout(i) < gapWithout(drop) {
				drop = i
			}
		}
		history = slices.Delete(history, drop, drop+1)
	}
	return history
}

// InOrder returns the ledger with each entry where its score puts it. It drops none.
func (l Ledger) InOrder(direction games.Direction) Ledger {
	valid := slices.Concat(reversed(l.History), l.RunnersUp)
	fits := !slices.ContainsFunc(l.Rejects, Entry.Valid) && !slices.ContainsFunc(valid, func(e Entry) bool { return !e.Valid() })
	fits = fits && slices.IsSortedFunc(reversed(l.History), bestFirst(direction))
	if len(l.RunnersUp) > 0 {
		fits = fits && l.Best() != nil && slices.IsSortedFunc(slices.Concat([]Entry{*l.Best()}, l.RunnersUp), bestFirst(direction))
	}
	if fits {
		return l
	}
	return Arrange(l.Entries(), direction)
}

// Arrange makes a ledger that has room for all of some entries. Of those with the
// best score, the first is the best. The next answers bring it back within keep.*.
func Arrange(entries []Entry, direction games.Direction) (l Ledger) {
	for _, e := range distinct(entries) {
		if e.Valid() {
			l.RunnersUp = append(l.RunnersUp, e)
		} else {
			l.Rejects = append(l.Rejects, e)
		}
	}
	byTime := func(a, b Entry) int { return a.Judged.Compare(b.Judged) }
	slices.SortStableFunc(l.Rejects, byTime)
	if len(l.RunnersUp) == 0 {
		return l
	}
	slices.SortStableFunc(l.RunnersUp, bestFirst(direction))
	best := l.RunnersUp[0]
	l.RunnersUp = l.RunnersUp[1:]
	for _, e := range slices.SortedStableFunc(slices.Values(l.RunnersUp), byTime) {
		led := l.Best() == nil || direction.Better(e.Score, l.Best().Score)
		if led && e.Judged.Before(best.Judged) && direction.Better(best.Score, e.Score) {
			l.History = append(l.History, e)
		}
	}
	l.History = append(l.History, best)
	return l
}

// bestFirst orders valid entries.
func bestFirst(direction games.Direction) func(a, b Entry) int {
	return func(a, b Entry) int {
		switch {
		case direction.Better(a.Score, b.Score):
			return -1
		case direction.Better(b.Score, a.Score):
			return 1
		}
		return 0
	}
}

// distinct keeps the first entry of each answer.
func distinct(entries []Entry) []Entry {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		repeated := seen[e.Hash]
		seen[e.Hash] = true
		return repeated
	})
}

func reversed(entries []Entry) []Entry {
	entries = slices.Clone(entries)
	slices.Reverse(entries)
	return entries
}
