package input

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/regularly"
)

// pollInterval is how often a Watcher looks for changes. A file may still be
// arriving, so it is read only when two scans in a row find it the same.
const pollInterval = time.Second

// A Farm takes the problems that a Watcher finds.
type Farm interface {
	Games(ctx context.Context) ([]api.GameStatus, error)
	Add(ctx context.Context, upload api.Upload) (api.Added, error)
	Subscribe(notify func(fullName string)) (stop func())
}

// WatchOptions say what a Watcher watches.
type WatchOptions struct {
	// Avoid has the folders under Paths that are passed over.
	Paths, Avoid []string
	Games        Games
	// MayLackGames means that the farm may have pushed games that Games lacks.
	MayLackGames bool
	Config       *configs.Config
	Log          *slog.Logger
	// Report.Refuse is used only by NewWatcher. Later refusals go to Log.
	Report Reporter
}

// A Watcher gives a farm the problems in some files and folders, and each change to them.
type Watcher struct {
	options WatchOptions
	scanner *scanner
	// files has the result of the last scan, in order, and byPath has the same files.
	files  []*watchedFile
	byPath map[string]*watchedFile
	// unsettled means that the last scan found a file that was new or had changed.
	unsettled bool
	// toAdd has the problems that the farm has not been given yet.
	toAdd []Problem
	// reportedClashes has the messages about files that share a problem name.
	reportedClashes map[string]bool
	// gamesChanged is set by a push, revocation or restore.
	gamesChanged atomic.Bool
	// addFailing keeps one outage from being logged at every poll.
	addFailing bool
}

// A watchedFile is one version of a file.
type watchedFile struct {
	Entry
	// settled means that two scans in a row have found this version.
	settled  bool
	examined bool
	// problem is nil unless the file is a usable problem.
	problem *Problem
	// refused means that the file was added, and the farm could not use it.
	added, refused bool
	// noted means that the file was reported as an answer.
	noted bool
}

// isVersion reports whether info describes the same version of the file.
func (f *watchedFile) isVersion(info fs.FileInfo) bool {
	if f.info == nil || info == nil {
		return f.info == nil && info == nil
	}
	// A pipe can be read only once, so it never has a new version.
	if !info.Mode().IsRegular() && !info.IsDir() {
		return true
	}
	return f.info.Size() == info.Size() && f.info.ModTime().Equal(info.ModTime()) && f.info.Mode() == info.Mode()
}

func (f *watchedFile) canBeReadAgain() bool { return f.info != nil && f.info.Mode().IsRegular() }

// NewWatcher reads the problems as Gather does, but allows an empty folder.
func NewWatcher(ctx context.Context, options WatchOptions) (*Watcher, error) {
	paths := options.Paths
	if slices.Contains(paths, Stdin) {
		return nil, errProblemOnStdin
	}
	options.MayLackGames = options.MayLackGames || options.Games.CheckChosen() != nil
	w := &Watcher{options: options, scanner: newScanner(paths, options.Avoid), reportedClashes: map[string]bool{}}
	w.readAll(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	anyUnexamined := slices.ContainsFunc(w.files, func(file *watchedFile) bool { return !file.examined })
	if len(paths) > 0 && len(w.toAdd) == 0 && !slices.ContainsFunc(expand(paths), IsFolder) && !anyUnexamined {
		return nil, noUsableProblem(paths)
	}
	w.options.Report.Refuse = func(err error) { options.Log.Warn("a problem file is left out", "error", err) }
	return w, nil
}

// Feed gives a farm all of the problems, and then each change until stop is
// called. After stop, the Watcher can feed another farm.
func (w *Watcher) Feed(ctx context.Context, farm Farm) (stop func(), err error) {
	unsubscribe := farm.Subscribe(func(fullName string) {
		if fullName == "" {
			w.gamesChanged.Store(true)
		}
	})
	stopEvents := w.scanner.followEvents()
	if err := w.addAll(ctx, farm); err != nil {
		stopEvents()
		unsubscribe()
		return nil, err
	}
	stopPolling := regularly.Do(ctx, pollInterval, func(ctx context.Context) { w.poll(ctx, farm) })
	return func() {
		stopPolling()
		stopEvents()
		unsubscribe()
	}, nil
}

func (w *Watcher) addAll(ctx context.Context, farm Farm) error {
	if err := w.loadGames(ctx, farm); err != nil {
		return err
	}
	if err := w.options.Games.CheckChosen(); err != nil {
		w.options.Log.Warn("the problems wait for their game to be pushed", "error", err)
	}
	for _, file := range w.files {
		file.added = false
	}
	// Files may have changed during a long wait for the store.
	w.readAll(ctx)
	return w.add(ctx, farm, false)
}

func (w *Watcher) poll(ctx context.Context, farm Farm) {
	newGames := w.gamesChanged.Swap(false)
	if newGames {
		if err := w.loadGames(ctx, farm); err != nil {
			w.gamesChanged.Store(true)
		}
		w.retryUnusable()
	}
	if newGames || w.unsettled || w.scanner.due() {
		wasUnsettled := w.unsettled
		anyRemoved := w.scan()
		if newGames || wasUnsettled || w.unsettled || anyRemoved {
			w.examineSettled(ctx)
		}
	}
	err := w.add(ctx, farm, true)
	if err != nil && !w.addFailing && ctx.Err() == nil {
		w.options.Log.Warn("cannot add a problem yet", "error", err)
	}
	w.addFailing = err != nil
}

func (w *Watcher) loadGames(ctx context.Context, farm Farm) error {
	farmGames, err := farm.Games(ctx)
	w.options.Games.AddFromFarm(farmGames)
	w.options.MayLackGames = false
	return err
}

// retryUnusable follows a push, since the new rules may accept files that the old ones refused.
func (w *Watcher) retryUnusable() {
	for _, file := range w.files {
		if file.problem == nil && file.canBeReadAgain() {
			file.examined = false
		}
		if file.refused {
			file.added = false
		}
	}
}

// readAll examines the new and changed files without waiting for them to settle.
func (w *Watcher) readAll(ctx context.Context) {
	w.scan()
	for _, file := range w.files {
		file.settled = true
	}
	w.examineSettled(ctx)
}

// scan brings files up to date, without reading any.
func (w *Watcher) scan() (anyRemoved bool) {
	before := len(w.files)
	w.unsettled = false
	w.scanner.scan(func(entries []Entry) {
		files := make([]*watchedFile, 0, len(entries))
		byPath := make(map[string]*watchedFile, len(entries))
		for _, entry := range entries {
			if byPath[entry.Path] != nil {
				continue
			}
			file := w.byPath[entry.Path]
			if file != nil && file.isVersion(entry.info) {
				file.settled = true
			} else {
				file = &watchedFile{Entry: entry}
				w.unsettled = true
			}
			files = append(files, file)
			byPath[entry.Path] = file
		}
		w.files = files
		w.byPath = byPath
	})
	return len(w.files) < before
}

// examineSettled reads the settled files that have not been read yet, and fills toAdd.
func (w *Watcher) examineSettled(ctx context.Context) {
	known := &w.options.Games
	report := w.options.Report
	if known.CheckChosen() != nil {
		return
	}
	var skipped []Source
	pulled := export.Listing{}
	for _, file := range w.files {
		if file.examined || !file.settled {
			continue
		}
		problem, err := known.examine(ctx, w.options.Config, file.Entry, pulled)
		unrecognised := errors.Is(err, errNotProblem) || errors.Is(err, problemfile.ErrUnrecognised)
		switch {
		case ctx.Err() != nil:
			return
		case unrecognised && w.options.MayLackGames && file.canBeReadAgain():
			continue
		case errors.Is(err, errNotProblem):
			skipped = append(skipped, file.Source)
		case err != nil:
			report.Refuse(file.Wrap(err))
		default:
			problem.Watched = true
			file.problem = &problem
		}
		file.examined = true
	}
	known.noteSkipped(skipped, report)
	w.toAdd = slices.DeleteFunc(w.usable(), func(problem Problem) bool { return w.byPath[problem.Path].added })
}

// usable returns the problems that have a name of their own. It reports each clash of names once.
func (w *Watcher) usable() []Problem {
	var problems []Problem
	for _, file := range w.files {
		if file.problem != nil {
			problems = append(problems, *file.problem)
		}
	}
	problems, answers := w.options.Games.withoutAnswers(problems)
	answers = slices.DeleteFunc(answers, func(answer Source) bool { return w.byPath[answer.Path].noted })
	for _, answer := range answers {
		w.byPath[answer.Path].noted = true
	}
	noteAnswers(answers, w.options.Report)
	return withDistinctNames(problems, func(clash error) {
		if !w.reportedClashes[clash.Error()] {
			w.reportedClashes[clash.Error()] = true
			w.options.Report.Refuse(clash)
		}
	})
}

// add gives the farm the problems in toAdd. It stops at the first error that is not a file's fault.
func (w *Watcher) add(ctx context.Context, farm Farm, logNew bool) error {
	log := w.options.Log
	for problem, added := range AddAll(ctx, farm, w.toAdd) {
		if ctx.Err() != nil {
			break
		}
		err := added.Err
		if err != nil && !errors.Is(err, problemfile.ErrUnusable) {
			return problem.Wrap(err)
		}
		w.toAdd = w.toAdd[1:]
		file := w.byPath[problem.Path]
		file.added = true
		file.refused = err != nil
		switch {
		case err != nil:
			w.options.Report.Refuse(problem.Wrap(err))
		case added.Change == api.Revised:
			log.Info("a problem has changed; its earlier answers were judged again", "file", problem.Path)
		case added.Change == api.New && logNew:
			log.Info("added a problem", "file", problem.Path)
		}
		for _, warning := range added.Warnings {
			log.Warn(problem.Label() + ": " + warning)
		}
	}
	return ctx.Err()
}
