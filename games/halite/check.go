package halite

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
)

// A seatSet has a bit for each seat.
type seatSet uint8

func (s seatSet) has(seat int) bool { return s>>seat&1 == 1 }

func (r *replay) Check(ctx context.Context) (notes []string, err error) {
	w := r.start.clone()
	ranking := r.startRanking()
	engine := newEngine(r.start.size())
	for seat := range r.names {
		if r.failedStart(seat) {
			w.eject(tag(seat + 1))
			notes = append(notes, fmt.Sprintf("assumed, from its name, that player %d failed during start-up", seat+1))
		}
	}
	for turn := 1; turn < r.Frames(); turn++ {
		if err := ctx.Err(); err != nil {
			return notes, err
		}
		if ranking.over() {
			return notes, fmt.Errorf("turn %d: num_frames is %d in the recording, but the rules end the game at %d", turn, r.Frames(), turn)
		}
		ejected, err := findEjections(engine, w, r.ordersAfter(turn-1), r.frame(turn))
		if err != nil {
			return notes, fmt.Errorf("turn %d: %w", turn, err)
		}
		for seat := range r.names {
			if ejected.has(seat) {
				notes = append(notes, fmt.Sprintf("assumed that %s was ejected on turn %d, as nothing else explains that frame", r.player(seat), turn))
			}
		}
		w = r.frame(turn)
		ranking.add(w.territory())
	}
	if !ranking.over() {
		return notes, fmt.Errorf("turn %d: the recording has ended, but the rules go on, with %d players left and a limit of %d turns",
			r.Frames(), ranking.survivors(), ranking.limit)
	}
	return notes, nil
}

// findEjections returns the smallest set of players whose ejection makes orders lead to
// the recorded frame. If no set does, the error describes the first differing cell of
// the closest attempt.
func findEjections(e *engine, before *world, orders []order, recorded *world) (seatSet, error) {
	for c, o := range orders {
		if o != still && before.sites[c].owner == neutral {
			return 0, fmt.Errorf("the move of %s is %d in the recording, but a neutral cell's is 0", before.describe(c), o)
		}
	}
	var closest *world
	for _, ejected := range ejectionCandidates(before, orders, recorded).subsets() {
		w := before.clone()
		for seat := range w.players {
			if ejected.has(seat) {
				w.eject(tag(seat + 1))
			}
		}
		e.step(w, orders)
		if slices.Equal(w.sites, recorded.sites) {
			return ejected, nil
		}
		if closest == nil || len(differences(w, recorded)) < len(differences(closest, recorded)) {
			closest = w
		}
	}
	c := differences(closest, recorded)[0]
	field := "strength"
	got := recorded.sites[c].strength
	want := closest.sites[c].strength
	if recorded.sites[c].owner != closest.sites[c].owner {
		field = "owner"
		got = recorded.sites[c].owner
		want = closest.sites[c].owner
	}
	return 0, fmt.Errorf("the %s of %s is %d in the recording, but the rules give %d", field, before.describe(c), got, want)
}

// ejectionCandidates returns the players that lose all their cells on this turn without
// moving a piece.
func ejectionCandidates(before *world, orders []order, after *world) (seats seatSet) {
	had := before.territory()
	has := after.territory()
	for seat := range before.players {
		if had[seat+1] > 0 && has[seat+1] == 0 {
			seats |= 1 << seat
		}
	}
	for c, o := range orders {
		if o != still {
			seats &^= 1 << (before.sites[c].owner - 1)
		}
	}
	return seats
}

// subsets returns every subset of s, smallest first.
func (s seatSet) subsets() (all []seatSet) {
	for subset := range s + 1 {
		if subset&^s == 0 {
			all = append(all, subset)
		}
	}
	slices.SortStableFunc(all, func(a, b seatSet) int { return bits.OnesCount8(uint8(a)) - bits.OnesCount8(uint8(b)) })
	return all
}

func differences(a, b *world) (cells []int) {
	for c := range a.sites {
		if a.sites[c] != b.sites[c] {
			cells = append(cells, c)
		}
	}
	return cells
}

func (g *grid) describe(c int) string {
	x, y := g.xy(cell(c))
	return fmt.Sprintf("cell (%d, %d)", x, y)
}
