package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/internal/api"
)

var states = map[string]func(*problem) bool{
	"active":   func(p *problem) bool { return !p.Resting },
	"resting":  func(p *problem) bool { return p.Resting },
	"unsolved": func(p *problem) bool { return p.Score == nil },
	"behind":   (*problem).isBehind,
	"failing":  func(p *problem) bool { return len(p.Failures) > 0 },
}

// An order compares two problems. Those that lack its value come last, whichever way it runs.
type order struct {
	compare func(a, b *problem) int
	lacks   func(*problem) bool
}

var sorts = map[string]order{
	"name": {},
	"score": {
		compare: func(a, b *problem) int {
			return cmp.Or(cmp.Compare(a.Game, b.Game), cmp.Compare(*a.file.Score, *b.file.Score))
		},
		lacks: func(p *problem) bool { return p.Score == nil },
	},
	"gap": {
		compare: func(a, b *problem) int { return a.gap.Cmp(b.gap) },
		lacks:   func(p *problem) bool { return p.gap == nil },
	},
	"to_gain": {
		compare: func(a, b *problem) int { return cmp.Compare(*a.ToGain, *b.ToGain) },
		lacks:   func(p *problem) bool { return p.ToGain == nil },
	},
	"improved": {
		compare: func(a, b *problem) int { return a.Improved.Compare(b.Improved) },
		lacks:   func(p *problem) bool { return p.Solved == 0 },
	},
	"cpu":   {compare: func(a, b *problem) int { return cmp.Compare(a.CPUSeconds, b.CPUSeconds) }},
	"state": {compare: func(a, b *problem) int { return cmp.Or(cmp.Compare(a.Rest, b.Rest), len(a.Failures)-len(b.Failures)) }},
}

func checkQuery(q api.OverviewQuery) error {
	if q.Offset < 0 || q.Span < 0 {
		return fmt.Errorf("%w: offset and span may not be negative", api.ErrQuery)
	}
	return errors.Join(checkChoice("state", q.State, states), checkChoice("sort", q.Sort, sorts))
}

func checkChoice[Value any](what, choice string, choices map[string]Value) error {
	if _, exists := choices[choice]; exists || choice == "" {
		return nil
	}
	return fmt.Errorf("%w: %s is %q, but must be one of %s", api.ErrQuery, what, choice, strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
}

// arrange filters and sorts problems that are in natural order. Ties keep that order.
func arrange(q api.OverviewQuery, problems []*problem) []*problem {
	filter := strings.ToLower(norm.NFC.String(strings.TrimSpace(q.Filter)))
	inState := states[q.State]
	by := sorts[q.Sort]
	var valued, lacking []*problem
	for _, p := range problems {
		switch {
		case q.Game != "" && q.Game != p.Game, inState != nil && !inState(p), !strings.Contains(strings.ToLower(p.Name), filter):
		case by.lacks != nil && by.lacks(p):
			lacking = append(lacking, p)
		default:
			valued = append(valued, p)
		}
	}
	switch {
	case by.compare != nil && q.Descending:
		slices.SortStableFunc(valued, func(a, b *problem) int { return by.compare(b, a) })
	case by.compare != nil:
		slices.SortStableFunc(valued, by.compare)
	case q.Descending:
		slices.Reverse(valued)
	}
	return append(valued, lacking...)
}
