package plugin

import (
	"context"
	"errors"
	"weak"

	"github.com/evofarm/evofarm/internal/plugin/wasm"
)

func (g *game) openModule(ctx context.Context) error {
	i, m := g.installed, g.installed.Manifest
	file, _ := i.file(m.Module.File)
	compiled, err := i.host.lease(compiledFolder, file.Hash)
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
	if err := i.host.holdModule(g.module, i.hash, compiled); err != nil {
		return errors.Join(err, g.module.Close(), compiled.release())
	}
	g.info = g.module.Info()
	return nil
}

func (h *Host) lease(kind, name string) (lease, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.leaseLocked(kind, name, keptFolders)
}

// holdModule gives a module its own lease on its package, since its problems may outlive the Installed.
func (h *Host) holdModule(module *wasm.Game, hash string, compiled lease) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	files, err := h.leaseLocked(packagesFolder, hash, keptFolders)
	if err != nil {
		return err
	}
	live := weak.Make(module)
	holdLocked(h, module, func() (err error) {
		// The children of one that is garbage are idle, and end by themselves.
		if module := live.Value(); module != nil {
			err = module.Close()
		}
		return errors.Join(err, files.release(), compiled.release())
	})
	return nil
}
