package lifter

import (
	"iter"
	"slices"
)

const (
	pageSize      = 512
	pagesPerGroup = 32
	groupSize     = pageSize * pagesPerGroup
	// Up to plainCopyLimit bytes, copying everything is faster than finding the pages that
	// differ.
	plainCopyLimit = 4096
)

// A version names one change to one state of a simulator: a move, or a restore.
// Version 0 is the start.
type version uint64

// paged is an array of bytes that is cheap to copy onto a similar array.
//
// A write stamps its page, and its group of pages, with the current version. No two
// changes share a version, so in any two arrays of one simulator, pages with equal
// stamps hold equal bytes. copyFrom skips these pages.
type paged[T ~byte] struct {
	data []T
	// A small array has no stamps.
	pages, groups []version
}

// newPaged wraps data, all at version 0.
func newPaged[T ~byte](data []T) paged[T] {
	p := paged[T]{data: data}
	if len(data) > plainCopyLimit {
		p.groups = make([]version, (len(data)+groupSize-1)/groupSize)
		p.pages = make([]version, len(p.groups)*pagesPerGroup)
	}
	return p
}

func (p *paged[T]) clone() paged[T] {
	return paged[T]{data: slices.Clone(p.data), pages: slices.Clone(p.pages), groups: slices.Clone(p.groups)}
}

func (p *paged[T]) set(index uint, value T, now version) {
	p.data[index] = value
	if p.pages != nil {
		p.pages[index/pageSize] = now
		p.groups[index/groupSize] = now
	}
}

func (p *paged[T]) copyFrom(other *paged[T]) {
	if p.pages == nil {
		copy(p.data, other.data)
		return
	}
	groups := p.groups[:len(other.groups)]
	for group, stamp := range other.groups {
		if groups[group] != stamp {
			groups[group] = stamp
			p.copyGroup(other, group*pagesPerGroup)
		}
	}
}

func (p *paged[T]) copyGroup(other *paged[T], firstPage int) {
	ours := (*[pagesPerGroup]version)(p.pages[firstPage:])
	theirs := (*[pagesPerGroup]version)(other.pages[firstPage:])
	for i := range pagesPerGroup {
		if ours[i] != theirs[i] {
			ours[i] = theirs[i]
			from, to := p.bounds(firstPage + i)
			copy(p.data[from:to], other.data[from:to])
		}
	}
}

func (p *paged[T]) bounds(page int) (from, to int) {
	return page * pageSize, min((page+1)*pageSize, len(p.data))
}

// written yields, in order, index ranges that cover every write since the start.
func (p *paged[T]) written() iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		if p.pages == nil {
			yield(0, len(p.data))
		}
		for page, stamp := range p.pages {
			if stamp != 0 && !yield(p.bounds(page)) {
				return
			}
		}
	}
}
