package population

import (
	"cmp"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A Population is the members of one problem. Merge returns a new one, so a
// Population can be read or saved while the next is being made.
type Population []Member

// Limits bound a set of members. One member always fits, whatever its size.
type Limits struct {
	Members int
	Bytes   int
}

// Merge returns the population with the newcomers in it, less those members
// for which there is no room.
//
// Places go in turn to the best scores, to the best score of each niche, and,
// twice, to the best guide of each niche. So a crowd of high scores with no
// future cannot push out the states that may still do better.
func (p Population) Merge(newcomers []Member, direction games.Direction, limits Limits) Population {
	byScore := func(a, b *Member) int { return compareScores(direction, a, b) }
	byGuide := func(a, b *Member) int { return cmp.Compare(b.Guide, a.Guide) }

	// Newcomers go first and so win ties, which lets the search move among members with equal scores.
	all := distinct(byScore, newcomers, p)
	scored := ranked(all, byScore, func(m *Member) bool { return m.Score != nil })
	open := interleaveNiches(ranked(all, byGuide, func(m *Member) bool { return !m.Done }))
	return takeInTurn(limits, &scored, &open, new(interleaveNiches(scored)), &open)
}

// distinct keeps one member for each state: the best, then the shortest.
func distinct(byScore func(a, b *Member) int, groups ...[]Member) []*Member {
	var members []*Member
	places := map[uint64]int{}
	for _, group := range groups {
		for i := range group {
			member := &group[i]
			place, seen := places[member.Hash]
			if !seen {
				places[member.Hash] = len(members)
				members = append(members, member)
				continue
			}
			holder := members[place]
			order := cmp.Or(
				byScore(member, holder),
				cmp.Compare(holder.Guide, member.Guide),
				cmp.Compare(member.Trace.Len(), holder.Trace.Len()),
			)
			if order < 0 {
				members[place] = member
			}
		}
	}
	return members
}

func ranked(members []*Member, order func(a, b *Member) int, include func(*Member) bool) []*Member {
	ranking := slices.DeleteFunc(slices.Clone(members), func(m *Member) bool { return !include(m) })
	slices.SortStableFunc(ranking, order)
	return ranking
}

// interleaveNiches reorders a ranking so that the first of every niche comes before the second
// of any, and so on.
func interleaveNiches(ranking []*Member) []*Member {
	var rounds [][]*Member
	seen := map[uint64]int{}
	for _, member := range ranking {
		round := seen[member.Niche]
		seen[member.Niche]++
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], member)
	}
	return slices.Concat(rounds...)
}

// takeInTurn takes the next new member of each ranking, round and round, until
// a limit is reached or the rankings are used up.
func takeInTurn(limits Limits, rankings ...*[]*Member) Population {
	var kept Population
	taken := map[*Member]bool{}
	size := 0
	for before := -1; len(kept) > before; {
		before = len(kept)
		for _, ranking := range rankings {
			next := slices.IndexFunc(*ranking, func(m *Member) bool { return !taken[m] })
			if next < 0 {
				*ranking = nil
				continue
			}
			member := (*ranking)[next]
			*ranking = (*ranking)[next+1:]
			size += member.Size()
			if len(kept) > 0 && (len(kept) >= limits.Members || size > limits.Bytes) {
				return kept
			}
			taken[member] = true
			kept = append(kept, *member)
		}
	}
	return kept
}
