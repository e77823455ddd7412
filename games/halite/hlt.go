package halite

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

func (game) RecogniseRecording(file games.File) bool {
	if name := strings.ToLower(file.Name); strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".hlt") {
		return true
	}
	text := bytes.TrimSpace(games.PlainText(file.Data))
	return bytes.HasPrefix(text, []byte("{")) && bytes.Contains(text, []byte(`"productions"`)) && bytes.Contains(text, []byte(`"frames"`))
}

func (game) ReadRecording(ctx context.Context, file games.File) (games.Recording, error) {
	r, err := readReplay(ctx, games.PlainText(file.Data))
	if err != nil {
		return nil, err
	}
	return r, nil
}

func readReplay(ctx context.Context, text []byte) (*replay, error) {
	var file hltFile
	if err := json.Unmarshal(text, &file.fields); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("not JSON at byte %d: %w", syntax.Offset, err)
		}
		return nil, errors.New("a replay must be a JSON object")
	}
	file.number("version", replayVersion, replayVersion)
	width, height := file.number("width", 1, maxSide), file.number("height", 1, maxSide)
	players, frames := file.number("num_players", fewestPlayers, mostPlayers), file.number("num_frames", 1, math.MaxInt32)
	names := file.names(players)
	production := file.array(ctx, "productions", height, width)
	pairs := file.array(ctx, "frames", frames, height, width, 2)
	moves := file.array(ctx, "moves", frames-1, height, width)
	if file.err != nil {
		return nil, file.err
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

// An hltFile hands out a replay's fields until its first error.
type hltFile struct {
	fields map[string]json.RawMessage
	err    error
}

func (f *hltFile) field(name string) (text []byte, ok bool) {
	if f.err == nil && f.fields[name] == nil {
		f.err = fmt.Errorf("%s is missing", name)
	}
	return f.fields[name], f.err == nil
}

func (f *hltFile) number(name string, least, most int) int {
	text, ok := f.field(name)
	value, err := strconv.Atoi(string(text))
	switch {
	case !ok, err == nil && least <= value && value <= most:
	case least == most:
		f.err = fmt.Errorf("%s must be %d, not %.20q", name, least, text)
	default:
		f.err = fmt.Errorf("%s must be a whole number from %d to %d, not %.20q", name, least, most, text)
	}
	return value
}

func (f *hltFile) names(players int) (names []string) {
	if text, ok := f.field("player_names"); ok && (json.Unmarshal(text, &names) != nil || len(names) != players) {
		f.err = fmt.Errorf("player_names must be a list of %d strings", players)
	}
	return names
}

// array flattens nested lists of bytes, which must have the given lengths.
func (f *hltFile) array(ctx context.Context, name string, shape ...int) []uint8 {
	text, ok := f.field(name)
	if !ok {
		return nil
	}
	reader := arrayReader{rest: text}
	if err := reader.read(shape); err != nil {
		f.err = fmt.Errorf("%s%s: %w", name, reader.path, err)
	} else {
		f.err = ctx.Err()
	}
	return reader.values
}

// An arrayReader takes valid JSON. Unlike package json, it checks lengths and says where a fault is.
type arrayReader struct {
	rest   []byte
	values []uint8
	// path has the indices of the fault.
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
	a.values, a.rest = append(a.values, uint8(value)), a.rest[end:]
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
