package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/evofarm/evofarm/internal/export"
)

// saveUnstored is saveAndReport for a farm whose latest bests are in its memory.
// If --out cannot take them all, they go to another folder.
func (c *solveCommand) saveUnstored(ctx context.Context, r *solveRun, end progress, folder *export.Folder, out string) error {
	err := c.saveAndReport(ctx, r, end, folder, out)
	if holdsAll(ctx, r, end, folder) {
		return err
	}
	parents := []string{os.TempDir()}
	if cache, err := os.UserCacheDir(); err == nil {
		parents = slices.Insert(parents, 0, filepath.Join(cache, "evofarm"))
	}
	for _, parent := range parents {
		if path, ok := c.saveUnder(ctx, r, end, parent); ok {
			c.out.console.printf("not every answer could be written to %s, so they are all in %s; move them to a safe place", out, path)
			return err
		}
	}
	return errors.Join(err, errors.New("no other folder could take all of the answer files"))
}

// saveUnder writes a run's answers to a new folder, and reports whether it took them all.
func (c *solveCommand) saveUnder(ctx context.Context, r *solveRun, end progress, parent string) (path string, ok bool) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", false
	}
	path, err := os.MkdirTemp(parent, "evofarm-answers-")
	if err != nil {
		return "", false
	}
	folder, err := export.Open(path, c.games.All, "--out")
	if err == nil && holdsAll(ctx, r, end, folder) {
		return path, true
	}
	if os.Remove(path) != nil {
		c.out.console.printf("%s may hold some of the answers", path)
	}
	return "", false
}

// holdsAll writes a run's answers to a folder, and reports whether none failed.
func holdsAll(ctx context.Context, r *solveRun, end progress, folder *export.Folder) bool {
	// If no result has an error, only the manifest failed, and the answers are saved.
	results, _ := folder.Save(ctx, r.farm, end.problems, slog.New(slog.DiscardHandler))
	return len(results) == len(end.problems) && !slices.ContainsFunc(results, func(result export.Result) bool { return result.Err != nil })
}
