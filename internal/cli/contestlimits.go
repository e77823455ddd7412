package cli

import (
	"context"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
)

// withinMemory sets the garbage collector's limit, and returns settings that fit within that limit.
func withinMemory(task games.Task) (settings []configs.Setting) {
	if task.Megabytes == 0 {
		return nil
	}
	own := heapMegabytes(task.Megabytes)
	debug.SetMemoryLimit(int64(own) << 20)
	set := func(key string, value int) {
		settings = append(settings, configs.Setting{Key: key, Value: strconv.Itoa(value), Flag: "the memory limit"})
	}
	set("job.megabytes", min(max(1, own/4/threadsOrCores(task.Threads)), 1024))
	set("population.megabytes", min(max(1, own/128), 16))
	set("keep.history", 1)
	set("keep.runners_up", 0)
	return settings
}

// heapMegabytes is the part of a memory limit that the Go heap may use.
func heapMegabytes(limit int) int {
	const (
		// The program's own pages and the store's mapped file are outside Go's count.
		program = 40
		// With less, the collector would run all the time, and no answer be found.
		minimum = 20
	)
	return max(minimum, (limit-program)*3/4)
}

// withinTime returns a context that ends when the answers must be handed over,
// and when the search is to end, so that its last answers are judged in time.
func withinTime(ctx context.Context, began time.Time, limit time.Duration) (_ context.Context, _ context.CancelFunc, searchEnd time.Time) {
	toWrite := min(limit/5, 300*time.Millisecond+limit/100)
	toJudge := min(limit/5, 300*time.Millisecond+limit/50)
	ctx, cancel := context.WithDeadline(ctx, began.Add(limit-min(toWrite, 2*time.Second)))
	deadline, _ := ctx.Deadline()
	return ctx, cancel, deadline.Add(-min(toJudge, 2*time.Second))
}
