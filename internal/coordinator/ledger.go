package coordinator

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A ledger lists the judged answers that are kept for one revision of a
// problem. The lesser ones are kept because a change of rules may promote them.
type ledger struct {
	// History has the bests in the order found, thinned. The last is the best.
	History []entry
	// RunnersUp are the next highest, and then the best of each other solver build. The best is first.
	RunnersUp []entry
	// Rejects are the answers that are invalid or revoked, or on which the judge failed. The latest is last.
	Rejects []entry
	// Unjudged marks one from a backup, whose scores no judge here has confirmed.
	Unjudged bool `cbor:",omitempty"`
}

// An entry is the judge's word on one answer.
type entry struct {
	Hash    string
	Score   int64
	Outcome string
	// Fault says why the answer is invalid, and is empty if it is valid.
	Fault  string
	Origin population.Origin
	Judged time.Time
	// Size is the answer's length in bytes. It is 0 if that is not known yet.
	Size int `cbor:",omitempty"`
	// Lesser marks an answer without a score that was not a best, neither a
	// revision's nor a build's, when it was revoked or the judge failed on it.
	Lesser bool `cbor:",omitempty"`
}

func (e entry) valid() bool { return e.Fault == "" }

// judgeFailed reports whether the judge gave no verdict. The answer may well be valid.
func (e entry) judgeFailed() bool { return strings.Contains(e.Fault, errJudge.Error()+": ") }

// mayBeBest reports whether an answer is a best, or could be one after an undo or another try of the judge.
func (e entry) mayBeBest() bool { return !e.Lesser && (e.valid() || e.withdrawn() || e.judgeFailed()) }

func (l ledger) best() *entry {
	if len(l.History) == 0 {
		return nil
	}
	return &l.History[len(l.History)-1]
}

// entries lists all that is kept, with the best first. Some may repeat.
func (l ledger) entries() []entry {
	history := slices.Clone(l.History)
	slices.Reverse(history)
	return slices.Concat(history, l.RunnersUp, l.Rejects)
}

func (l ledger) has(hash string) bool {
	return slices.ContainsFunc(l.entries(), func(e entry) bool { return e.Hash == hash })
}

func (l ledger) hashes() map[string]bool {
	hashes := map[string]bool{}
	for _, e := range l.entries() {
		hashes[e.Hash] = true
	}
	return hashes
}

// only returns the ledger with just the entries that pass a test.
func (l ledger) only(passes func(entry) bool) ledger {
	filter := func(entries []entry) (passed []entry) {
		for _, e := range entries {
			if passes(e) {
				passed = append(passed, e)
			}
		}
		return passed
	}
	return ledger{History: filter(l.History), RunnersUp: filter(l.RunnersUp), Rejects: filter(l.Rejects), Unjudged: l.Unjudged}
}

// mapped returns the ledger with each entry converted in its place.
func (l ledger) mapped(convert func(entry) entry) ledger {
	return ledger{History: mapEach(l.History, convert), RunnersUp: mapEach(l.RunnersUp, convert), Rejects: mapEach(l.Rejects, convert), Unjudged: l.Unjudged}
}

// ranking lists the valid answers, the best first. It goes by their distance from
// the best, because an earlier revision's rules may have had the other direction.
func (l ledger) ranking() []entry {
	ranking := distinct(l.only(entry.valid).entries())
	if best := l.best(); best != nil {
		slices.SortStableFunc(ranking, func(a, b entry) int {
			return cmp.Compare(distance(a.Score, best.Score), distance(b.Score, best.Score))
		})
	}
	return ranking
}

// with returns the ledger with an entry in its place, if it earns one. It leaves
// the count of rejects and the bytes to retention.bounded.
func (l ledger) with(e entry, direction games.Direction, keep configs.Keep) ledger {
	// The answer may have been revoked with another build, or have outlasted the judge.
	l.Rejects = slices.DeleteFunc(slices.Clone(l.Rejects), func(reject entry) bool {
		isVerdict := !e.withdrawn() && !e.judgeFailed()
		return reject.Hash == e.Hash && (e.valid() || e.mayBeBest() && !reject.mayBeBest() || reject.judgeFailed() && isVerdict)
	})
	best := l.best()
	switch {
	case l.has(e.Hash):
	case !e.valid():
		l.Rejects = slices.Concat(l.Rejects, []entry{e})
	case best == nil:
		l.History = []entry{e}
	case direction.Better(e.Score, best.Score):
		l.RunnersUp = trimmed(ranked(l.RunnersUp, *best, direction), e, keep)
		l.History = thinned(slices.Concat(l.History, []entry{e}), keep.History)
	default:
		l.RunnersUp = trimmed(ranked(l.RunnersUp, e, direction), *best, keep)
	}
	return l
}

func ranked(ranking []entry, e entry, direction games.Direction) []entry {
	place := slices.IndexFunc(ranking, func(other entry) bool { return direction.Better(e.Score, other.Score) })
	if place < 0 {
		place = len(ranking)
	}
	return slices.Insert(slices.Clone(ranking), place, e)
}

// trimmed keeps, beyond the highest, the best of each build that would have none
// left if the others were revoked. The farm's own strategies count as one build.
func trimmed(ranking []entry, best entry, keep configs.Keep) (kept []entry) {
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
func thinned(history []entry, limit int) []entry {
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

// distinct keeps the first entry of each answer.
func distinct(entries []entry) []entry {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		repeated := seen[e.Hash]
		seen[e.Hash] = true
		return repeated
	})
}

// bestFirst orders valid entries.
func bestFirst(direction games.Direction) func(a, b entry) int {
	return func(a, b entry) int {
		switch {
		case direction.Better(a.Score, b.Score):
			return -1
		case direction.Better(b.Score, a.Score):
			return 1
		}
		return 0
	}
}

// inOrder reports whether each entry is where a ledger would put it.
func (l ledger) inOrder(direction games.Direction) bool {
	history := slices.Clone(l.History)
	slices.Reverse(history)
	return !slices.ContainsFunc(l.Rejects, entry.valid) &&
		!slices.ContainsFunc(slices.Concat(history, l.RunnersUp), func(e entry) bool { return !e.valid() }) &&
		slices.IsSortedFunc(history, bestFirst(direction)) &&
		(len(l.RunnersUp) == 0 || len(history) > 0 && slices.IsSortedFunc(slices.Concat(history[:1], l.RunnersUp), bestFirst(direction)))
}

// arranged makes a ledger that has room for all of some entries. Of those with
// the best score, the first is the best. The next answers bring it back within keep.*.
func arranged(entries []entry, direction games.Direction) (l ledger) {
	for _, e := range distinct(entries) {
		if e.valid() {
			l.RunnersUp = append(l.RunnersUp, e)
		} else {
			l.Rejects = append(l.Rejects, e)
		}
	}
	byTime := func(a, b entry) int { return a.Judged.Compare(b.Judged) }
	slices.SortStableFunc(l.Rejects, byTime)
	if len(l.RunnersUp) == 0 {
		return l
	}
	slices.SortStableFunc(l.RunnersUp, bestFirst(direction))
	best := l.RunnersUp[0]
	l.RunnersUp = l.RunnersUp[1:]
	for _, e := range slices.SortedStableFunc(slices.Values(l.RunnersUp), byTime) {
		led := l.best() == nil || direction.Better(e.Score, l.best().Score)
		if led && e.Judged.Before(best.Judged) && direction.Better(best.Score, e.Score) {
			l.History = append(l.History, e)
		}
	}
	l.History = append(l.History, best)
	return l
}
