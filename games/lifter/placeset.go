package lifter

import "math/bits"

// A placeSet is a set of places that is as cheap to copy as the grid, and can be
// emptied without a full scan.
//
// The set is a tree of bytes in one array, laid out like a heap with eight children for
// each node. A bit of a leaf stands for a place. A bit of any other node stands for a
// child that is not zero.
type placeSet struct {
	nodes     paged[byte]
	firstLeaf uint
}

// newPlaceSet returns an empty set for the places below limit.
func newPlaceSet(limit int) placeSet {
	leaves := uint(limit+7) / 8
	var firstLeaf uint
	for levelSize := uint(1); levelSize < leaves; levelSize *= 8 {
		firstLeaf += levelSize
	}
	return placeSet{nodes: newPaged(make([]byte, firstLeaf+leaves)), firstLeaf: firstLeaf}
}

func (s *placeSet) add(at place, now version) {
	node := s.firstLeaf + uint(at)/8
	bit := uint(at) % 8
	for {
		before := s.nodes.data[node]
		s.nodes.set(node, before|1<<bit, now)
		if before != 0 || node == 0 {
			return
		}
		bit = (node - 1) % 8
		node = (node - 1) / 8
	}
}

// drain moves the places to the end of buffer.
func (s *placeSet) drain(buffer []place, now version) []place {
	if s.nodes.data[0] == 0 {
		return buffer
	}
	return s.drainNode(0, buffer, now)
}

func (s *placeSet) drainNode(node uint, buffer []place, now version) []place {
	for rest := s.nodes.data[node]; rest != 0; rest &= rest - 1 {
		bit := uint(bits.TrailingZeros8(rest))
		if node >= s.firstLeaf {
			buffer = append(buffer, place((node-s.firstLeaf)*8+bit))
		} else {
			buffer = s.drainNode(node*8+1+bit, buffer, now)
		}
	}
	s.nodes.set(node, 0, now)
	return buffer
}
