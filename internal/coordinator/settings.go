package coordinator

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// settings never change once they are in force.
type settings struct {
	// base is from flags, variables and the file; inForce has the amendments too.
	base, inForce *configs.Config
	amendments    []configs.Amendment
}

func amended(base *configs.Config, amendments []configs.Amendment) *settings {
	s := &settings{base: base}
	s.inForce, s.amendments = base.Amend(amendments)
	return s
}

func (c *Coordinator) config() *configs.Config { return c.settings.Load().inForce }

func (c *Coordinator) readAmendments(ctx context.Context) ([]configs.Amendment, error) {
	stored, err := read[[]configs.Amendment](ctx, c.store, farmTable, amendmentsKey)
	return stored, ignoreNotFound(err)
}

// resumeSettings writes nothing, so that a command run without the farm's
// config does not make amendments lapse.
func (c *Coordinator) resumeSettings(ctx context.Context, base *configs.Config) error {
	stored, err := c.readAmendments(ctx)
	base, c.configIgnored = c.withPushed(base)
	c.settings.Store(amended(base, stored))
	return err
}

// withPushed gives a config the keys of the pushed games, and lists the values that they refuse.
func (c *Coordinator) withPushed(base *configs.Config) (_ *configs.Config, ignored []string) {
	extended, err := base.WithGames(c.library.Load().pushedInfos())
	return cmp.Or(extended, base), lines(err)
}

// followGames puts the keys of a game that has just been pushed in force.
func (c *Coordinator) followGames(ctx context.Context) error {
	if err := c.configuring.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.configuring.Release(1)
	c.enforceBase(c.withPushed(c.settings.Load().base))
	return nil
}

// enforceBase is enforce for new settings beneath the amendments.
func (c *Coordinator) enforceBase(base *configs.Config, ignored []string) *settings {
	next := amended(base, c.settings.Load().amendments)
	c.enforce(next)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.configIgnored = ignored
	return next
}

// Reconfigure puts new settings in force, beneath the amendments. They act at
// once, unless the error is ErrSetting. After any other, calling it again
// completes what needs the store.
func (c *Coordinator) Reconfigure(ctx context.Context, base *configs.Config) error {
	if err := c.configuring.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.configuring.Release(1)
	base, ignored := c.withPushed(base)
	// Values that a push has outdated must not stand in the way of other changes.
	if len(ignored) > len(c.configStatus().Ignored) {
		return fmt.Errorf("%w: %s", ErrSetting, strings.Join(ignored, "\n"))
	}
	if err := c.tryOptions(ctx, amended(base, c.settings.Load().amendments).inForce); err != nil {
		return err
	}
	next := c.enforceBase(base, ignored)

	stored, err := c.readAmendments(ctx)
	if err != nil {
		return err
	}
	lapsed := slices.DeleteFunc(stored, func(a configs.Amendment) bool { return slices.ContainsFunc(next.amendments, sameTarget(a)) })
	if len(lapsed) > 0 {
		if err := c.store.Write(ctx, put(farmTable, amendmentsKey, next.amendments)); err != nil {
			return err
		}
	}
	for _, a := range lapsed {
		c.log.Warn("a value from config set has lapsed, as the config has changed beneath it", "key", a.Key, "value", a.Value)
	}
	return c.reviseOptions(ctx, func(f *problemFile) bool { return f.optionsChanged })
}

// tryOptions loads each file whose scoring options would change, since only its
// game can tell whether they are sound.
func (c *Coordinator) tryOptions(ctx context.Context, next *configs.Config) error {
	current := c.config()
	if current.Revision() == next.Revision() {
		return nil
	}
	for _, f := range c.sortedFiles() {
		if strategy := next.Tuning(f.key.game, f.key.name).Strategy; strategy != current.Tuning(f.key.game, f.key.name).Strategy {
			if err := c.checkStrategy(strategy); err != nil {
				return fmt.Errorf("%w: %w", ErrSetting, err)
			}
		}
		options := next.Tuning(f.key.game, f.key.name).Options
		if reflect.DeepEqual(options, current.Tuning(f.key.game, f.key.name).Options) {
			continue
		}
		c.mu.Lock()
		game, file := f.game, f.sheet.File
		c.mu.Unlock()
		if _, err := problemfile.Load(ctx, game, file, options); err != nil {
			// It is the setting that is at fault, so this is no ErrUnusable.
			return cmp.Or(ctx.Err(), fmt.Errorf("%w: games.%s.options: %s", ErrSetting, f.key.game, err.Error()))
		}
	}
	return nil
}

// RefuseConfig makes Status tell why the config file is not in force, or with nil that it is.
func (c *Coordinator) RefuseConfig(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.configRefused = ""
	if cause != nil {
		c.configRefused = cause.Error()
	}
}

// enforce makes the next jobs follow new settings. A problem whose own have
// changed gets a fresh start, since the change may be the cure for its failures.
func (c *Coordinator) enforce(next *settings) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.settings.Swap(next).inForce
	if before.Revision() == next.inForce.Revision() {
		return
	}
	for key, f := range c.files {
		was := before.Tuning(key.game, key.name)
		is := next.inForce.Tuning(key.game, key.name)
		if reflect.DeepEqual(was, is) {
			continue
		}
		f.optionsChanged = f.optionsChanged || !reflect.DeepEqual(was.Options, is.Options)
		f.retuned = time.Now()
		c.reopen(f)
	}
}

// Settings lists all values in force, with where each came from.
func (c *Coordinator) Settings(context.Context) (Settings, error) {
	config := c.config()
	var commented, asJSON bytes.Buffer
	err := errors.Join(config.WriteCommented(&commented), config.WriteJSON(&asJSON))
	return Settings{Commented: commented.String(), JSON: asJSON.Bytes(), Status: c.configStatus()}, err
}

func (c *Coordinator) configStatus() ConfigStatus {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.settings.Load()
	return ConfigStatus{
		Revision: s.inForce.Revision(), File: s.base.File(), Refused: c.configRefused, NeedRestart: s.base.NeedRestart,
		Awaited: s.base.Awaited, Ignored: c.configIgnored, Amendments: s.amendments,
	}
}
