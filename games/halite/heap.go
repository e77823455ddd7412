package halite

// A heap hands out items, lowest rank first. Each entry is a rank and an item in
// one word, which makes it several times faster than package container/heap.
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
	top, moved, i := entries[0], entries[last], 0
	// The last entry stays in place meanwhile, so every left child has a sibling.
	for child := 1; child < last; child = 2*i + 1 {
		child += int(uint64(entries[child+1]-entries[child]) >> 63)
		if entries[child] >= moved {
			break
		}
		entries[i] = entries[child]
		i = child
	}
	entries[i], *h = moved, entries[:last]
	return top >> 16, uint16(top)
}
