package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/coordinator"
)

// Backups is the part of a Service that moves a whole farm.
type Backups interface {
	Backup(ctx context.Context, out io.Writer) error
	RestoreGame(ctx context.Context, game backup.Game) (coordinator.RestoredGame, error)
	Restore(ctx context.Context, problem backup.Problem) (coordinator.Restored, error)
	RestoreSettings(ctx context.Context, settings []backup.Setting) (coordinator.RestoredSettings, error)
}

const (
	backupPath          = "/api/v1/backup"
	restoreGamePath     = "/api/v1/restore/game"
	restoreProblemPath  = "/api/v1/restore/problem"
	restoreSettingsPath = "/api/v1/restore/settings"
)

// uploadName is what errors call a request's body.
const uploadName = "the upload"

func serveBackups(mux *http.ServeMux, farm Backups) {
	mux.HandleFunc("GET "+backupPath, func(w http.ResponseWriter, r *http.Request) {
		reply := &zipReply{to: w}
		switch err := farm.Backup(r.Context(), reply); {
		case err != nil && reply.begun:
			// Only a broken connection tells every client that this is not the end.
			panic(http.ErrAbortHandler)
		case err != nil:
			fail(w, err)
		}
	})
	mux.Handle("POST "+restoreGamePath, uploadEndpoint(largestPush, func(r *http.Request, body []byte) (coordinator.RestoredGame, error) {
		game, err := unpackGame(body)
		if err != nil {
			return coordinator.RestoredGame{}, err
		}
		return farm.RestoreGame(r.Context(), game)
	}))
	mux.Handle("POST "+restoreProblemPath, fileEndpoint(func(r *http.Request, body []byte) (coordinator.Restored, error) {
		problem, err := unpackProblem(body)
		if err != nil {
			return coordinator.Restored{}, err
		}
		return farm.Restore(r.Context(), problem)
	}))
	mux.Handle("POST "+restoreSettingsPath, fileEndpoint(func(r *http.Request, body []byte) (coordinator.RestoredSettings, error) {
		archive, err := openUpload(body)
		if err != nil {
			return coordinator.RestoredSettings{}, err
		}
		return farm.RestoreSettings(r.Context(), archive.Settings)
	}))
}

// A zipReply sends its header with its first bytes, so that an early error can still be told.
type zipReply struct {
	to    http.ResponseWriter
	begun bool
}

func (z *zipReply) Write(data []byte) (int, error) {
	if !z.begun {
		z.begun = true
		z.to.Header().Set("Content-Type", "application/zip")
	}
	boundReply(z.to)
	return z.to.Write(data)
}

func openUpload(body []byte) (*backup.Reader, error) {
	return backup.Open(uploadName, bytes.NewReader(body), int64(len(body)))
}

func unpackGame(body []byte) (backup.Game, error) {
	archive, err := openUpload(body)
	if err != nil {
		return backup.Game{}, err
	}
	if len(archive.Games) != 1 {
		return backup.Game{}, catalogue.Unusable(uploadName, errors.New("a request takes a backup of one game; evofarm restore sends them so"))
	}
	return archive.Game(archive.Games[0])
}

func unpackProblem(body []byte) (backup.Problem, error) {
	archive, err := openUpload(body)
	if err != nil {
		return backup.Problem{}, err
	}
	if len(archive.Problems) != 1 {
		return backup.Problem{}, catalogue.Unusable(uploadName, errors.New("a request takes a backup of one problem; evofarm restore sends them so"))
	}
	return archive.Problem(archive.Problems[0])
}

// Backup is Coordinator.Backup.
func (c *Client) Backup(ctx context.Context, out io.Writer) error {
	ctx, stop := c.whileAlive(ctx)
	defer stop()
	response, err := c.send(ctx, http.MethodGet, backupPath, nil, nil)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.Header.Get("Content-Type") != "application/zip" {
		return fmt.Errorf("the reply from %s is not a backup", c.URL())
	}
	_, err = io.Copy(out, readerFunc(func(buffer []byte) (int, error) {
		count, err := response.Body.Read(buffer)
		if err != nil && !errors.Is(err, io.EOF) {
			err = fmt.Errorf("the backup from %s was cut off (%w); see the coordinator's log, and try again", c.URL(), cmp.Or(context.Cause(ctx), err))
		}
		return count, err
	}))
	return err
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(buffer []byte) (int, error) { return read(buffer) }

// RestoreGame is Coordinator.RestoreGame.
func (c *Client) RestoreGame(ctx context.Context, game backup.Game) (coordinator.RestoredGame, error) {
	var body bytes.Buffer
	archive := backup.NewWriter(&body, c.id, nil)
	if err := cmp.Or(archive.AddGame(game), archive.Finish()); err != nil {
		return coordinator.RestoredGame{}, err
	}
	return call[coordinator.RestoredGame](ctx, c, http.MethodPost, restoreGamePath, nil, body.Bytes())
}

// RestoreSettings is Coordinator.RestoreSettings.
func (c *Client) RestoreSettings(ctx context.Context, settings []backup.Setting) (coordinator.RestoredSettings, error) {
	var body bytes.Buffer
	if err := backup.NewWriter(&body, c.id, settings).Finish(); err != nil {
		return coordinator.RestoredSettings{}, err
	}
	return call[coordinator.RestoredSettings](ctx, c, http.MethodPost, restoreSettingsPath, nil, body.Bytes())
}

// Restore is Coordinator.Restore.
func (c *Client) Restore(ctx context.Context, problem backup.Problem) (coordinator.Restored, error) {
	return c.restoreWithin(ctx, problem, catalogue.LargestFile)
}

// restoreWithin sends a problem that is too large for one request first with no
// population, and then with each in turn. The farm merges them.
func (c *Client) restoreWithin(ctx context.Context, problem backup.Problem, limit int) (coordinator.Restored, error) {
	whole, fits, err := c.restoreIfFits(ctx, problem, limit)
	if fits || err != nil {
		return whole, err
	}
	if whole, fits, err = c.restoreIfFits(ctx, withPopulation(problem, -1), limit); err != nil || whole.Change == coordinator.Failed {
		return whole, err
	}
	for i, part := range problem.Current().Parts {
		if !fits || part.Population == nil {
			continue
		}
		var more coordinator.Restored
		if more, fits, err = c.restoreIfFits(ctx, withPopulation(problem, i), limit); err != nil || more.Change == coordinator.Failed {
			return more, err
		}
		if whole.Change == coordinator.Unchanged && fits {
			whole.Change = more.Change
		}
	}
	if !fits {
		whole.Game, whole.Name, whole.Change = problem.Game, problem.Name, coordinator.Failed
		whole.Error = fmt.Sprintf("%s/%s: a part of it is too large for a request of %d MB; stop the coordinator, and restore with --data or --redis",
			problem.Game, problem.Name, limit>>20)
	}
	return whole, nil
}

func (c *Client) restoreIfFits(ctx context.Context, problem backup.Problem, limit int) (restored coordinator.Restored, fits bool, err error) {
	var body bytes.Buffer
	archive := backup.NewWriter(&body, c.id, nil)
	if err := cmp.Or(archive.Add(problem), archive.Finish()); err != nil || body.Len() > limit {
		return restored, false, err
	}
	restored, err = call[coordinator.Restored](ctx, c, http.MethodPost, restoreProblemPath, nil, body.Bytes())
	return restored, true, err
}

// withPopulation leaves out the populations of all parts but one.
func withPopulation(problem backup.Problem, kept int) backup.Problem {
	problem.Revisions = slices.Clone(problem.Revisions)
	current := &problem.Revisions[len(problem.Revisions)-1]
	current.Parts = slices.Clone(current.Parts)
	for i := range current.Parts {
		if i != kept {
			current.Parts[i].Population = nil
		}
	}
	return problem
}
