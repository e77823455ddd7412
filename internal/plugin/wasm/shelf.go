package wasm

import (
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
)

// The shelf's bounds. The latest problem stays, whatever its size.
const (
	shelvedProblems = 1024
	shelvedBytes    = 128 << 20
)

// A shelf holds the problems that a child has loaded lately. All but the latest are at rest.
type shelf struct {
	recent *simplelru.LRU[uint64, *guest.Problem]
	bytes  int
	latest *guest.Problem
}

func newShelf() *shelf {
	s := &shelf{}
	// It fails only for a size that is not positive.
	s.recent, _ = simplelru.NewLRU(shelvedProblems, func(_ uint64, p *guest.Problem) { s.bytes -= p.Size() })
	return s
}

func (s *shelf) take(id uint64, load func() (*guest.Problem, error)) (p *guest.Problem, err error) {
	p, shelved := s.recent.Get(id)
	if s.latest != nil && s.latest != p {
		s.latest.Rest()
	}
	if !shelved {
		if p, err = load(); err != nil {
			return nil, err
		}
		s.recent.Add(id, p)
		for s.bytes += p.Size(); s.bytes > shelvedBytes && s.recent.Len() > 1; {
			s.recent.RemoveOldest()
		}
	}
	s.latest = p
	return p, nil
}
