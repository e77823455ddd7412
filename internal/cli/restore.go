package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/evofarm/evofarm/internal/web"
	"github.com/spf13/cobra"
)

type restoreCommand struct {
	process  Process
	out      *output
	settings *settings
	farms    *connector
}

func newRestoreCommand(p parts) *cobra.Command {
	c := &restoreCommand{process: p.process, out: p.out, settings: p.settings, farms: p.farms}
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Merge a backup into a farm",
		Long: `Restore checks a zip file from "evofarm backup". Then it adds to the farm all
that the farm does not have yet. If there is no farm, restore makes a copy of
the saved farm in --data or --redis, but does not start it. If FILE is -, the
zip comes from standard input.

If the farm already has a problem, the farm's file stays. The judge scores the
backup's answers against that file. A best score gets worse only if the backup
has revoked its answer. Restoring the same backup again changes nothing.`,
		Example: `  evofarm restore farm.zip --data moved
  evofarm restore farm.zip --redis redis://127.0.0.1:6379
  docker-compose exec -T coordinator evofarm restore - < farm.zip`,
		Args: needs(1, 1, "the zip that backup wrote, or - for standard input"),
		RunE: func(command *cobra.Command, args []string) error {
			return c.restore(command.Context(), input.Source{Path: args[0]})
		},
	}
	c.farms.addBackupFlags(command)
	return command
}

type restoreReport struct {
	Farm string `json:"farm"`
	// From is the ID of the farm that was backed up.
	From  string             `json:"from"`
	Games []api.RestoredGame `json:"games,omitempty"`
	// Settings counts the values from config set that the farm gained.
	Settings int            `json:"settings"`
	Problems []api.Restored `json:"problems"`
}

func (c *restoreCommand) restore(ctx context.Context, in input.Source) error {
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	file, release, err := c.openSeekable(in)
	if err != nil {
		return err
	}
	defer release()
	archive, _, err := backup.OpenFile(in.Label(), file)
	if err == nil {
		err = archive.Check(ctx)
	}
	if err != nil {
		return err
	}
	if strays := archive.Strays(); len(strays) > 0 {
		c.out.log.Warn(fmt.Sprintf("skipping %s added to the backup, such as %s; give such files to add or import", plural.Of(len(strays), "file"), strays[0]))
	}
	c.out.warn(archive.Warnings...)
	connection, err := c.farms.reach(ctx, options, farm.Intent{Create: true, BackupOrRestore: true, ID: archive.ID})
	if err != nil {
		return err
	}
	defer c.out.closing(connection.Close)

	result := restoreReport{Farm: connection.ID(), From: archive.ID, Problems: []api.Restored{}}
	err = c.restoreAll(ctx, connection, archive, &result)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w\nit has done %d of %s; run restore again to finish", err, len(result.Problems), plural.Of(len(archive.Problems), "problem"))
	}
	return errors.Join(err, report(c.out, result, result.lines()))
}

// restoreAll begins with the games, which have keys, and the settings, since scoring
// options decide a problem's revision.
func (c *restoreCommand) restoreAll(ctx context.Context, to web.Backups, archive *backup.Reader, result *restoreReport) error {
	for _, listing := range archive.Games {
		game, err := archive.Game(listing)
		if err != nil {
			return err
		}
		restored, err := to.RestoreGame(ctx, game)
		if err != nil {
			return fmt.Errorf("restoring the game %s: %w", listing.Name, err)
		}
		result.Games = append(result.Games, restored)
		c.out.warnAbout(restored.Name, restored.Warnings)
	}
	settings, err := to.RestoreSettings(ctx, archive.Farm)
	if err != nil {
		return err
	}
	result.Settings = settings.Added
	c.out.warn(settings.Warnings...)
	for _, listing := range archive.Problems {
		problem, err := archive.Problem(listing)
		if err != nil {
			return err
		}
		restored, err := to.Restore(ctx, problem)
		if err != nil {
			return fmt.Errorf("restoring %s: %w", listing.Name, err)
		}
		result.Problems = append(result.Problems, restored)
		warnOfLeftOut(c.out, listing)
		c.out.warnAbout(restored.Name, restored.Warnings)
		if restored.Change == api.Failed {
			c.out.fail(errors.New(restored.Error))
		}
	}
	return nil
}

func (r restoreReport) lines() []string {
	var rows [][]string
	for _, p := range r.Problems {
		before := ""
		if p.Change != api.New {
			before = scoreText(p.Before)
		}
		rows = append(rows, []string{p.Name, p.Game, before, scoreText(p.Score), strconv.Itoa(p.Answers), string(p.Change)})
	}
	lines := tabulate([]column{{"PROBLEM", left}, {"GAME", left}, {"BEFORE", right}, {"AFTER", right}, {"ANSWERS", right}, {"CHANGE", left}}, rows)
	for _, game := range r.Games {
		lines = append(lines, "the game "+game.Name+": "+string(game.Change))
	}
	if r.Settings > 0 {
		lines = append(lines, plural.Of(r.Settings, "value")+" from config set")
	}
	return lines
}

// openSeekable copies a pipe to a temporary file.
func (c *restoreCommand) openSeekable(in input.Source) (_ *os.File, release func(), _ error) {
	stream := c.process.Stdin
	if in.Path != input.Stdin {
		file, err := os.Open(in.Path)
		if err != nil {
			return nil, nil, in.Wrap(in.Unreadable(err))
		}
		switch info, err := file.Stat(); {
		case err == nil && info.Mode().IsRegular():
			return file, func() { _ = file.Close() }, nil
		case err == nil && info.IsDir():
			return nil, nil, errors.Join(usagef("%s: it is a folder; restore takes a zip, so zip an unpacked backup again", in.Label()), file.Close())
		}
		defer func() { _ = file.Close() }()
		stream = file
	}
	if isTerminal(stream) {
		return nil, nil, usagef("a zip cannot come from a terminal; redirect one from a file, and use -T with docker-compose exec")
	}
	return backup.Spool(in.Label(), stream)
}
