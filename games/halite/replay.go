package halite

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// replayVersion is that of the official engine's last format.
const replayVersion = 11

// A replay is the content of a .hlt file.
type replay struct {
	// start is the first frame.
	start *world
	names []string
	// frames has a site for each cell of each frame, and orders an order for each cell of each turn.
	frames []site
	orders []order
}

func newReplay(start *world) replay {
	return replay{start: start.clone(), names: make([]string, start.players), frames: slices.Clone(start.sites)}
}

// add records a turn's orders and the resulting map.
func (r *replay) add(orders []order, after *world) {
	r.orders = append(r.orders, orders...)
	r.frames = append(r.frames, after.sites...)
}

func (r *replay) Frames() int { return len(r.frames) / r.start.size() }

// frame returns the world at a frame. The world shares its sites with the replay.
func (r *replay) frame(index int) *world {
	w := *r.start
	w.sites = r.frames[index*w.size():][:w.size()]
	w.turn = index
	return &w
}

// ordersAfter returns the orders that lead from a frame to the next.
func (r *replay) ordersAfter(index int) []order {
	return r.orders[index*r.start.size():][:r.start.size()]
}

// failedStartName is the official engine's name for a player that failed during
// start-up. A replay has no other record of that failure.
func failedStartName(seat int) string { return fmt.Sprintf("Bot #%d; timed out during Init", seat+1) }

func (r *replay) failedStart(seat int) bool { return r.names[seat] == failedStartName(seat) }

func (r *replay) startRanking() *ranking {
	ranking := newRanking(r.start)
	for seat := range r.names {
		if r.failedStart(seat) {
			ranking.markFailedStart(seat)
		}
	}
	return ranking
}

func (r *replay) ranking() *ranking {
	ranking := r.startRanking()
	for index := 1; index < r.Frames(); index++ {
		ranking.add(r.frame(index).territory())
	}
	return ranking
}

func (r *replay) write(to io.Writer) error {
	names, err := json.Marshal(r.names)
	if err != nil {
		return err
	}
	w := r.start
	out := bufio.NewWriter(to)
	fmt.Fprintf(out, `{"version":%d,"width":%d,"height":%d,"num_players":%d,"num_frames":%d,"player_names":%s`,
		replayVersion, w.width, w.height, w.players, r.Frames(), names)
	field := func(name string, shape []int, number func(index int) uint8) {
		fmt.Fprintf(out, ",%q:", name)
		writeArray(out, shape, 0, number)
	}
	field("productions", []int{w.height, w.width}, func(i int) uint8 { return w.production[i] })
	field("frames", []int{r.Frames(), w.height, w.width, 2}, func(i int) uint8 {
		return [2]uint8{r.frames[i/2].owner, r.frames[i/2].strength}[i%2]
	})
	field("moves", []int{r.Frames() - 1, w.height, w.width}, func(i int) uint8 { return uint8(r.orders[i]) })
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// writeArray writes nested lists of numbers. out.Flush reports any write error.
func writeArray(out *bufio.Writer, shape []int, index int, number func(index int) uint8) {
	if len(shape) == 0 {
		_, _ = out.Write(strconv.AppendUint(out.AvailableBuffer(), uint64(number(index)), 10))
		return
	}
	_ = out.WriteByte('[')
	for i := range shape[0] {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		writeArray(out, shape[1:], index*shape[0]+i, number)
	}
	_ = out.WriteByte(']')
}
