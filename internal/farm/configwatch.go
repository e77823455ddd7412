package farm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/files/watch"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/regularly"
	"github.com/evofarm/evofarm/internal/store"
)

// A configWatcher applies changes to a farm's config file and its file of known scores.
type configWatcher struct {
	farm *Farm
	// options have the config that is in force, without the values from config set.
	options Options
	// Either file is nil if there is none.
	config *watch.File
	known  *known.File
	// unfinished means that the store was away when the config last changed.
	unfinished bool
}

// watchFiles applies each valid new version of the farm's files, until the farm is closed.
func (f *Farm) watchFiles(ctx context.Context, knownFile *known.File) {
	w := &configWatcher{farm: f, options: f.options, known: knownFile, config: f.options.watchConfig()}
	f.configWatcher = w
	w.reconfigure(ctx)
	f.closers.addStop(regularly.Do(context.Background(), watch.Interval, func(ctx context.Context) {
		w.pollConfig(ctx)
		w.pollKnown(ctx)
	}))
}

func (o Options) watchConfig() *watch.File {
	if content, ok := o.Config.FileContent(); ok {
		return watch.Since(o.Config.File(), configs.LargestFile, string(content))
	}
	return nil
}

// reloaded returns the options under a new version of the config file.
func (o Options) reloaded(version watch.Version) (_ Options, err error) {
	if version.Failure != "" {
		return o, fmt.Errorf("%s: %s", o.Config.File(), version.Failure)
	}
	o.Config, err = o.Config.Reload([]byte(version.Content))
	return o, err
}

func (w *configWatcher) pollConfig(ctx context.Context) {
	if w.unfinished {
		w.reconfigure(ctx)
	}
	if w.config == nil {
		return
	}
	version, isNew := w.config.Poll()
	if !isNew {
		return
	}
	err := w.take(ctx, version)
	w.farm.RefuseConfig(err)
	if err != nil {
		w.options.Log.Warn("the config is refused, so the earlier one stays in use", "error", err)
		return
	}
	w.options.Log.Info("read the config again", "file", w.options.Config.File())
	if keys := w.options.Config.NeedRestart; len(keys) > 0 {
		w.options.Log.Warn("some changed keys are used only after a restart", "keys", strings.Join(keys, ","))
	}
}

func (w *configWatcher) take(ctx context.Context, version watch.Version) error {
	next, err := w.options.reloaded(version)
	if err != nil {
		return err
	}
	knownFile := w.known
	scores := known.Scores(nil)
	if next.Config.Known != w.options.Config.Known || next.Config.KnownColumn != w.options.Config.KnownColumn || w.known == nil {
		if knownFile, scores, err = next.openKnown(); err != nil {
			return fmt.Errorf("%s: known: %w", next.Config.File(), err)
		}
	}
	err = w.farm.Reconfigure(ctx, next.Config)
	if errors.Is(err, api.ErrSetting) {
		return fmt.Errorf("%s: %w", next.Config.File(), err)
	}
	w.recordOutcome(ctx, err)
	if knownFile != w.known {
		w.setKnown(ctx, next.Config.Known, scores)
	}
	w.options = next
	w.known = knownFile
	return nil
}

func (w *configWatcher) reconfigure(ctx context.Context) {
	w.recordOutcome(ctx, w.farm.Reconfigure(ctx, w.options.Config))
}

// recordOutcome logs an error from applying a valid config, and notes whether to try again.
func (w *configWatcher) recordOutcome(ctx context.Context, err error) {
	if err != nil && !w.unfinished && ctx.Err() == nil {
		w.options.Log.Warn("the config is in use, but some of its effects are not stored", "error", err)
	}
	w.unfinished = errors.Is(err, store.ErrAway)
}

func (w *configWatcher) pollKnown(ctx context.Context) {
	if w.known == nil {
		return
	}
	if scores, err := w.known.Poll(); err != nil {
		w.options.Log.Warn("the known scores cannot be read, so the earlier ones stay in use", "error", err)
	} else if scores != nil {
		w.setKnown(ctx, w.options.Config.Known, scores)
		w.options.Log.Info("read the known scores again", "file", w.options.Config.Known)
	}
}

func (w *configWatcher) setKnown(ctx context.Context, path string, scores known.Scores) {
	w.farm.SetKnown(scores)
	if status, err := w.farm.Status(ctx); err == nil && path != "" && api.NoneKnown(status.Problems) {
		w.options.Log.Warn("the known scores match none of the problems; check their names", "file", path)
	}
}
