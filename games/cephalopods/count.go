package cephalopods

import (
	"context"
	"slices"
	"sync"
)

const (
	answerMask = 1<<30 - 1
	// batch is how many parents spawn children at once; those then stay in the nearest cache.
	batch = 256
	// boardsPerThread is the least work that repays waking a thread, and sending it children.
	boardsPerThread = 8 << 10
)

// A counter plays all games at once, layer by layer. A layer is the boards that
// a number of moves reach, shared out by hash among some lanes.
type counter struct {
	kernel kernel
	lanes  []*lane
	// grain is boardsPerThread, but for tests.
	grain int
}

// A lane is what one thread works on.
type lane struct {
	current shard
	next    table
	finals  finals
	spawned []child
	// outboxes has the children that belong to each lane.
	outboxes [][]child
}

func newCounter(k kernel, threads int) *counter {
	c := &counter{kernel: k, lanes: make([]*lane, threads), grain: boardsPerThread}
	for i := range c.lanes {
		c.lanes[i] = &lane{}
	}
	return c
}

// sum is the contest's answer. A counter gives one.
func (c *counter) sum(ctx context.Context, p puzzle) (uint32, error) {
	c.lanes[0].current = shard{[]board{pack(p.cells)}, []counts{{1}}}
	used, boards := 1, 1
	for moves := 0; moves < p.depth && boards > 0; moves++ {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		used = max(used, min(len(c.lanes), boards/c.grain))
		if used == 1 {
			c.advanceAlone(c.lanes[0])
		} else {
			c.advanceTogether(c.lanes[:used], boards)
		}
		boards = 0
		for _, l := range c.lanes[:used] {
			l.current, l.next.shard = l.next.shard, l.current
			boards += len(l.current.boards)
		}
	}
	var sum uint32
	for _, l := range c.lanes[:used] {
		c.kernel.settle(&l.finals, l.current, true)
		sum += l.finals.sum()
	}
	return sum & answerMask, nil
}

// spawn settles a lane's finished games, and passes on the children of the rest.
func (c *counter) spawn(l *lane, take func([]child)) {
	c.kernel.settle(&l.finals, l.current, false)
	l.spawned = roomFor(l.spawned, batch*moveCount)
	for first := 0; first < len(l.current.boards); first += batch {
		take(c.kernel.spawn(l.spawned, l.current.boards[first:min(first+batch, len(l.current.boards))], first))
	}
}

func (c *counter) absorb(l *lane, children []child, parents []counts) {
	l.next.reserve(len(children))
	c.kernel.absorb(&l.next, children, parents)
}

func (c *counter) advanceAlone(l *lane) {
	l.next.reset(len(l.current.boards))
	c.spawn(l, func(children []child) { c.absorb(l, children, l.current.counts) })
}

func (c *counter) advanceTogether(lanes []*lane, boards int) {
	inParallel(lanes, func(_ int, l *lane) {
		l.outboxes = append(l.outboxes, make([][]child, len(lanes)-len(l.outboxes))...)
		for i := range l.outboxes {
			l.outboxes[i] = l.outboxes[i][:0]
		}
		c.spawn(l, l.post)
	})
	inParallel(lanes, func(i int, l *lane) {
		l.next.reset(boards / len(lanes))
		for _, sender := range lanes {
			for children := range slices.Chunk(sender.outboxes[i], 4*batch) {
				c.absorb(l, children, sender.current.counts)
			}
		}
	})
}

// post sorts children into the outboxes, by a hash that is not the table's.
func (l *lane) post(children []child) {
	outboxes := l.outboxes
	for i := range outboxes {
		outboxes[i] = roomFor(outboxes[i], len(children))
	}
	for _, c := range children {
		outbox := &outboxes[uint64(uint32(c.board())*0x85EBCA6B)*uint64(len(outboxes))>>32]
		*outbox = append(*outbox, c)
	}
}

func inParallel(lanes []*lane, work func(int, *lane)) {
	var others sync.WaitGroup
	for i := 1; i < len(lanes); i++ {
		others.Go(func() { work(i, lanes[i]) })
	}
	work(0, lanes[0])
	others.Wait()
}
