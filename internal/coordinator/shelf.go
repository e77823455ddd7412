package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
)

// A shelf is the game of one stored revision that cannot be loaded. It does for
// what needs no rules: showing its scores, and giving out whole answers.
type shelf struct {
	outline
	parts []string
}

func (s shelf) isWhole() bool { return slices.Equal(s.parts, []string{""}) }

func (s shelf) Load(context.Context, games.Source) (games.Problem, error) {
	return noJudge{s.absent}, nil
}
func (s shelf) Parts(games.File) ([]string, error) { return s.parts, nil }

func (s shelf) Join(_ games.File, answers map[string][]byte) ([]byte, error) {
	if !s.isWhole() {
		return nil, fmt.Errorf("its parts cannot be joined: %w", s.absent)
	}
	return answers[""], nil
}

func (s shelf) Split(_ games.File, submission []byte) (map[string][]byte, error) {
	// The first part's judge then tells the cause, where an error here would pass for a verdict.
	return map[string][]byte{s.parts[0]: submission}, nil
}

func (s shelf) Combine(_ games.File, scores map[string]int64) (int64, bool) {
	return s.manifest.Combined(s.parts, scores)
}

// shelve shows a file of a pushed game with the bests that it had, although the
// rules in force cannot take it. The caller has its turn.
func (c *Coordinator) shelve(ctx context.Context, f *problemFile, cause error) error {
	current := f.record.current()
	source, err := c.readSource(ctx, f.key, current.ID)
	if err != nil {
		return err
	}
	library := c.library.Load()
	kept := library.inForce(f.key.game)
	for _, earlier := range library.records[f.key.game].Packages {
		if earlier.Info.Rules == source.Rules {
			kept = earlier
		}
	}
	// Only the cause's text, or the judge's failure would pass for a bad file.
	game := shelf{outline{kept.Info, kept.Package.Manifest, errors.New(cause.Error())}, current.Parts}
	game.info.Rules = source.Rules
	loaded, err := loadRevision(ctx, game, f.key, source)
	if err != nil {
		return err
	}
	loaded.shelved = LeftBehind
	if errors.Is(cause, plugin.ErrCommandsRefused) {
		loaded.shelved = NeedsCommands
	} else {
		c.log.Warn("a problem rests until it is added again, or other rules are pushed", "problem", f.key.String(), "error", cause)
	}
	return c.resumeRevision(ctx, f, f.record, loaded)
}

// behind reports whether a file has yet to follow a push.
func (c *Coordinator) behind(f *problemFile) bool {
	library := c.library.Load()
	return library.isPushed(f.key.game) && library.inForce(f.key.game).Info.Rules != f.sheet.Info.Rules
}

// isCurrent reports whether a file is loaded under the rules in force.
func (c *Coordinator) isCurrent(f *problemFile) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return f.sheet != nil && f.shelved == "" && !c.behind(f)
}

// shelvedRules lists the rules versions of a game's shelved files. Only their
// own packages can tell what their scores mean.
func (c *Coordinator) shelvedRules(game string) (versions []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, f := range c.files {
		if key.game == game && f.shelved != "" {
			versions = append(versions, f.sheet.Info.Rules)
		}
	}
	return versions
}
