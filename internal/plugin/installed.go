package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
)

// Installed is a package whose files are on disk. They stay there for as long
// as it or its game is referenced.
type Installed struct {
	*Package
	// Folder is an absolute path. Commands run in one that Furnish has filled, not here.
	Folder string

	host *Host
	hash string
	// lock guards the fields below. It is a channel so that a context can end the wait.
	lock     chan struct{}
	unpacked bool
	game     games.Game
}

func (i *Installed) withLock(ctx context.Context, do func() error) error {
	select {
	case i.lock <- struct{}{}:
		defer func() { <-i.lock }()
		return do()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (i *Installed) path(name string) string {
	return filepath.Join(i.Folder, filepath.FromSlash(name))
}

// unpackOnce checks the hash of each file that is already on disk, since a crash may have damaged it.
func (i *Installed) unpackOnce(ctx context.Context, contents Contents) error {
	return i.withLock(ctx, func() error {
		if i.unpacked {
			return nil
		}
		for _, file := range i.Files {
			if _, intact := i.read(file); intact {
				continue
			}
			if err := i.fetch(ctx, file, contents); err != nil {
				return fmt.Errorf("%s: %w", file.Path, err)
			}
		}
		i.unpacked = true
		return nil
	})
}

func (i *Installed) read(file File) (content []byte, intact bool) {
	content, err := os.ReadFile(i.path(file.Path))
	return content, err == nil && file.is(content)
}

func (f File) is(content []byte) bool {
	return int64(len(content)) == f.Size && HashOf(content) == f.Hash
}

func (f File) permissions() fs.FileMode {
	if f.Executable {
		return 0o700
	}
	return 0o600
}

func (i *Installed) fetch(ctx context.Context, file File, contents Contents) error {
	content, err := contents(ctx, file.Hash)
	if err != nil {
		return err
	}
	if !file.is(content) {
		return errors.New("its content does not match its hash and size")
	}
	if err := os.MkdirAll(filepath.Dir(i.path(file.Path)), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(i.path(file.Path), content, file.permissions())
}

// reusing takes contents from other installed packages where it can, so that a change to a solver does not fetch a
// large asset again.
func reusing(others []*Installed, contents Contents) Contents {
	return func(ctx context.Context, hash string) ([]byte, error) {
		for _, other := range others {
			if at := slices.IndexFunc(other.Files, func(f File) bool { return f.Hash == hash }); at >= 0 {
				if content, intact := other.read(other.Files[at]); intact {
					return content, nil
				}
			}
		}
		return contents(ctx, hash)
	}
}

// Furnish copies the assets and a command's files into the folder where the command will run. The command then
// sees only files that Rules or Build cover, and cannot change the cached ones.
func (i *Installed) Furnish(folder string, command Command) error {
	for _, file := range i.Files {
		if slices.Contains(i.Manifest.Assets, file.Path) || slices.Contains(command.Files, file.Path) {
			if err := i.copy(file, filepath.Join(folder, filepath.FromSlash(file.Path))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (i *Installed) copy(file File, destination string) error {
	if err := os.MkdirAll(filepath.Dir(destination), 0o700); err != nil {
		return err
	}
	from, err := os.Open(i.path(file.Path))
	if err != nil {
		return err
	}
	to, err := os.OpenFile(destination, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, file.permissions())
	if err == nil {
		_, err = io.Copy(to, from)
		err = errors.Join(err, to.Close())
	}
	return errors.Join(err, from.Close())
}

// Game returns the package's rules as a game, the same one each time.
func (i *Installed) Game(ctx context.Context) (game games.Game, err error) {
	err = i.withLock(ctx, func() (err error) {
		if i.game == nil {
			i.game, err = i.openGame(ctx)
		}
		game = i.game
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("the game %s: %w", i.Manifest.Name, err)
	}
	return game, nil
}
