package coordinator

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// ErrQuery means that a request asks for a sort, a state or a page that cannot be.
var ErrQuery = errors.New("wrong query")

// An OverviewQuery picks the rows of an Overview. The zero one has the first by name.
type OverviewQuery struct {
	// Filter is a part of NAME, in any case, and State a key of states.
	Filter, Game, State string
	// Sort is a key of sorts.
	Sort       string
	Descending bool
	Offset     int
	// Span, unless it is zero, is how far back the timelines go.
	Span time.Duration
}

var states = map[string]func(*standing) bool{
	"active":   func(s *standing) bool { return s.rest == "" },
	"resting":  func(s *standing) bool { return s.rest != "" },
	"unsolved": func(s *standing) bool { return s.score == nil },
	"behind":   (*standing).behind,
	"failing":  func(s *standing) bool { return len(s.failures) > 0 },
}

// An order compares two files. Those that lack its value come last, whichever way it runs.
type order struct {
	compare func(a, b *standing) int
	lacks   func(*standing) bool
}

var sorts = map[string]order{
	"name": {},
	"score": {
		func(a, b *standing) int {
			return cmp.Or(cmp.Compare(a.key.game, b.key.game), cmp.Compare(*a.score, *b.score))
		},
		func(s *standing) bool { return s.score == nil },
	},
	"gap": {
		func(a, b *standing) int { return a.gap.Cmp(b.gap) },
		func(s *standing) bool { return s.gap == nil },
	},
	"improved": {
		func(a, b *standing) int { return a.latest.Judged.Compare(b.latest.Judged) },
		func(s *standing) bool { return s.latest == nil },
	},
	"cpu":   {compare: func(a, b *standing) int { return cmp.Compare(a.work.CPUSeconds, b.work.CPUSeconds) }},
	"state": {compare: func(a, b *standing) int { return cmp.Or(cmp.Compare(a.rest, b.rest), len(a.failures)-len(b.failures)) }},
}

func (q OverviewQuery) check() error {
	if q.Offset < 0 || q.Span < 0 {
		return fmt.Errorf("%w: offset and span may not be negative", ErrQuery)
	}
	return errors.Join(checkChoice("state", q.State, states), checkChoice("sort", q.Sort, sorts))
}

func checkChoice[Value any](what, choice string, choices map[string]Value) error {
	if _, exists := choices[choice]; exists || choice == "" {
		return nil
	}
	return fmt.Errorf("%w: %s is %q, but must be one of %s", ErrQuery, what, choice, strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
}

// arrange filters and sorts standings that are in natural order. Ties keep that order.
func (q OverviewQuery) arrange(standings []*standing) []*standing {
	filter := strings.ToLower(norm.NFC.String(strings.TrimSpace(q.Filter)))
	inState := states[q.State]
	by := sorts[q.Sort]
	var valued, lacking []*standing
	for _, s := range standings {
		switch {
		case q.Game != "" && q.Game != s.key.game, inState != nil && !inState(s), !strings.Contains(strings.ToLower(s.key.name), filter):
		case by.lacks != nil && by.lacks(s):
			lacking = append(lacking, s)
		default:
			valued = append(valued, s)
		}
	}
	switch {
	case by.compare != nil && q.Descending:
		slices.SortStableFunc(valued, func(a, b *standing) int { return by.compare(b, a) })
	case by.compare != nil:
		slices.SortStableFunc(valued, by.compare)
	case q.Descending:
		slices.Reverse(valued)
	}
	return append(valued, lacking...)
}
