package cephalopods

import "sync"

// A kernel is the inner loops of the count.
type kernel interface {
	// spawn appends the children of some parents, numbered from first. There must
	// be room for moveCount of each.
	spawn(children []child, parents []board, first int) []child
	// absorb adds each parent's counts to its child's. The table must have room.
	absorb(t *table, children []child, parents []counts)
	// settle adds a shard's full boards to the finals, or all its boards if the moves are used up.
	settle(f *finals, s shard, last bool)
}

// portable is the kernel for any processor.
type portable struct {
	*rules
	// turns[s][i] is the image that results from taking image s, and then image i of that.
	turns [symmetries][symmetries]uint32
}

var portableKernel = sync.OnceValue(func() *portable {
	k := &portable{rules: theRules()}
	const lopsided board = 0o21
	images := lopsided.images()
	for s, image := range images {
		for i, twice := range image.images() {
			for images[k.turns[s][i]] != twice {
				k.turns[s][i]++
			}
		}
	}
	return k
})

func (k *portable) spawn(children []child, parents []board, first int) []child {
	for i, parent := range parents {
		for set := k.legal(parent); set != 0; set &= set - 1 {
			least := ^uint32(0)
			for s, image := range k.moves[set.first()].apply(parent).images() {
				least = min(least, uint32(image)<<3|uint32(s))
			}
			children = append(children, child{least, uint32(first + i)})
		}
	}
	return children
}

func (k *portable) absorb(t *table, children []child, parents []counts) {
	for _, c := range children {
		at := t.home(c.board())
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
		for i, turned := range &k.turns[c.least&7] {
			to[i] += from[turned&7]
		}
	}
}

func (*portable) settle(f *finals, s shard, last bool) {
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
