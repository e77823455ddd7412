package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

type backupCommand struct {
	process  Process
	out      *output
	settings *settings
	farms    *connector
}

func newBackupCommand(p parts) *cobra.Command {
	c := &backupCommand{process: p.process, out: p.out, settings: p.settings, farms: p.farms}
	command := &cobra.Command{
		Use:   "backup FILE",
		Short: "Save a whole farm in one zip file",
		Long: `Backup saves a farm's problems, answers and populations in a zip file. It also
saves the values from "config set", but no secrets. "evofarm restore" reads the
zip, and you can also unpack it by hand. A running farm does not stop for this.

FILE appears only when it is complete. It can replace only an earlier backup.
If the earlier backup has a best answer that the new one does not have, it is
kept under another name. If FILE is -, the zip goes to standard output.`,
		Example: `  evofarm backup farm.zip
  evofarm backup farm.zip --redis redis://127.0.0.1:6379
  docker-compose exec -T coordinator evofarm backup - > farm-$(date +%F-%H%M).zip`,
		Args: needs(1, 1, "the name of the zip to write, or - for standard output"),
		RunE: func(command *cobra.Command, args []string) error { return c.backup(command.Context(), args[0]) },
	}
	c.farms.addBackupFlags(command)
	return command
}

type backupReport struct {
	Farm     string `json:"farm"`
	File     string `json:"file"`
	Problems int    `json:"problems"`
	Solved   int    `json:"solved"`
	Bytes    int64  `json:"bytes"`
	// Kept is the new path of the earlier backup, if that was not replaced.
	Kept string `json:"kept,omitempty"`
}

func (c *backupCommand) backup(ctx context.Context, path string) error {
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	target, err := c.backupTarget(path)
	if err != nil {
		return err
	}
	connection, err := c.farms.reach(ctx, options, farm.Intent{BackupOrRestore: true})
	if err != nil {
		return err
	}
	defer c.out.closing(connection.Close)
	if path == input.Stdin {
		return connection.Backup(ctx, c.process.Stdout)
	}

	// A temporary file that has not grown for an hour was left by a backup that was killed.
	_ = atomicfile.RemoveDrafts(filepath.Dir(target), time.Hour) // The write below reports a bad folder.
	result := backupReport{Farm: connection.ID(), File: path}
	err = atomicfile.WriteWith(target, 0o644, func(draft *os.File) error {
		if err := connection.Backup(ctx, draft); err != nil {
			return err
		}
		archive, err := c.readBack(ctx, draft, &result)
		if err != nil {
			return err
		}
		// The earlier backup keeps its name until the new one is on disk.
		if err := draft.Sync(); err != nil {
			return err
		}
		result.Kept, err = c.keepEarlier(target, archive)
		return err
	})
	if err != nil {
		return err
	}
	return report(c.out, result, []string{fmt.Sprintf("%s: %s, %d with an answer, in %.1f MB", path, plural.Of(result.Problems, "problem"), result.Solved, max(0.1, float64(result.Bytes)/(1<<20)))})
}

// readBack verifies the new backup, and fills in the report's counts.
func (c *backupCommand) readBack(ctx context.Context, draft *os.File, r *backupReport) (*backup.Reader, error) {
	archive, size, err := backup.OpenFile("the new backup", draft)
	if err == nil {
		err = archive.Verify(ctx)
	}
	if err != nil {
		// Drop the error's type, so that the exit code is 1 and not that for an unusable file.
		return nil, cmp.Or(ctx.Err(), errors.New(err.Error()))
	}
	r.Problems = len(archive.Problems)
	r.Bytes = size
	c.out.warn(archive.Warnings...)
	for _, listing := range archive.Problems {
		warnOfLeftOut(c.out, listing)
		if listing.Best != "" {
			r.Solved++
		}
	}
	return archive, nil
}

// keepEarlier gives the backup at path another name if it has a best that a new archive lacks, and returns that name.
func (c *backupCommand) keepEarlier(path string, archive *backup.Reader) (string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	lacking, err := lackingFrom(archive, path)
	if err == nil && lacking == "" {
		return "", nil
	}
	reason := "has " + lacking + ", which the new backup does not have"
	if err != nil {
		reason = fmt.Sprintf("cannot be compared with the new one (%v)", err)
	}

	ending := filepath.Ext(path)
	stem := strings.TrimSuffix(path, ending) + ".kept-" + info.ModTime().Format("2006-01-02-150405")
	kept := stem + ending
	for number := 2; ; number++ {
		if _, err := os.Lstat(kept); err != nil {
			break
		}
		kept = fmt.Sprintf("%s-%d%s", stem, number, ending)
	}
	if err := os.Rename(path, kept); err != nil {
		return "", fmt.Errorf("the earlier backup %s, and cannot be renamed: %w; choose another name", reason, err)
	}
	c.out.log.Warn(fmt.Sprintf("the earlier backup %s, so it is kept as %s; evofarm restore puts its answers into the farm", reason, kept))
	return kept, nil
}

// lackingFrom is Reader.Lacks for the backup at path.
func lackingFrom(archive *backup.Reader, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	earlier, _, err := backup.OpenFile(path, file)
	if err != nil {
		return "", err
	}
	return archive.Lacks(earlier)
}

func warnOfLeftOut(out *output, listing backup.Listing) {
	if listing.PopulationsLeftOut > 0 {
		out.log.Warn(fmt.Sprintf("%s: the backup has all its answers, but had no room for %s", listing.Name, plural.Of(listing.PopulationsLeftOut, "population")))
	}
}

// backupTarget returns the file that a path leads to, if a backup may go there.
func (c *backupCommand) backupTarget(path string) (string, error) {
	switch {
	case path == input.Stdin && c.out.asJSON:
		return "", usagef("the zip goes to standard output, so leave out --json or name a file")
	case path == input.Stdin && isTerminal(c.process.Stdout):
		return "", usagef("a zip cannot go to a terminal; redirect it to a file, and use -T with docker-compose exec")
	case path == input.Stdin:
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
		return "", usagef("%s: it exists and is not a backup that this program can read; delete it, or choose another name", path)
	}
	return filepath.EvalSymlinks(path)
}

func isBackup(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	_, _, err = backup.OpenFile(path, file)
	return err == nil
}
