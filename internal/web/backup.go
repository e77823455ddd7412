package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// Backups is the part of a Service that moves a whole farm.
type Backups interface {
	Backup(ctx context.Context, out io.Writer) error
	RestoreGame(ctx context.Context, game backup.Game) (api.RestoredGame, error)
	Restore(ctx context.Context, problem backup.Problem) (api.Restored, error)
	RestoreSettings(ctx context.Context, farm backup.Farm) (api.RestoredSettings, error)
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
			// Break the connection, so that no client takes the partial zip for a whole one.
			panic(http.ErrAbortHandler)
		case err != nil:
			fail(w, err)
		}
	})
	mux.Handle("POST "+restoreGamePath, archiveEndpoint(func(ctx context.Context, archive *backup.Reader) (api.RestoredGame, error) {
		if len(archive.Games) != 1 {
			return api.RestoredGame{}, errNotOne("game")
		}
		game, err := archive.Game(archive.Games[0])
		if err != nil {
			return api.RestoredGame{}, err
		}
		return farm.RestoreGame(ctx, game)
	}))
	mux.Handle("POST "+restoreProblemPath, archiveEndpoint(func(ctx context.Context, archive *backup.Reader) (api.Restored, error) {
		if len(archive.Problems) != 1 {
			return api.Restored{}, errNotOne("problem")
		}
		if err := archive.Check(ctx); err != nil {
			return api.Restored{}, err
		}
		problem, err := archive.Problem(archive.Problems[0])
		if err != nil {
			return api.Restored{}, err
		}
		return farm.Restore(ctx, problem)
	}))
	mux.Handle("POST "+restoreSettingsPath, archiveEndpoint(func(ctx context.Context, archive *backup.Reader) (api.RestoredSettings, error) {
		return farm.RestoreSettings(ctx, archive.Farm)
	}))
}

func errNotOne(kind string) error {
	return problemfile.Unusable(uploadName, fmt.Errorf("a request takes a backup of one %s; evofarm restore sends them so", kind))
}

// archiveEndpoint is endpoint for a body that is a backup of any size.
func archiveEndpoint[Reply any](handle func(context.Context, *backup.Reader) (Reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		file, release, err := backup.Spool(uploadName, bodyWithIdleTimeout(w, r))
		if err != nil {
			refuse(w, err)
			return
		}
		defer release()
		archive, _, err := backup.OpenFile(uploadName, file)
		if err != nil {
			fail(w, err)
			return
		}
		reply, err := handle(r.Context(), archive)
		if err != nil {
			fail(w, err)
			return
		}
		respond(w, http.StatusOK, reply)
	}
}

// bodyWithIdleTimeout waits for a request's body for as long as more of it arrives.
func bodyWithIdleTimeout(w http.ResponseWriter, r *http.Request) io.Reader {
	ended := r.ContentLength == 0
	return readerFunc(func(buffer []byte) (int, error) {
		// With no body left to read, a deadline would end the request's context.
		if ended {
			return 0, io.EOF
		}
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(transferTime)) // If this fails, the server's own deadline applies.
		count, err := r.Body.Read(buffer)
		ended = errors.Is(err, io.EOF)
		if err != nil && !ended {
			err = fmt.Errorf("%w (%w)", errBrokenBody, err)
		}
		return count, err
	})
}

// A zipReply sends its header with its first bytes, so that an early error can still be sent as JSON.
type zipReply struct {
	to    http.ResponseWriter
	begun bool
}

func (z *zipReply) Write(data []byte) (int, error) {
	if !z.begun {
		z.begun = true
		z.to.Header().Set("Content-Type", "application/zip")
	}
	setWriteDeadline(z.to)
	return z.to.Write(data)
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
func (c *Client) RestoreGame(ctx context.Context, game backup.Game) (api.RestoredGame, error) {
	return sendArchive[api.RestoredGame](ctx, c, restoreGamePath, backup.Farm{ID: c.id}, func(w *backup.Writer) error { return w.AddGame(game) })
}

// RestoreSettings is Coordinator.RestoreSettings.
func (c *Client) RestoreSettings(ctx context.Context, farm backup.Farm) (api.RestoredSettings, error) {
	return sendArchive[api.RestoredSettings](ctx, c, restoreSettingsPath, farm, func(*backup.Writer) error { return nil })
}

// Restore is Coordinator.Restore.
func (c *Client) Restore(ctx context.Context, problem backup.Problem) (api.Restored, error) {
	return sendArchive[api.Restored](ctx, c, restoreProblemPath, backup.Farm{ID: c.id}, func(w *backup.Writer) error { return w.Add(problem) })
}

// sendArchive posts an archive while fill is still writing it.
func sendArchive[Reply any](ctx context.Context, c *Client, path string, farm backup.Farm, fill func(*backup.Writer) error) (Reply, error) {
	body, pipe := io.Pipe()
	written := make(chan error, 1)
	go func() {
		archive := backup.NewWriter(pipe, farm)
		err := fill(archive)
		if err == nil {
			err = archive.Finish()
		}
		pipe.CloseWithError(err)
		written <- err
	}()
	reply, err := callWith[Reply](ctx, c, http.MethodPost, path, nil, body)
	_ = body.Close()
	if writeErr := <-written; writeErr != nil && !errors.Is(writeErr, io.ErrClosedPipe) {
		return reply, writeErr
	}
	return reply, err
}
