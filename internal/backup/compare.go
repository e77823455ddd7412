package backup

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// Lacks describes the first best of an older archive that this archive neither
// has nor beats. It returns "" if nothing is lost when the older one is deleted.
func (r *Reader) Lacks(older *Reader) (string, error) {
	if older.ID != r.ID && !slices.Contains(r.Restored, older.ID) {
		return "the answers of another farm, " + older.ID, nil
	}
	listings := map[[2]string]Listing{}
	for _, listing := range r.Problems {
		listings[[2]string{listing.Game, listing.Name}] = listing
	}
	for _, oldListing := range older.Problems {
		old, err := older.Problem(oldListing)
		if err != nil {
			return "", err
		}
		var own Problem
		if listing, listed := listings[[2]string{old.Game, old.Name}]; listed {
			if own, err = r.Problem(listing); err != nil {
				return "", err
			}
		}
		for _, revision := range old.Revisions {
			covered, err := own.covers(revision)
			if err != nil {
				return "", err
			}
			if !covered {
				return fmt.Sprintf("the best answer to %s/%s in revision %s", old.Game, old.Name, revision.ID), nil
			}
		}
	}
	return "", nil
}

// covers reports whether a problem has or beats the best of each part of an older archive's revision.
func (p Problem) covers(old Revision) (bool, error) {
	direction := old.Direction
	parts := map[Text]Part{}
	if i := slices.IndexFunc(p.Revisions, func(own Revision) bool { return own.ID == old.ID }); i >= 0 {
		direction = cmp.Or(p.Revisions[i].Direction, direction)
		for _, part := range p.Revisions[i].Parts {
			parts[part.Name] = part
		}
	}
	for _, oldPart := range old.Parts {
		oldValid, err := validEntries(oldPart)
		if err != nil {
			return false, err
		}
		if len(oldValid) == 0 {
			continue
		}
		part, present := parts[oldPart.Name]
		if !present {
			return false, nil
		}
		valid, err := validEntries(part)
		if err != nil {
			return false, err
		}
		best := bestOf(oldValid, direction)
		asGood := func(e Entry) bool {
			return e.Hash == best.Hash || *e.Score == *best.Score || direction != nil && direction.Better(*e.Score, *best.Score)
		}
		if !slices.ContainsFunc(valid, asGood) {
			return false, nil
		}
	}
	return true, nil
}

// validEntries lists the entries that have a score, with the ledger's best first.
func validEntries(part Part) ([]Entry, error) {
	answers, err := part.Read()
	return slices.DeleteFunc(answers.Ledger.Entries(), func(e Entry) bool { return e.Score == nil }), err
}

// bestOf goes by the scores if it can, since a ledger that is not judged yet may be out of order.
func bestOf(valid []Entry, direction *games.Direction) Entry {
	best := valid[0]
	for _, e := range valid {
		if direction != nil && direction.Better(*e.Score, *best.Score) {
			best = e
		}
	}
	return best
}
