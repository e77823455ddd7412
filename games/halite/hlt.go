package halite

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

func (game) RecogniseRecording(file games.File) bool {
	if name := strings.ToLower(file.Name); strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".hlt") {
		return true
	}
	text := bytes.TrimSpace(games.PlainText(file.Data))
	return bytes.HasPrefix(text, []byte("{")) && bytes.Contains(text, []byte(`"productions"`)) && bytes.Contains(text, []byte(`"frames"`))
}

func (game) ReadRecording(ctx context.Context, file games.File) (games.Recording, error) {
	r, err := readReplay(ctx, file.Data)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func readReplay(ctx context.Context, text []byte) (*replay, error) {
	document := jsonfield.Read(text)
	top := document.Object()
	number := func(name string, lowest, highest int64) int { return int(top(name).Whole(lowest, highest)) }
	number("version", replayVersion, replayVersion)
	width := number("width", 1, maxSide)
	height := number("height", 1, maxSide)
	players := number("num_players", minPlayers, maxPlayers)
	frames := number("num_frames", 1, math.MaxInt32)
	names := readNames(top("player_names"), players)
	err := document.Err()
	array := func(name string, shape ...int) (values []uint8) {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			values, err = readArray(name, top(name), shape)
		}
		return values
	}
	production := array("productions", height, width)
	pairs := array("frames", frames, height, width, 2)
	moves := array("moves", frames-1, height, width)
	if err != nil {
		return nil, err
	}

	size := width * height
	r := &replay{names: names, frames: make([]site, len(pairs)/2), orders: make([]order, len(moves))}
	for i := range r.frames {
		r.frames[i] = site{pairs[2*i], pairs[2*i+1]}
		if owner := int(r.frames[i].owner); owner > players {
			return nil, fmt.Errorf("frames[%d][%d][%d]: the owner is %d, but there are only %d players", i/size, i%size/width, i%width, owner, players)
		}
	}
	for i, move := range moves {
		r.orders[i] = order(move)
	}
	r.start = &world{grid: newGrid(width, height), players: players, production: production, sites: r.frames[:size]}
	return r, nil
}

func readNames(f jsonfield.Field, players int) (names []string) {
	for _, name := range f.List(0, math.MaxInt) {
		names = append(names, name.Text())
	}
	if len(names) != players {
		f.Refuse(fmt.Sprintf("must have %d names, not %d", players, len(names)))
	}
	return names
}

// readArray flattens nested lists of bytes, which must have the given lengths.
func readArray(name string, f jsonfield.Field, shape []int) ([]uint8, error) {
	if !f.Present() {
		return nil, fmt.Errorf("%s: is missing", name)
	}
	reader := arrayReader{rest: f.Raw()}
	if err := reader.read(shape); err != nil {
		return nil, fmt.Errorf("%s%s: %w", name, reader.path, err)
	}
	return reader.values, nil
}

// An arrayReader reads nested lists from valid JSON. Unlike package json, it checks the
// lists' lengths and reports where an error is.
type arrayReader struct {
	rest   []byte
	values []uint8
	// path has the indexes of the element with the error.
	path string
}

func (a *arrayReader) read(shape []int) error {
	if len(shape) == 0 {
		return a.readByte()
	}
	if !a.take('[') {
		return fmt.Errorf("must be a list, not %.20q", a.rest)
	}
	count := 0
	for ; !a.take(']'); count++ {
		a.take(',')
		if err := a.read(shape[1:]); err != nil {
			a.path = fmt.Sprintf("[%d]%s", count, a.path)
			return err
		}
	}
	if count != shape[0] {
		return fmt.Errorf("must have %d entries, not %d", shape[0], count)
	}
	return nil
}

func (a *arrayReader) readByte() error {
	a.skipSpace()
	end := 0
	for end < len(a.rest) && a.rest[end] > ' ' && a.rest[end] != ',' && a.rest[end] != ']' {
		end++
	}
	value, err := strconv.ParseUint(string(a.rest[:end]), 10, 8)
	if err != nil {
		return fmt.Errorf("must be a whole number from 0 to 255, not %.20q", a.rest[:end])
	}
	a.values = append(a.values, uint8(value))
	a.rest = a.rest[end:]
	return nil
}

func (a *arrayReader) take(char byte) bool {
	a.skipSpace()
	if len(a.rest) == 0 || a.rest[0] != char {
		return false
	}
	a.rest = a.rest[1:]
	return true
}

func (a *arrayReader) skipSpace() {
	for len(a.rest) > 0 && a.rest[0] <= ' ' {
		a.rest = a.rest[1:]
	}
}
