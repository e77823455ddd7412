package plugin

import (
	"context"
	"errors"
	"weak"

	"github.com/evofarm/evofarm/internal/plugin/wasm"
)

func (g *game) openModule(ctx context.Context) error {
	i := g.installed
	m := i.Manifest
	file, _ := i.file(m.Module.File)
	compiled, err := i.host.cacheFolder(compiledFolder, file.Hash)
	if err != nil {
		return err
	}
	options := wasm.Options{
		Info: g.info, Module: i.path(file.Path), Assets: map[string]string{},
		Megabytes: m.Module.Megabytes, CallTime: m.Module.Time, CacheFolder: compiled.folder,
	}
	for _, asset := range m.Assets {
		options.Assets[asset] = i.path(asset)
	}
	if m.Judge != nil {
		options.Judge = g.loadJudged
	}
	if g.module, err = wasm.Open(ctx, options); err != nil {
		return errors.Join(err, compiled.release())
	}
	if err := i.host.registerModule(g.module, i.hash, compiled); err != nil {
		return errors.Join(err, g.module.Close(), compiled.release())
	}
	g.info = g.module.Info()
	return nil
}

func (h *Host) cacheFolder(kind, name string) (cacheFolder, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.cacheFolderLocked(kind, name, keptFolders)
}

// registerModule gives a module its own lock on the package's folder, since its problems may outlive the
// Installed.
func (h *Host) registerModule(module *wasm.Game, hash string, compiled cacheFolder) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	files, err := h.cacheFolderLocked(packagesFolder, hash, keptFolders)
	if err != nil {
		return err
	}
	live := weak.Make(module)
	registerLocked(h, module, func() (err error) {
		// A module that has been collected needs no Close: its children are idle, and expire.
		if module := live.Value(); module != nil {
			err = module.Close()
		}
		return errors.Join(err, files.release(), compiled.release())
	})
	return nil
}
