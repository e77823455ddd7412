package problemfile

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/files/bounded"
)

// ErrNoRecording marks the unusable files that no game takes for a recording.
var ErrNoRecording = errors.New("not a recorded match of any known game")

// ErrRecording refuses a recording where a problem or an answer is wanted.
var ErrRecording = errors.New("it is a recorded match, not a problem or an answer; watch it with replay")

// maxRecordingSize bounds one that is unpacked.
const maxRecordingSize = 4 * LargestFile

// A Recording is a loaded file of one match. It is a games.Visible, so that
// whatever shows answers can show it: every input turns to the next frame.
type Recording struct {
	games.Recording
	Info games.Info
	// Name is the file's.
	Name string
}

// Recording reads a file, gzipped or not, of the named game or, if the name is
// empty, of any. Unless ctx ends, its errors are ErrUnusable.
func (c Catalogue) Recording(ctx context.Context, file games.File, game string) (*Recording, error) {
	recording, err := c.readRecording(ctx, file, game)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, Unusable(file.Name, err)
	}
	return recording, nil
}

// IsRecording reports whether any game takes a file, gzipped or not, for a recorded match.
func (c Catalogue) IsRecording(file games.File) bool {
	defer Contain(new(error)) // A game that panics has not recognised it.
	plain, err := gunzip(file)
	return err == nil && slices.ContainsFunc(c, func(game games.Game) bool {
		recorded, ok := game.(games.Recorded)
		return ok && recorded.RecogniseRecording(plain)
	})
}

func (c Catalogue) readRecording(ctx context.Context, file games.File, name string) (_ *Recording, err error) {
	defer Contain(&err)
	plain, err := gunzip(file)
	if err != nil {
		return nil, err
	}
	defer func() { err = withEncoding(err, plain.Data) }()
	var names []string
	for _, game := range c {
		recorded, ok := game.(games.Recorded)
		if !ok {
			continue
		}
		info := game.Info()
		names = append(names, info.Name)
		if name == info.Name || name == "" && recorded.RecogniseRecording(plain) {
			recording, err := recorded.ReadRecording(ctx, plain)
			return &Recording{recording, info, file.Name}, err
		}
	}
	if name != "" {
		return nil, fmt.Errorf("the game %s has no recordings", name)
	}
	if len(names) == 0 {
		return nil, ErrNoRecording
	}
	if cause := Flaw(plain); cause != "" {
		return nil, fmt.Errorf("%w (%s); %s", ErrNoRecording, strings.Join(names, ", "), cause)
	}
	return nil, fmt.Errorf("%w (%s)", ErrNoRecording, strings.Join(names, ", "))
}

func gunzip(file games.File) (games.File, error) {
	if !bytes.HasPrefix(file.Data, []byte{0x1f, 0x8b}) {
		return file, nil
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(file.Data))
	if err == nil {
		file.Data, err = bounded.Read(unpacker, maxRecordingSize)
	}
	switch {
	case errors.Is(err, bounded.ErrTooLarge):
		return file, fmt.Errorf("unpacked, it is larger than the limit of %d MB", maxRecordingSize>>20)
	case err != nil:
		return file, fmt.Errorf("it is gzipped, but damaged or cut short: %w", err)
	}
	file.Name = strings.TrimSuffix(file.Name, ".gz")
	return file, nil
}

// NewScene shows the first frame.
func (r *Recording) NewScene() games.Scene { return &page{recording: r.Recording} }

// Inputs has one for each frame after the first, whatever the answer.
func (r *Recording) Inputs([]byte) ([]games.Input, error) {
	return slices.Repeat([]games.Input{0}, max(0, r.Frames()-1)), nil
}

// A page is a recording, open at one frame.
type page struct {
	recording games.Recording
	index     int
}

func (p *page) Draw(frame *games.Frame) { p.recording.Draw(p.index, frame) }
func (*page) Controls() []games.Control { return nil }
func (*page) Answer() []byte            { return nil }
func (*page) Score() (int64, bool)      { return 0, false }
func (p *page) Clone() games.Scene      { return new(*p) }

func (p *page) Play(games.Input) error {
	if p.index+1 >= p.recording.Frames() {
		return games.Invalid("the recording has ended")
	}
	p.index++
	return nil
}
