package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/evofarm/evofarm/internal/atomicfile"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/plural"
	"github.com/spf13/cobra"
)

func (a *app) backupCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "backup FILE",
		Short: "Write a whole farm to one zip of plain files",
		Long: `Backup writes a farm's problems, answers, populations and the values from config
set to a zip, which restore reads and anyone can unpack. It holds no secrets.
A running farm goes on searching meanwhile.

FILE appears only once it is whole, and replaces nothing but an earlier backup.
With - the zip goes to standard output.`,
		Example: `  evofarm backup farm.zip
  evofarm backup farm.zip --redis redis://127.0.0.1:6379
  docker-compose exec -T coordinator evofarm backup - > farm.zip`,
		Args: needs(1, 1, "the name of the zip to write, or - for standard output"),
		RunE: func(command *cobra.Command, args []string) error { return a.backup(command.Context(), args[0]) },
	}
	a.moveFlags(command)
	return command
}

func (a *app) moveFlags(command *cobra.Command) {
	a.farmFlags(command, "redis", allowCommands)
	command.Flags().Lookup("redis").Usage = "`URL` of the Redis of a farm whose coordinator is not running"
}

type backupReport struct {
	Farm     string `json:"farm"`
	File     string `json:"file"`
	Problems int    `json:"problems"`
	Solved   int    `json:"solved"`
	Bytes    int64  `json:"bytes"`
}

func (a *app) backup(ctx context.Context, path string) error {
	options, err := a.loadOptions()
	if err != nil {
		return err
	}
	target, err := a.backupTarget(path)
	if err != nil {
		return err
	}
	connection, err := a.reach(ctx, options, farm.Intent{Moving: true})
	if err != nil {
		return err
	}
	defer a.closing(connection.Close)
	if path == stdinPath {
		return connection.Backup(ctx, a.Stdout)
	}

	// A draft that has not grown for so long is that of a backup that was killed.
	_ = atomicfile.RemoveDrafts(filepath.Dir(target), time.Hour) // The write below tells of a bad folder.
	result := backupReport{Farm: connection.ID(), File: path}
	err = atomicfile.WriteWith(target, 0o644, func(draft *os.File) error {
		if err := connection.Backup(ctx, draft); err != nil {
			return err
		}
		return a.readBack(ctx, draft, &result)
	})
	if err != nil {
		return err
	}
	return report(a, result, []string{fmt.Sprintf("%s: %s, %d with an answer, in %.1f MB", path, plural.Of(result.Problems, "problem"), result.Solved, max(0.1, float64(result.Bytes)/(1<<20)))})
}

// readBack makes sure that what arrived is whole.
func (a *app) readBack(ctx context.Context, draft *os.File, r *backupReport) error {
	archive, size, err := openArchive("the new backup", draft)
	if err == nil {
		err = archive.Verify(ctx)
	}
	if err != nil {
		// It is a failure, not a fault in a file of the user's.
		return cmp.Or(ctx.Err(), errors.New(err.Error()))
	}
	r.Problems, r.Bytes = len(archive.Problems), size
	for _, listing := range archive.Problems {
		a.warnOfLeftOut(listing)
		if listing.Best != "" {
			r.Solved++
		}
	}
	return nil
}

func (a *app) warnOfLeftOut(listing backup.Listing) {
	if listing.PopulationsLeftOut > 0 {
		a.log.Warn(fmt.Sprintf("%s: the backup has all its answers, but had no room for %s", listing.Name, plural.Of(listing.PopulationsLeftOut, "population")))
	}
}

func openArchive(name string, file *os.File) (archive *backup.Reader, size int64, err error) {
	if size, err = file.Seek(0, io.SeekEnd); err == nil {
		archive, err = backup.Open(name, file, size)
	}
	return archive, size, err
}

// backupTarget returns the file that a path leads to, if a backup may go there.
func (a *app) backupTarget(path string) (string, error) {
	switch {
	case path == stdinPath && a.asJSON:
		return "", usagef("the zip takes standard output, so leave out --json or name a file")
	case path == stdinPath && isTerminal(a.Stdout):
		return "", usagef("a zip cannot go to a terminal; redirect it to a file, and give docker-compose exec its -T")
	case path == stdinPath:
		return path, nil
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		if folder, err := os.Stat(filepath.Dir(path)); path == "" || err != nil || !folder.IsDir() {
			return "", usagef("%s: there is no such folder; make it, or choose another name", path)
		}
		return path, nil
	case err != nil:
		return "", usageError{err}
	case !info.Mode().IsRegular():
		return "", usagef("%s: not a plain file; name one such as farm.zip, or - for standard output", path)
	case info.Size() > 0 && !isBackup(path):
		return "", usagef("%s: it exists and is no backup that this program can read; delete it, or choose another name", path)
	}
	return filepath.EvalSymlinks(path)
}

func isBackup(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	_, _, err = openArchive(path, file)
	return err == nil
}
