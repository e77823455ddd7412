package halite

// A heap is a priority queue, lowest rank first. Each entry packs a rank and an item
// into one word, which is several times faster than package container/heap.
type heap []int64

func (h *heap) push(rank int64, item uint16) {
	entry := rank<<16 | int64(item)
	entries := append(*h, 0)
	i := len(entries) - 1
	for ; i > 0 && entries[(i-1)/2] > entry; i = (i - 1) / 2 {
		entries[i] = entries[(i-1)/2]
	}
	entries[i] = entry
	*h = entries
}

func (h *heap) pop() (rank int64, item uint16) {
	entries := *h
	last := len(entries) - 1
	top := entries[0]
	moved := entries[last]
	i := 0
	// The last entry is not removed until after the loop, so entries[child+1] always
	// exists.
	for child := 1; child < last; child = 2*i + 1 {
		child += int(uint64(entries[child+1]-entries[child]) >> 63)
		if entries[child] >= moved {
			break
		}
		entries[i] = entries[child]
		i = child
	}
	entries[i] = moved
	*h = entries[:last]
	return top >> 16, uint16(top)
}
