package farm

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/regularly"
)

// keepReachable puts back the files by which commands find a running farm, if its data folder is deleted or moved.
func (f *Farm) keepReachable() (stop func()) {
	files := map[string][]byte{}
	for _, name := range []string{tokenFile, addressFile} {
		if content, err := os.ReadFile(f.options.path(name)); err == nil {
			files[f.options.path(name)] = content
		}
	}
	return regularly.Do(context.Background(), time.Second, func(context.Context) {
		if _, err := os.Stat(f.options.path(addressFile)); !errors.Is(err, fs.ErrNotExist) {
			return
		}
		if err := f.retakeDataFolder(files); err != nil {
			f.options.Log.Debug("the data folder is gone, and cannot be made again yet", "error", err)
		}
	})
}

func (f *Farm) retakeDataFolder(files map[string][]byte) error {
	if err := errors.Join(os.MkdirAll(f.options.Config.Data, 0o755), f.dataLock.Unlock()); err != nil {
		return err
	}
	if locked, err := f.dataLock.TryLock(); !locked {
		return err
	}
	for path, content := range files {
		if err := atomicfile.Write(path, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
