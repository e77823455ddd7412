package cephalopods

import "sync"

// A kernel is the inner loops of the count.
type kernel interface {
	// expand appends the children of parents, which are numbered from first. children must
	// have capacity for moveCount more for each parent.
	expand(children []child, parents []board, first int) []child
	// merge adds each parent's counts to the counts of its child in t, which must have
	// room.
	merge(t *table, children []child, parents []counts)
	// addFinals adds a shard's full boards to f. If last is true, no moves remain, and it
	// adds all boards.
	addFinals(f *finals, s shard, last bool)
}

// portable is the kernel for any processor.
type portable struct {
	*rules
	// compose[s][i] is the symmetry that equals symmetry s followed by symmetry i.
	compose [symmetries][symmetries]uint32
}

var portableKernel = sync.OnceValue(func() *portable {
	k := &portable{rules: sharedRules()}
	const asymmetric board = 0o21
	images := asymmetric.images()
	for s, image := range images {
		for i, twice := range image.images() {
			for images[k.compose[s][i]] != twice {
				k.compose[s][i]++
			}
		}
	}
	return k
})

func (k *portable) expand(children []child, parents []board, first int) []child {
	for i, parent := range parents {
		for set := k.legal(parent); set != 0; set &= set - 1 {
			canonical := ^uint32(0)
			for s, image := range k.moves[set.first()].apply(parent).images() {
				canonical = min(canonical, uint32(image)<<3|uint32(s))
			}
			children = append(children, child{canonical, uint32(first + i)})
		}
	}
	return children
}

func (k *portable) merge(t *table, children []child, parents []counts) {
	for _, c := range children {
		at := t.firstSlot(c.board())
		for t.slots[at] != 0 && board(t.slots[at]>>32) != c.board() {
			at = (at + 1) & (len(t.slots) - 1)
		}
		if t.slots[at] == 0 {
			t.slots[at] = uint64(c.board())<<32 | uint64(len(t.boards))
			t.boards = append(t.boards, c.board())
			t.counts = append(t.counts, counts{})
		}
		to := &t.counts[uint32(t.slots[at])]
		from := &parents[c.parent]
		for i, turned := range &k.compose[c.canonical&7] {
			to[i] += from[turned&7]
		}
	}
}

func (*portable) addFinals(f *finals, s shard, last bool) {
	for i, b := range s.boards {
		if !last && !b.full() {
			continue
		}
		for place := range f {
			for image, count := range &s.counts[i] {
				f[place][b.die(place)][image] += count
			}
		}
	}
}
