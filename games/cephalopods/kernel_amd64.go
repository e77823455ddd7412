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

// avx2 is the kernel in kernel_amd64.s. A register holds a board's eight images, or its
// eight counts, or a byte for each capture. Images have the form of child.canonical.
type avx2 struct {
	// placed has the images of each move's new die, by its pips.
	placed [moveCount][8][symmetries]uint32
	// kept has, for each move and symmetry, a mask of the places that the move does not
	// capture.
	kept    [moveCount][symmetries]uint32
	compose [symmetries][symmetries]uint32
	// taken has up to four places for each capture, and target the place that it fills.
	taken  [4][firstPlain]byte
	target [firstPlain]byte
	// left and right are the shifts that rotate a ring into each image. numbers is 0 to 7.
	left, right, numbers [symmetries]uint32
	capturesAt           [places]uint32
}

var avx2Kernel = sync.OnceValue(func() *avx2 {
	// A byte shuffle gives zero for this index.
	const noPlace = 0x80
	p := portableKernel()
	k := &avx2{compose: p.compose}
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
		k.target[i] = byte(m.place)
		k.taken[0][i] = list[0]
		k.taken[1][i] = list[1]
		k.taken[2][i] = list[2]
		k.taken[3][i] = list[3]
	}
	// The padding move keeps its zero values. It captures the place that it fills, so it is
	// never legal.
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

func (k *avx2) expand(children []child, parents []board, first int) []child {
	room := children[len(children):][:moveCount*len(parents)]
	return children[:len(children)+expandAVX2(k, room, parents, first)]
}

func (k *avx2) merge(t *table, children []child, parents []counts) {
	maxSize := len(t.boards) + len(children)
	size := mergeAVX2(k, t.slots, t.shift, t.boards[:maxSize], t.counts[:maxSize], len(t.boards), children, parents)
	t.boards = t.boards[:size]
	t.counts = t.counts[:size]
}

func (*avx2) addFinals(f *finals, s shard, last bool) {
	var assumeOccupied board
	if last {
		assumeOccupied = lowBits
	}
	addFinalsAVX2(f, s.boards, s.counts, assumeOccupied)
}

//go:noescape
func expandAVX2(k *avx2, room []child, parents []board, first int) (children int)

//go:noescape
func mergeAVX2(k *avx2, slots []uint64, shift uint64, boards []board, sums []counts, size int, children []child, parents []counts) (newSize int)

// addFinalsAVX2 treats the places in assumeOccupied as occupied.
//
//go:noescape
func addFinalsAVX2(f *finals, boards []board, sums []counts, assumeOccupied board)
