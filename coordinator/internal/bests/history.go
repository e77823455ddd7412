package bests

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
)

// sameProblem returns a part as it is in force, if the next revision has the same file and counts scores alike.
func sameProblem(current, next *File, p *Part) *Part {
	if current == nil || !bytes.Equal(current.Loaded.File.Data, next.Loaded.File.Data) {
		return nil
	}
	if before := current.Part(p.Name); before != nil && before.Info.Direction == p.Info.Direction && before.Info.Decimals == p.Info.Decimals {
		return before
	}
	return nil
}

// movesNoScore reports whether a ledger has valid answers, and the verdicts give each its old score.
func movesNoScore(verdicts []newVerdict, before records.Ledger) bool {
	scored := before.Only(records.Entry.Valid).Hashes()
	moved := func(v newVerdict) bool { return scored[v.Hash] && (!v.Valid() || v.Score != v.old.Score) }
	return len(scored) > 0 && !before.Unjudged && !slices.ContainsFunc(verdicts, moved)
}

// keepHistory gives a ledger's valid answers their old times, and puts its history first, from the earliest.
func keepHistory(verdicts []newVerdict, before records.Ledger) {
	ages := map[string]int{}
	for i, e := range before.History {
		ages[e.Hash] = len(before.History) - i
	}
	slices.SortStableFunc(verdicts, func(a, b newVerdict) int { return cmp.Compare(ages[b.Hash], ages[a.Hash]) })
	for i, v := range verdicts {
		if old, kept := before.Find(v.Hash); kept && old.Valid() {
			verdicts[i].Judged = old.Judged
		}
	}
}
