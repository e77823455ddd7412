package cephalopods

import (
	"context"
	"slices"
	"sync"
)

const (
	answerMask = 1<<30 - 1
	// batchSize is how many parents are expanded at once, so that their children stay in
	// the L1 cache.
	batchSize = 256
	// boardsPerThread is the fewest boards for which another thread saves time.
	boardsPerThread = 8 << 10
)

// A counter plays all games at once, layer by layer. A layer is the boards that a given
// number of moves reach, divided by hash among the workers.
type counter struct {
	kernel  kernel
	workers []*worker
	// minBoardsPerThread is boardsPerThread, except in tests.
	minBoardsPerThread int
}

// A worker is the data of one thread.
type worker struct {
	current  shard
	next     table
	finals   finals
	children []child
	// outboxes has the children that belong to each worker.
	outboxes [][]child
}

func newCounter(k kernel, threads int) *counter {
	c := &counter{kernel: k, workers: make([]*worker, threads), minBoardsPerThread: boardsPerThread}
	for i := range c.workers {
		c.workers[i] = &worker{}
	}
	return c
}

// sum returns the contest's answer. Call it only once on a counter.
func (c *counter) sum(ctx context.Context, p puzzle) (uint32, error) {
	c.workers[0].current = shard{[]board{pack(p.cells)}, []counts{{1}}}
	used := 1
	boards := 1
	for moves := 0; moves < p.depth && boards > 0; moves++ {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		used = max(used, min(len(c.workers), boards/c.minBoardsPerThread))
		if used == 1 {
			c.advanceAlone(c.workers[0])
		} else {
			c.advanceTogether(c.workers[:used], boards)
		}
		boards = 0
		for _, l := range c.workers[:used] {
			l.current, l.next.shard = l.next.shard, l.current
			boards += len(l.current.boards)
		}
	}
	var sum uint32
	for _, l := range c.workers[:used] {
		c.kernel.addFinals(&l.finals, l.current, true)
		sum += l.finals.sum()
	}
	return sum & answerMask, nil
}

// expand adds a worker's finished games to its finals, and passes the children of the
// other boards to take.
func (c *counter) expand(l *worker, take func([]child)) {
	c.kernel.addFinals(&l.finals, l.current, false)
	l.children = growBy(l.children, batchSize*moveCount)
	for first := 0; first < len(l.current.boards); first += batchSize {
		take(c.kernel.expand(l.children, l.current.boards[first:min(first+batchSize, len(l.current.boards))], first))
	}
}

func (c *counter) merge(l *worker, children []child, parents []counts) {
	l.next.reserve(len(children))
	c.kernel.merge(&l.next, children, parents)
}

func (c *counter) advanceAlone(l *worker) {
	l.next.reset(len(l.current.boards))
	c.expand(l, func(children []child) { c.merge(l, children, l.current.counts) })
}

func (c *counter) advanceTogether(workers []*worker, boards int) {
	inParallel(workers, func(_ int, l *worker) {
		l.outboxes = append(l.outboxes, make([][]child, len(workers)-len(l.outboxes))...)
		for i := range l.outboxes {
			l.outboxes[i] = l.outboxes[i][:0]
		}
		c.expand(l, l.distribute)
	})
	inParallel(workers, func(i int, l *worker) {
		l.next.reset(boards / len(workers))
		for _, sender := range workers {
			for children := range slices.Chunk(sender.outboxes[i], 4*batchSize) {
				c.merge(l, children, sender.current.counts)
			}
		}
	})
}

// distribute puts each child in an outbox. Its hash differs from the table's, so that a
// worker's boards use all of its slots.
func (l *worker) distribute(children []child) {
	outboxes := l.outboxes
	for i := range outboxes {
		outboxes[i] = growBy(outboxes[i], len(children))
	}
	for _, c := range children {
		outbox := &outboxes[uint64(uint32(c.board())*0x85EBCA6B)*uint64(len(outboxes))>>32]
		*outbox = append(*outbox, c)
	}
}

func inParallel(workers []*worker, work func(int, *worker)) {
	var others sync.WaitGroup
	for i := 1; i < len(workers); i++ {
		others.Go(func() { work(i, workers[i]) })
	}
	work(0, workers[0])
	others.Wait()
}
