package problemfile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"sync"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/process/overflow"
)

// Loaded is a problem file that its game has read. It lets callers treat every file as a list
// of parts, whether or not its game is games.Multipart.
type Loaded struct {
	Info     games.Info
	File     games.File
	Options  games.Options
	Parts    []Part
	Warnings []string
	// LoadID differs for each call of Load. It names what may change with no new revision, such as the pictures.
	LoadID string
	// SHA256 returns the hash of the file's bytes.
	SHA256 func() string

	format games.Multipart
}

// A Part is one problem of a file.
type Part struct {
	Name    string
	Problem games.Problem
	// FullName and Version name the problem in the report of a stack overflow.
	FullName, Version string
}

// Replaying is the action of Guard for reading an answer as moves.
const Replaying = "replaying an answer to"

// Guard runs some of the game's code on this part, as overflow.Guard does.
func (p Part) Guard(action, detail string, work func() error) error {
	return overflow.Guard(overflow.Task{Action: action, Problem: p.FullName, Version: p.Version, Detail: detail}, work)
}

// Load reads all parts of a file. Unless ctx ends, its errors are ErrUnusable.
func Load(ctx context.Context, game games.Game, file games.File, options games.Options) (*Loaded, error) {
	if err := CheckSize(file.Name, int64(len(file.Data))); err != nil {
		return nil, err
	}
	loaded := &Loaded{Info: game.Info(), File: file, Options: options, LoadID: rand.Text(), format: singlePart{}}
	loaded.SHA256 = sync.OnceValue(func() string { return digest.Of(file.Data) })
	if format, ok := game.(games.Multipart); ok {
		loaded.format = format
	}
	whole := Part{FullName: loaded.Info.Name + "/" + ProblemName(file.Name), Version: strconv.FormatUint(uint64(crc32.ChecksumIEEE(file.Data)), 16)}
	if err := whole.Guard("loading", "", func() error { return loaded.loadParts(ctx, game, whole) }); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, Unusable(file.Name, withEncoding(err, file.Data))
	}
	return loaded, nil
}

func (l *Loaded) loadParts(ctx context.Context, game games.Game, whole Part) (err error) {
	defer Contain(&err)
	names, err := l.format.Parts(l.File)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return errors.New("it holds no problem")
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			continue
		}
		problem, err := game.Load(ctx, games.Source{File: l.File, Part: name, Options: l.Options})
		if err != nil {
			return inPart(name, err)
		}
		l.Parts = append(l.Parts, Part{Name: name, Problem: problem, FullName: whole.FullName, Version: whole.Version})
		if warner, ok := problem.(games.Warner); ok {
			// Each part may repeat a warning about the whole file.
			known := func(warning string) bool { return slices.Contains(l.Warnings, warning) }
			l.Warnings = append(l.Warnings, slices.DeleteFunc(slices.Clone(warner.Warnings()), known)...)
		}
	}
	return nil
}

func inPart(name string, err error) error {
	if err == nil || name == "" {
		return err
	}
	return fmt.Errorf("part %s: %w", name, err)
}

// A rewriter is a problem whose moves are in another process.
type rewriter interface {
	Rewrite(answer []byte) (rewritten []byte, ok bool)
}

// Rewrite writes an answer's moves as a search would. It is not ok if the game
// has no moves, cannot read these, or panics.
func (p Part) Rewrite(answer []byte, weights games.Weights) (rewritten []byte, ok bool) {
	defer Contain(new(error))
	if remote, isRemote := p.Problem.(rewriter); isRemote {
		return remote.Rewrite(answer)
	}
	playable, hasMoves := p.Problem.(games.Playable)
	if !hasMoves {
		return nil, false
	}
	err := p.Guard(Replaying, "", func() error {
		simulator := playable.NewSimulator(weights)
		trace, err := simulator.Trace(answer)
		if err == nil {
			rewritten = simulator.Answer(trace)
		}
		return err
	})
	return rewritten, err == nil
}

// Join makes the file's submission from answers by part.
func (l *Loaded) Join(answers map[string][]byte) (submission []byte, err error) {
	defer Contain(&err)
	return l.format.Join(l.File, answers)
}

// Combine gives the file's score from scores by part, or nil if it has none
// or the game panics.
func (l *Loaded) Combine(scores map[string]int64) *int64 {
	defer Contain(new(error))
	if len(scores) > 0 {
		if score, ok := l.format.Combine(l.File, scores); ok {
			return &score
		}
	}
	return nil
}

// singlePart is the format of a game whose file is one problem.
type singlePart struct{}

func (singlePart) Parts(games.File) ([]string, error) { return []string{""}, nil }

func (singlePart) Join(_ games.File, answers map[string][]byte) ([]byte, error) {
	return answers[""], nil
}

func (singlePart) Split(_ games.File, submission []byte) (map[string][]byte, error) {
	return map[string][]byte{"": submission}, nil
}

func (singlePart) Combine(_ games.File, scores map[string]int64) (int64, bool) {
	score, ok := scores[""]
	return score, ok
}
