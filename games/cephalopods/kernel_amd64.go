//go:build !purego

package cephalopods

import (
	"sync"

	"golang.org/x/sys/cpu"
)

func fastestKernel() kernel {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		return avx2Kernel()
	}
	return portableKernel()
}

// avx2 is the kernel in kernel_amd64.s. A register holds a board's eight images,
// or its eight counts, or a byte for each capture. Images are in the form of child.least.
type avx2 struct {
	// placed has the images of each move's new die, by its pips.
	placed [moveCount][8][symmetries]uint32
	// kept masks the images of what each move leaves alone.
	kept  [moveCount][symmetries]uint32
	turns [symmetries][symmetries]uint32
	// taken has up to four places for each capture, and target the place that it fills.
	taken  [4][firstPlain]byte
	target [firstPlain]byte
	// left and right are the shifts that turn a ring into each image, and numbers counts those.
	left, right, numbers [symmetries]uint32
	capturesAt           [places]uint32
}

var avx2Kernel = sync.OnceValue(func() *avx2 {
	// A shuffle gives zero for this.
	const noPlace = 0x80
	p := portableKernel()
	k := &avx2{turns: p.turns}
	for i, m := range p.moves {
		taken := m.taken.images()
		unit := (board(1) << (3 * m.place)).images()
		for s := range symmetries {
			k.kept[i][s] = ^uint32(taken[s] << 3)
			for pips := range k.placed[i] {
				k.placed[i][pips][s] = uint32(pips) * uint32(unit[s]<<3)
			}
		}
	}
	for i, m := range p.moves[:captures] {
		list := []byte{noPlace, noPlace}
		for place := range places {
			if m.taken.die(place) != 0 {
				list = append([]byte{byte(place)}, list...)
			}
		}
		k.target[i], k.taken[0][i], k.taken[1][i], k.taken[2][i], k.taken[3][i] = byte(m.place), list[0], list[1], list[2], list[3]
	}
	// The spare move is left to capture the place that it fills, so it is never legal.
	for s := range uint32(symmetries) {
		k.left[s] = 6*(s%4) + 3*(s/4)
		k.right[s] = ringBits - k.left[s]
		k.numbers[s] = s
	}
	for place, set := range p.capturesAt {
		k.capturesAt[place] = uint32(set)
	}
	return k
})

func (k *avx2) spawn(children []child, parents []board, first int) []child {
	room := children[len(children):][:moveCount*len(parents)]
	return children[:len(children)+spawnAVX2(k, room, parents, first)]
}

func (k *avx2) absorb(t *table, children []child, parents []counts) {
	most := len(t.boards) + len(children)
	size := absorbAVX2(k, t.slots, t.shift, t.boards[:most], t.counts[:most], len(t.boards), children, parents)
	t.boards = t.boards[:size]
	t.counts = t.counts[:size]
}

func (*avx2) settle(f *finals, s shard, last bool) {
	var forgiven board
	if last {
		forgiven = lowBits
	}
	settleAVX2(f, s.boards, s.counts, forgiven)
}

//go:noescape
func spawnAVX2(k *avx2, room []child, parents []board, first int) (children int)

//go:noescape
func absorbAVX2(k *avx2, slots []uint64, shift uint64, boards []board, sums []counts, size int, children []child, parents []counts) (newSize int)

// settleAVX2 takes the places in forgiven for occupied.
//
//go:noescape
func settleAVX2(f *finals, boards []board, sums []counts, forgiven board)
