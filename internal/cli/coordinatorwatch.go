package cli

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// scanInterval is how often a coordinator looks at its problem files. One is
// read when two scans in a row find it the same, as it may still be arriving.
const scanInterval = time.Second

// A problemWatch follows the files and folders that a coordinator was given.
type problemWatch struct {
	*app
	options farm.Options
	paths   []string
	files   map[string]*watchedFile
	// usable are the files that load and have a name of their own, in the order found.
	usable []problemFile
	// clashes are those among names that have been reported.
	clashes map[string]bool
	// early means that the farm is not open yet, and may turn out to have pushed games.
	early bool
	// edition is the farm's when its games were last learnt.
	edition uint64
}

// A watchedFile is one version of a file.
type watchedFile struct {
	info     fs.FileInfo
	examined bool
	// problem is nil unless it is a sound one.
	problem *problemFile
	// refused means that it was added, and the farm could not use it.
	added, refused bool
}

func (f *watchedFile) is(info fs.FileInfo) bool {
	if f.info == nil || info == nil {
		return f.info == nil && info == nil
	}
	// A pipe can be read only once.
	return !info.Mode().IsRegular() || f.info.Size() == info.Size() && f.info.ModTime().Equal(info.ModTime()) && f.info.Mode() == info.Mode()
}

// watchProblems reads the problems as gatherProblems does, but lets a folder be empty.
func (a *app) watchProblems(ctx context.Context, options farm.Options, paths []string) (*problemWatch, error) {
	if slices.Contains(paths, stdinPath) {
		return nil, errProblemOnStdin
	}
	w := &problemWatch{app: a, options: options, paths: paths, clashes: map[string]bool{}}
	w.early = options.HasStore(ctx) || options.Config.Redis != "" || a.checkGameName() != nil
	w.scan(ctx, a.fail, true)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(paths) > 0 && len(w.usable) == 0 && !slices.ContainsFunc(paths, isFolder) && !w.hasUnexamined() {
		return nil, noUsableProblem(paths)
	}
	return w, nil
}

func (w *problemWatch) hasUnexamined() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(w.files)), func(file *watchedFile) bool { return !file.examined })
}

// learn takes up the farm's games.
func (w *problemWatch) learn(ctx context.Context, f *farm.Farm) error {
	w.early, w.edition = false, f.Edition()
	return w.learnGames(ctx, f)
}

// lookAgain is for the files that were of no use before a push.
func (w *problemWatch) lookAgain() {
	for _, file := range w.files {
		// A pipe can be read only once.
		if file.problem == nil && file.info != nil && file.info.Mode().IsRegular() {
			file.examined = false
		}
		file.added = file.added && !file.refused
	}
}

// scan examines the files that are new or changed: at once, or when they have settled.
func (w *problemWatch) scan(ctx context.Context, refuse func(error), atOnce bool) {
	config := w.options.Config
	found := map[string]*watchedFile{}
	var sound []problemFile
	var skipped []input
	awaitsGame := w.checkGameName() != nil
	for in, err := range walk(w.paths, config.Data, config.Out, w.options.MirrorFolder()) {
		if found[in.path] != nil {
			continue
		}
		info, _ := os.Stat(in.path) // Reading it will tell why not.
		file := w.files[in.path]
		settled := file != nil && file.is(info)
		if !settled {
			file = &watchedFile{info: info}
		}
		found[in.path] = file
		if !file.examined && (settled || atOnce) && !awaitsGame {
			var problem problemFile
			if err == nil {
				problem, err = w.examine(ctx, config, in)
			}
			file.examined = true
			switch {
			case ctx.Err() != nil:
				file.examined = false
				return
			case w.early && (errors.Is(err, errNoProblem) || errors.Is(err, problemfile.ErrUnrecognised)) && info != nil && info.Mode().IsRegular():
				file.examined = false
			case errors.Is(err, errNoProblem):
				skipped = append(skipped, in)
			case err != nil:
				refuse(in.blame(err))
			default:
				problem.Watched = true
				file.problem = &problem
			}
		}
		if file.problem != nil {
			sound = append(sound, *file.problem)
		}
	}
	w.noteOtherFiles(skipped)
	w.files = found
	w.usable = withDistinctNames(sound, func(clash error) {
		if !w.clashes[clash.Error()] {
			w.clashes[clash.Error()] = true
			refuse(clash)
		}
	})
}

// feed gives a farm all of the problems, and then each change until stop is called.
func (w *problemWatch) feed(ctx context.Context, f *farm.Farm) (stop func(), err error) {
	warn := func(err error) { w.log.Warn("a problem file is left out", "error", err) }
	if err := w.learn(ctx, f); err != nil {
		return nil, err
	}
	if err := w.checkGameName(); err != nil {
		w.log.Warn("the problems wait for their game to be pushed", "error", err)
	}
	// Files may have changed during a long wait for the store.
	w.scan(ctx, warn, true)
	for _, file := range w.files {
		file.added = false
	}
	if err := w.add(ctx, f, warn, false); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for failing := false; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(scanInterval):
			}
			if f.Edition() != w.edition && w.learn(ctx, f) == nil {
				w.lookAgain()
			}
			w.scan(ctx, warn, false)
			err := w.add(ctx, f, warn, true)
			if err != nil && !failing && ctx.Err() == nil {
				w.log.Warn("cannot add a problem yet", "error", err)
			}
			failing = err != nil
		}
	})
	return func() {
		cancel()
		watching.Wait()
	}, nil
}

// add stops at the first error that is not a file's own fault.
func (w *problemWatch) add(ctx context.Context, f *farm.Farm, refuse func(error), announce bool) error {
	for _, problem := range w.usable {
		file := w.files[problem.path]
		if file.added {
			continue
		}
		added, err := f.Add(ctx, problem.Upload)
		if err != nil && !errors.Is(err, problemfile.ErrUnusable) {
			return problem.blame(err)
		}
		file.added = true
		file.refused = err != nil
		switch {
		case err != nil:
			refuse(problem.blame(err))
		case added.Change == api.Revised:
			w.log.Info("a problem has changed; its earlier answers were judged again", "file", problem.path)
		case added.Change == api.New && announce:
			w.log.Info("added a problem", "file", problem.path)
		}
		w.warnOf(problem.input, added.Warnings)
	}
	return nil
}
